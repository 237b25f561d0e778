"""The labelled documents as spaCy's DocBin. Its own writer holds the whole corpus, so this one streams the format."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

import numpy as np

from seedset.errors import SeedsetError
from seedset.exports.contents import Contents
from seedset.exports.labels import Labelled, labelled_shards

_COLUMNS = ("ORTH", "ENT_IOB", "ENT_TYPE", "SENT_START")
_INSIDE, _OUTSIDE, _BEGINS = 1, 2, 3
_MOST_TOKENS = (2**32 - 1) // (8 * len(_COLUMNS))  # MessagePack's longest bytes


class _Shard(NamedTuple):
    words: list[str]
    rows: np.ndarray  # [token, column], with a word's number where spaCy has its hash
    spaces: np.ndarray  # [token]: whether one follows
    lengths: list[int]  # of the documents


def write(contents: Contents, out: Path) -> None:
    try:
        from spacy.attrs import IDS
        from spacy.strings import get_string_id
        from srsly import msgpack
    except ImportError as error:
        raise SeedsetError("A docbin export needs spaCy. Install it with: pip install 'seedset[spacy]'") from error

    docs, lengths, strings, packer = [], [], set(), msgpack.Packer(use_bin_type=True)
    with (
        TemporaryFile(dir=out.parent) as tokens,
        TemporaryFile(dir=out.parent) as spaces,
        closing(labelled_shards(contents, _as_arrays)) as shards,
    ):
        for names, shard in shards:
            docs += names
            lengths += shard.lengths
            strings.update(shard.words)
            if sum(lengths) > _MOST_TOKENS:
                raise SeedsetError(
                    f"A DocBin holds at most {_MOST_TOKENS:,} tokens. Export one --folder at a time, or as conll."
                )
            hashes = np.array([get_string_id(word) for word in shard.words], np.uint64)
            rows = shard.rows.astype(np.uint64)
            rows[:, ::2] = hashes[shard.rows[:, ::2]]
            tokens.write(rows.data)
            spaces.write(shard.spaces.data)
        fields = {
            "version": "0.1",
            "attrs": [IDS[name] for name in _COLUMNS],
            "lengths": np.array(lengths, np.int32).tobytes(),
            "strings": sorted(strings),
            "cats": [{}] * len(docs),
            "user_data": [packer.pack({"id": doc}) for doc in docs],
        }
        with out.open("wb") as file:
            compressor = zlib.compressobj(1)
            file.writelines(map(compressor.compress, _packed(packer, fields, {"tokens": tokens, "spaces": spaces})))
            file.write(compressor.flush())


def _as_arrays(documents: Iterable[Labelled]) -> _Shard:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    nothing, parts = numbers[""], []
    for tokens, mentions, sentences in documents:
        parts.append(rows := np.full((len(tokens), len(_COLUMNS)), (nothing, _OUTSIDE, nothing, -1), np.int32))
        rows[:, 0] = np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens))
        rows[sentences, 3] = 1
        for first, stop, owner in mentions:
            rows[first:stop, 1:3] = _INSIDE, numbers[owner.list]
            rows[first, 1] = _BEGINS
    rows = np.concatenate(parts)
    spaced = np.array([token.endswith(" ") and not token.isspace() for token in numbers])
    words = [token[:-1] if cut else token for token, cut in zip(numbers, spaced.tolist(), strict=True)]
    return _Shard(words, rows, spaced[rows[:, 0]], [len(part) for part in parts])


def _packed(packer: Any, fields: Mapping[str, Any], files: Mapping[str, IO[bytes]]) -> Iterator[bytes]:
    """One MessagePack map of the fields, and of all that was written to the files."""
    yield packer.pack_map_header(len(fields) + len(files))
    for name, value in fields.items():
        yield packer.pack(name) + packer.pack(value)
    for name, file in files.items():
        yield packer.pack(name) + b"\xc6" + file.tell().to_bytes(4, "big")  # The type is "bin 32".
        file.seek(0)
        while block := file.read(2**22):
            yield block
