"""Running the network over passages, and turning its scores into mentions, entities and likely relations."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from seedset.entities.anaphors import REFERS_TO
from seedset.entities.names import alike, name_key
from seedset.facts.encoder.network import Network, Scores
from seedset.facts.encoder.pieces import MAX_PIECES, TYPES, Pieces, Span, merge_spans
from seedset.facts.encoder.windows import Range
from seedset.models.device import device, fast_dtype
from seedset.text.dates import spot_dates

_MOST_SPANS = 128
_LENGTH_STEP = 32  # A CPU compiles its bfloat16 kernels for each shape, so lengths are rounded up.
_NAMED = len(TYPES) - 2  # Dates and numbers come last, and refer to nothing.
_SALIENT = 10
_ALIAS, _ALIAS_GAP = re.compile(r"\(|\b(?:as|or|born|née|name[ds]?|called|formerly|alias|renamed)\b"), 25
_PREPOSITION, _THEN_SUBJECT = (
    re.compile(r"\b(?:with|by|from|under|to|like|unlike)\s+$", re.I),
    re.compile(r"\s*,\s*s?he"),
)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Encoded:
    pieces: Pieces
    spans: list[Span]
    known: np.ndarray  # [span]: whether the caller gave it
    hidden: torch.Tensor  # [piece, width]
    scores: Scores
    entities: np.ndarray  # [span]: the number of the first span that refers to the same thing
    certainty: np.ndarray  # [span]: the chance that it does
    types: np.ndarray  # [span, type]: the chances for its entity


class Reader:
    def __init__(self, weights: Path) -> None:
        self._network = Network.load(weights).to(device()).quicken().quantize()

    @torch.inference_mode()
    def encode(self, text: str, sentences: Sequence[Range], known: Sequence[Range] = ()) -> Encoded | None:
        """None if the text mentions nothing. The `known` spans are mentions whatever the tagger thinks."""
        pieces = Pieces.of(text, [start for start, _ in sentences])
        parts = np.array_split(np.arange(len(pieces.ids)), -(-len(pieces.ids) // MAX_PIECES))
        hidden, tags = (torch.cat(some) for some in zip(*(self._run(pieces, part) for part in parts), strict=True))
        names = _with_whole_dates(pieces, pieces.names(tags.softmax(-1).cpu().numpy()))
        given = {pieces.span(*place) for place in known}
        spans = pieces.with_anaphors(merge_spans(given, names))
        if len(spans) > _MOST_SPANS:  # A table: its numbers matter least.
            worded = sorted(spans, key=lambda span: not re.search(r"[^\W\d]", text[slice(*pieces.place(span))]))
            spans = sorted(worded[:_MOST_SPANS])
        if not spans:
            return None
        scores = self._network.score(hidden, pieces, spans)
        marked = np.array([span in given for span in spans])
        return Encoded(pieces, spans, marked, hidden, scores, *_entities(pieces, spans, scores))

    def _run(self, pieces: Pieces, part: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        padding = 0, -len(part) % _LENGTH_STEP if fast_dtype() == torch.bfloat16 else 0
        ids, shapes = (
            torch.as_tensor(np.pad(row[part], padding), device=device())[None] for row in (pieces.ids, pieces.shapes)
        )
        hidden, tags = self._network(ids, shapes, ids > 0)
        return hidden[0, : len(part)], tags[0, : len(part)]


def on_each_core(work: Callable[..., T], *arguments: Iterable) -> Iterator[T]:
    """`map`, with one item on each core: faster than sharing an item, and the results are the same with any number."""
    threads = torch.get_num_threads()
    pool = ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,))
    try:
        yield from pool.map(work, *arguments)
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


@cache
def load_reader(weights: Path) -> Reader:
    return Reader(weights)


def _with_whole_dates(pieces: Pieces, names: list[Span]) -> list[Span]:
    """Rules know a date's bounds better than the tagger, unless it is part of a name: "2002 Winter Olympics"."""
    dates = [pieces.span(start, end) for start, end, _ in spot_dates(pieces.text)]
    dated = {piece for date in dates for piece in range(date.first, date.last + 1)}
    capitals = set(np.flatnonzero(np.isin(pieces.shapes // 2, (1, 2, 3))).tolist()) - dated
    worded = [name for name in names if not capitals.isdisjoint(range(name.first, name.last + 1))]
    return merge_spans(merge_spans(worded, dates), names)


def _centring(pieces: Pieces, spans: list[Span], entities: np.ndarray, people: list[int], at: int) -> np.ndarray:
    """How much grammar favours each entity for "he" or "she" (after Grosz et al. 1995).

    The network learned mostly from short articles, where the first person named is nearly always the one meant.
    """
    favour, sentence = np.ones(at), pieces.sentence[spans[at].first]
    near = [one for one in people if pieces.sentence[spans[one].first] == sentence]
    named = [one for one in near if spans[one].kind == "name"]
    favour[entities[named]] = _SALIENT
    if not near and people:
        last = pieces.sentence[spans[people[-1]].first]
        subject = next(one for one in people if pieces.sentence[spans[one].first] == last)
        favour[entities[subject]] = _SALIENT if spans[subject].kind == "name" else 1
    if named:  # In "After talks with Ben Cole, he left", he is not Ben Cole.
        start, end = pieces.place(spans[named[-1]])
        fronted = _PREPOSITION.search(pieces.text, max(start - 12, 0), start)
        if fronted and _THEN_SUBJECT.fullmatch(pieces.text, end, pieces.place(spans[at])[1]) and len(named) == 1:
            favour[entities[named[-1]]] = 1e-4
    return favour


def _last_subject(pieces: Pieces, spans: list[Span], at: int) -> int | None:
    """The mention that opens the sentence before a span's, which "It" and "the company" usually go on about."""
    before = pieces.sentence[spans[at].first] - 1
    openers = (one for one in range(at) if pieces.sentence[spans[one].first] == before and _opens(pieces, spans[one]))
    return next(openers, None)


def _opens(pieces: Pieces, span: Span) -> bool:
    return bool(pieces.shapes[span.first] % 2)


def _entities(pieces: Pieces, spans: list[Span], scores: Scores) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Join each span to the earlier entity that most of its antecedents' odds are on, if that beats having none."""
    odds = np.exp(scores.antecedents.clamp(max=30).cpu().numpy().astype(float))
    types = scores.types.softmax(-1).cpu().numpy().astype(float)
    named = np.array([span.kind == "name" for span in spans])
    entities, certainty = np.arange(len(spans)), np.ones(len(spans))
    spellings = [pieces.text[slice(*pieces.place(span))] for span in spans]
    votes = np.zeros_like(types)  # [entity, type]
    genders = np.full(len(spans), "", "U3")
    by_key: dict[str, int] = {}
    for at, span in enumerate(spans):
        shares = votes[:at] / np.maximum(votes[:at].sum(1, keepdims=True), 1e-9)
        if named[at]:
            spelling = spellings[at]
            fit = (shares[:, :_NAMED].sum(1) > 0.5) * (types[at, :_NAMED].sum() > 0.5)
            chances = odds[at, :at] * named[:at]
            for other in np.flatnonzero(
                chances > 0.01
            ):  # Unlike names are one only side by side, as an alias is given.
                beside = span.first - spans[other].last <= _ALIAS_GAP and _ALIAS.search(
                    pieces.text, pieces.ends[spans[other].last], pieces.starts[span.first]
                )
                chances[other] *= bool(beside) or alike(spelling, spellings[other])
            weights = fit * np.bincount(entities[:at], chances, at)
            if (same := by_key.setdefault(name_key(spelling), at)) < at and fit[entities[same]]:
                weights[entities[same]] += 100 if " " in spelling else 1
        else:
            fitting = [TYPES.index(name) for name in REFERS_TO[span.kind]]
            types[at] = 1e-3 * np.isin(np.arange(len(TYPES)), fitting)
            fit = np.minimum(4 * shares[:, fitting].sum(1), 1) * np.isin(genders[:at], ("", span.kind))
            weights = fit * np.bincount(entities[:at], odds[at, :at], at)
            if span.kind in ("he", "she"):
                people = [other for other in range(at) if shares[entities[other], 0] > 0.5]
                weights *= _centring(pieces, spans, entities, people, at)
            elif (subject := _last_subject(pieces, spans, at)) is not None:
                weights[entities[subject]] *= _SALIENT**2 if span.kind == "organisation" or _opens(pieces, span) else 1
        # "It" and "they" often stand for nothing that has a name, and the other anaphors seldom do.
        none = 1 if span.kind in ("name", "it", "they") else 0.1
        if at and weights.max() > none:
            entities[at], certainty[at] = weights.argmax(), weights.max() / (weights.sum() + none)
        votes[entities[at]] += types[at]
        if span.kind in ("he", "she"):
            genders[entities[at]] = span.kind
    return entities, certainty, votes[entities] / votes[entities].sum(1, keepdims=True)
