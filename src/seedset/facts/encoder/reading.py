"""Reading windows with the passage encoder, once: what it makes of each is cached in the workspace."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import xxhash
from safetensors import safe_open
from safetensors.numpy import load, save

from seedset.facts.encoder.pieces import KINDS, TYPES
from seedset.facts.encoder.windows import Range, Window
from seedset.facts.records import Form, Mention, Passage
from seedset.facts.slots import RELATIONS
from seedset.models.hub import WEIGHTS
from seedset.progress import progress
from seedset.store import cache as stored
from seedset.store.database import Database
from seedset.text.values import nations, spot_values

if TYPE_CHECKING:
    from seedset.facts.encoder.reader import Encoded

ENCODER_WEIGHTS = WEIGHTS / "passages.safetensors"

_VERSION = 6  # Raise it when the same weights would give another reading.
_LEAST_CHANCE = 0.004
_WRITE_EVERY = 64
_FORMS: dict[str, Form] = {"name": "name", "organisation": "nominal", "place": "nominal", "thing": "nominal"}

Arrays = dict[str, np.ndarray]
Known = Mapping[Window, Sequence[Range]]


class Guess(NamedTuple):
    subject: Mention
    object: Mention
    relation: str
    chance: float  # uncalibrated


@dataclass(frozen=True, slots=True, eq=False)
class Reading(Passage):
    """A passage, with what else the encoder saw in it."""

    window: Window
    spans: tuple[Mention, ...]  # the mentions that the encoder scored, which the arrays' rows stand for
    arrays: Arrays

    def guesses(self) -> list[Guess]:
        names = encoder_relations()
        rows = zip(self.arrays["guesses"].tolist(), self.arrays["chances"].tolist(), strict=True)
        return [Guess(self.spans[a], self.spans[b], names[relation], chance) for (a, b, relation), chance in rows]

    def chance_of(self, mention: Mention, type_: str) -> float:
        """That one of the encoder's mentions is of a type."""
        return float(self.arrays["types"][self.spans.index(mention), TYPES.index(type_)]) if type_ in TYPES else 0.0


@cache
def encoder_relations() -> list[str]:
    with safe_open(ENCODER_WEIGHTS, "np") as file:
        return json.loads(file.metadata()["relations"])


@cache
def encoder_id() -> str:
    with safe_open(ENCODER_WEIGHTS, "np") as file:
        return f"{_VERSION}-{xxhash.xxh3_64_hexdigest(file.get_tensor('outputs.weight').tobytes())}"


def read(
    db: Database,
    windows: Sequence[Window],
    known: Known | None = None,
    more: Callable[[Encoded], Arrays] | None = None,
) -> list[Reading]:
    """Each window's reading. `known` spans count as mentions, and `more` adds arrays of the caller's own."""
    spans = [tuple(known.get(window, ())) if known else () for window in windows]
    keys = [
        xxhash.xxh3_128_hexdigest(ascii((w.text, w.sentences, s)).encode()) for w, s in zip(windows, spans, strict=True)
    ]
    plain = f"reading {encoder_id()}"
    kind = f"{plain} {more.__name__}" if more else plain
    found = stored.get(db, kind, keys)
    missing = {key: at for at, key in enumerate(keys) if key not in found}
    if missing:
        from seedset.facts.encoder.reader import load_reader, on_each_core

        reader = load_reader(ENCODER_WEIGHTS)

        def work(at: int) -> tuple[bytes, bytes]:
            encoded = reader.encode(windows[at].text, windows[at].sentences, spans[at])
            arrays = _arrays(encoded)
            return save(arrays), save(arrays | (more(encoded) if more and encoded else {}))

        unsaved: defaultdict[tuple[str, int], dict[str, bytes]] = defaultdict(dict)
        with progress("Reading passages", len(missing)) as step:
            results = zip(missing.items(), on_each_core(work, missing.values()), strict=True)
            for done, ((key, at), (short, full)) in enumerate(results, 1):
                source = windows[at].source.id
                unsaved[plain, source][key] = short
                unsaved[kind, source][key] = found[key] = full
                step(1)
                if done % _WRITE_EVERY == 0 or done == len(missing):
                    with db.transaction():
                        while unsaved:
                            (name, source), values = unsaved.popitem()
                            stored.put(db, name, values, source)
    return [_reading(window, load(found[key])) for window, key in zip(windows, keys, strict=True)]


def _arrays(encoded: Encoded | None) -> Arrays:
    if encoded is None:
        return {"spans": np.zeros((0, 4), np.int16), "guesses": np.zeros((0, 3), np.int16), "chances": np.zeros(0)}
    rows = zip(encoded.spans, encoded.entities, strict=True)
    spans = [(*encoded.pieces.place(span), KINDS.index(span.kind), entity) for span, entity in rows]
    ours = np.array([name in RELATIONS for name in encoder_relations()])
    sure = np.where([span.kind == "name" for span in encoded.spans], 1, encoded.certainty)
    apart = encoded.entities[:, None] != encoded.entities
    chances = encoded.scores.relations.sigmoid().cpu().numpy() * (sure[:, None] * sure * apart)[..., None] * ours
    return {
        "spans": np.array(spans, np.int32),
        "types": encoded.types.astype(np.float16),
        "certainty": encoded.certainty.astype(np.float16),
        "guesses": np.ascontiguousarray(np.argwhere(chances > _LEAST_CHANCE), np.int16),
        "chances": chances[chances > _LEAST_CHANCE].astype(np.float32),
    }


def _reading(window: Window, arrays: Arrays) -> Reading:
    """The encoder's mentions and the values that rules find. Where both mark one span, the rule gives its type."""
    text, rows = window.text, arrays["spans"].tolist()
    values = {
        (start + value.start, start + value.end): (value.type, number)
        for number, (start, end) in enumerate(window.sentences)
        for value in spot_values(text[start:end])
    }
    starts = [start for start, _ in window.sentences]
    # "Jordan" is a country, unless it is also "he" or "Ann Jordan".
    people = {entity for start, end, kind, entity in rows if KINDS[kind] in ("he", "she") or " " in text[start:end]}
    spans = []
    for at, (start, end, kind, entity) in enumerate(rows):
        type_, sentence = TYPES[arrays["types"][at].argmax()], max(bisect_right(starts, start) - 1, 0)
        form = "value" if type_ in ("date", "number") and not kind else _FORMS.get(KINDS[kind], "pronoun")
        # "Christian" and "Bishop" may be people's names.
        if (start, end) in values and (type_ != "per" or values[start, end][0] == "nationality"):
            type_, form, entity = values.pop((start, end))[0], "value", len(rows) + at
        elif form == "name" and type_ in ("per", "org") and entity not in people and text[start:end] in nations():
            type_ = "gpe"
        spans.append(Mention(start, end, type_, sentence, entity, form))
    others = [
        Mention(start, end, type_, sentence, 2 * len(rows) + number, "value")
        for number, ((start, end), (type_, sentence)) in enumerate(values.items())
    ]
    mentions = tuple(sorted([*spans, *others], key=lambda mention: (mention.start, -mention.end)))
    return Reading(window.source.doc, window.start, text, window.sentences, mentions, window, tuple(spans), arrays)
