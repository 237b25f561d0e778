"""The corpora that are timed, all made of lists-wikipedia: python -m benchmarks.speed.corpora --data DIR --out DIR"""

import argparse
import json
import lzma
import math
import random
import re
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from seedset.ingest import SETTLED_SECONDS

SIZES = ("1mb", "10mb", "100mb", "files", "1gb")
FILES = 50_000
COPIES = 10
RARE = 10  # the most times that a word is seen, if copies may respell it
_WORD = re.compile(r"([^\W\d_]{4,})")
_SYLLABLES = ("ka", "lo", "mi", "ru", "te", "vo", "na", "si", "du")


def corpus(size, data, out):
    """The folder of a corpus, which is made unless it is there."""
    if not (folder := out / size).exists():
        shutil.rmtree(unfinished := out / f"{size}.unfinished", ignore_errors=True)
        unfinished.mkdir(parents=True)
        if size == "files":
            _write_small_files(articles(data), unfinished)
        elif size == "1gb":
            _write_varied_copies(list(articles(data)), unfinished)
        else:
            _write_first(articles(data), int(size.removesuffix("mb")) * 10**6, unfinished)
        unfinished.rename(folder)
        time.sleep(SETTLED_SECONDS)  # Until then, `add` does not trust a file to stay as it is.
    return folder


def articles(data):
    for part in sorted((data / "cases" / "lists-wikipedia" / "docs").iterdir()):
        with lzma.open(part) as lines:
            yield from map(json.loads, lines)


def _write_first(articles, size, folder):
    with (folder / "articles.jsonl").open("w", encoding="utf-8") as file:
        for article in articles:
            print(json.dumps(article, ensure_ascii=False), file=file)
            if (size := size - len(article["text"].encode())) <= 0:
                break


def _write_small_files(articles, folder):
    """A paragraph to a file, 50 files to a folder, and 50 of those to a folder again."""
    paragraphs = (text for article in articles for text in article["text"].split("\n\n") if 200 <= len(text) <= 600)
    for number, text in enumerate(islice(paragraphs, FILES)):
        path = folder / f"{number // 2500:02}" / f"{number // 50 % 50:02}" / f"{number:05}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def _write_varied_copies(articles, folder):
    """The text, and copies in which some rare words have a syllable more. Each copy has a syllable of its own."""
    respelled = _words_to_respell([article["text"] for article in articles])
    anywhere = set().union(*respelled)
    with ExitStack() as stack:
        files = [stack.enter_context((folder / f"copy-{n}.jsonl").open("w", encoding="utf-8")) for n in range(COPIES)]
        for article in articles:
            parts = _WORD.split(article["text"])
            places = [(at, word) for at in range(1, len(parts), 2) if (word := parts[at].lower()) in anywhere]
            for copy, (file, words, syllable) in enumerate(zip(files, respelled, ("", *_SYLLABLES), strict=True)):
                varied = parts.copy()
                for at in (at for at, word in places if word in words):
                    varied[at] = parts[at][:2] + (syllable.upper() if parts[at].isupper() else syllable) + parts[at][2:]
                record = {"id": f"{article['id']}-{copy}" if copy else article["id"], "text": "".join(varied)}
                print(json.dumps(article | record, ensure_ascii=False), file=file)


def _words_to_respell(texts):
    """For each copy, as many words as Heaps' law says would be new in it, by the growth from half the text to all."""
    counts, vocabulary = Counter(), []
    for half in (texts[::2], texts[1::2]):
        for text in half:
            counts.update(_WORD.findall(text.lower()))
        vocabulary.append(len(counts))
    exponent = math.log2(vocabulary[1] / vocabulary[0])
    rare = sorted(word for word, count in counts.items() if count <= RARE)
    new = {n: round(len(counts) * ((n + 1) ** exponent - n**exponent)) for n in range(1, COPIES)}
    return [set(), *(set(random.Random(n).sample(rare, min(count, len(rare)))) for n, count in new.items())]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds cases/")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    args = parser.parse_args()
    for size in args.sizes:
        print(corpus(size, args.data, args.out), flush=True)


if __name__ == "__main__":
    main()
