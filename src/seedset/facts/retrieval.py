"""Finding the windows that are likeliest to tell something about a name."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from seedset.entities.names import core, occurrences, stated_aliases, surname, with_middle_names
from seedset.facts.decisions import Scope
from seedset.facts.encoder.windows import Excerpts, Window, windows_of
from seedset.facts.slots import Relation
from seedset.store import search as full_text
from seedset.store import sources
from seedset.store.database import Database
from seedset.store.sources import Source

_PASSAGE = 500  # characters that are read for each passage allowed
_ALIAS_SOURCES = 8  # the best sources, which are searched for a name's aliases
_TITLE = 60  # characters at a source's start that name what it is about
_NEAR, _CLOSE = 200, 40  # characters between a name and a cue
_FEW_RELATIONS = 2
_WORD = re.compile(r"\w{3,}")
_PRONOUN = re.compile(r"(?<=\s)(?:[Hh]e|[Ss]he|His|Her|Its?|The company)\s")


class Hits(NamedTuple):
    source: Source
    places: list[int]  # where it has the name, an alias or the surname
    full: int  # where it first has the name or an alias


class Retriever:
    """One command's searches. Cheap steps see every source with the name; the encoder sees only the windows chosen."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._source = cache(lambda source: sources.get(db, source))
        self.named = cache(lambda doc: sources.named(db, doc))
        self.windows = cache(windows_of)
        self._search = cache(self._hits)

    def aliases(self, scope: Scope, doc: str | None, limit: int) -> list[str]:
        """The names, and the others that the best sources give for them."""
        return self._search(scope, doc, limit)[0]

    def choose(
        self, scope: Scope, doc: str | None, relations: Sequence[Relation], limit: int
    ) -> tuple[list[Window], bool]:
        """About as much text as `limit` passages hold, and whether that is all that has the name.

        A name that is rare enough is read in whole windows. Of any other, only the likeliest sentences are.
        """
        aliases, hits, crowded = self._search(scope, doc, limit)
        budget = limit * _PASSAGE
        if not crowded and (windows := self._whole(hits, budget)) is not None:
            return windows, True
        cues = sorted({cue for relation in relations for cue in relation.cues})
        if crowded and len(relations) <= _FEW_RELATIONS:
            # The sources that have a name most often need not be those that say this of it.
            known = {hit.source.fingerprint for hit in hits}
            more = self._within(scope, full_text.near_any(self._db, core(aliases[0]), cues, limit))
            hits = hits + _hits_in([s for s in more if s.fingerprint not in known], scope.names, aliases)
        own = self._whole([hit for hit in hits if hit.source.doc == doc], budget) or []
        ranked = _ranked([hit for hit in hits if not (own and hit.source.doc == doc)], doc, cues)
        windows, complete = _excerpts(ranked, budget - sum(len(window.text) for window in own))
        return own + windows, complete and not crowded

    def _whole(self, hits: list[Hits], budget: int) -> list[Window] | None:
        """The windows that have the hits, unless they are over the budget."""
        windows: list[Window] = []
        for source, places, _ in hits:
            if len({place // (3 * _PASSAGE) for place in places}) * _PASSAGE > budget:
                return None  # which is plain without cutting the source up
            for window in self.windows(source):
                if bisect_left(places, window.start) < bisect_left(places, window.start + len(window.text)):
                    windows.append(window)
                    budget -= len(window.text)
            if budget < 0:
                return None
        return windows

    def _hits(self, scope: Scope, doc: str | None, limit: int) -> tuple[list[str], list[Hits], bool]:
        """The aliases, the hits in the best sources, and whether there may be more sources."""
        names = scope.names
        found = {s.fingerprint: s for name in (doc, *scope.only) if name is not None and (s := self.named(name))}

        def search(more: Iterable[str], most: int) -> None:
            for name in more:
                ids, parts = full_text.containing(self._db, core(name), most), core(name).split()
                if len(parts) > 1 and len(ids) < most:
                    ids += full_text.near(self._db, (parts[0], parts[-1]), 3, limit // 4 + 1)
                for source in self._within(scope, ids):
                    found.setdefault(source.fingerprint, source)

        search(names, limit)
        stated = {alias for s in islice(found.values(), _ALIAS_SOURCES) for alias in stated_aliases(names[0], s.text)}
        aliases = [*names, *sorted(stated - set(names))]
        search(aliases[len(names) :], -(-limit // 2))
        return aliases, _hits_in(found.values(), names, aliases), len(found) >= limit

    def _within(self, scope: Scope, ids: list[int]) -> list[Source]:
        barred = {source.fingerprint for doc in scope.without if (source := self.named(doc))}
        return [] if scope.only else [source for source in map(self._source, ids) if source.fingerprint not in barred]


def _hits_in(found: Iterable[Source], names: Sequence[str], aliases: Sequence[str]) -> list[Hits]:
    hits, surnames = [], list(filter(None, map(surname, names)))
    for source in found:
        places = {start for alias in aliases for start, _ in occurrences(core(alias), source.text)}
        if places := places.union(*(with_middle_names(name, source.text) for name in names)):
            full = min(places)
            for last in surnames:
                places.update(at for at, _ in occurrences(last, source.text) if at > full and source.text[at].isupper())
            hits.append(Hits(source, sorted(places), full))
    return hits


def _ranked(hits: list[Hits], doc: str | None, cues: Sequence[str]) -> list[tuple[Hits, int]]:
    """The hits' places, best first: with a cue in their sentence, and in a source that is about the name."""
    wanted, scored = re.compile(rf" ({'|'.join(cues) or '(?!)'})"), []
    for rank, (source, places, full) in enumerate(hits):
        text, topic = source.text, full < _TITLE
        about = 100 * (source.doc == doc) + 2.5 * topic + min(len(places), 10) / 20 - rank / 1000
        for place in places + ([found.start() for found in _PRONOUN.finditer(text)] if topic else []):
            before = text[max(place - _NEAR, 0) : place].rpartition(". ")[2].rpartition("\n")[2]
            sentence = f" {before}{text[place : place + _NEAR].partition(chr(10))[0]}".lower()
            end = sentence.find(". ", len(before) + _CLOSE)
            gaps = {cue[1]: abs(cue.start() - len(before)) for cue in wanted.finditer(sentence[:end])}
            cued = 2.5 + min(len(gaps), 3) / 2 + (min(gaps.values()) < _CLOSE) if gaps else 0
            scored.append((-(about + cued + 4 * (topic and place < _PASSAGE)), rank, place))
    return [(hits[rank], place) for _, rank, place in sorted(scored)]


def _excerpts(ranked: list[tuple[Hits, int]], budget: int) -> tuple[list[Window], bool]:
    """The sentences at the best places, and whether those were all the places."""
    chosen, complete = dict[int, Excerpts](), True
    for (source, _, full), place in ranked:
        if not (complete := budget > 0):
            break
        excerpts = chosen.setdefault(source.id, Excerpts(source))
        # A surname means nothing without the sentence that has the full name, be it the asked one or the topic's.
        new = excerpts.add(place, following=full >= _TITLE) + excerpts.add(full)
        title = {word for word in _WORD.findall(source.text.lstrip()[:_TITLE].partition("\n")[0]) if word.istitle()}
        if any(title.intersection(_WORD.findall(source.text, *sentence)) for sentence in new):
            new += excerpts.add(len(source.text) - len(source.text.lstrip()))
        budget -= sum(end - start for start, end in new)
    return [window for excerpts in chosen.values() for window in excerpts.windows()], complete
