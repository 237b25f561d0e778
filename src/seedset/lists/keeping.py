"""`grow` on a workspace, which keeps the terms given and the results. Asked the same again, it loads no model."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import TYPE_CHECKING

from seedset.entities.spellings import key, stem
from seedset.lists.members import Member, with_conflicts
from seedset.lists.options import Options
from seedset.models.hub import fingerprint
from seedset.readers.seeds import Seeds
from seedset.results import Results
from seedset.store import cache, facts, lists, sources
from seedset.store.database import Database

if TYPE_CHECKING:
    from seedset.lists.grower import Grower

_Found = tuple[list[Member], dict[str, str]]  # the results, and how the text spells each term that was given


def grow(
    db: Database, encoder: str, grower: Callable[[], Grower], given: Sequence[Seeds], options: Options
) -> Results[Member]:
    """Grow lists from the terms given and those that they hold."""
    sources.require_documents(db)
    wanted = [_with_decisions(db, seeds) for seeds in given]
    if options.keep and not options.vectors and not options.checkpoint:
        found, spelled = _recall_or_find(db, encoder, grower, wanted, options)
    else:
        (found, spelled), _ = _find(grower(), wanted, options)
    with db.transaction():
        for seeds in given:
            for terms, member in ((seeds.members, True), (seeds.negatives, False)):
                for name in (spelled[term] for term in terms if term in spelled):
                    lists.decide(db, seeds.list, key(name), name, member=member)
            if options.keep:
                lists.put_results(db, seeds.list, [asdict(row) for row in found if row.list == seeds.list])
    return with_conflicts(found, lists.held_terms(db))


def _with_decisions(db: Database, seeds: Seeds) -> Seeds:
    """What is said now overrules what was said before."""
    if not seeds.members:
        lists.require(db, seeds.list)
    now = {stem(term) for term in (*seeds.members, *seeds.negatives)}
    members, negatives = (
        [term for term in lists.decided(db, seeds.list, member=member) if stem(term) not in now]
        for member in (True, False)
    )
    return Seeds(seeds.list, (*seeds.members, *members), (*seeds.negatives, *negatives))


def _find(grower: Grower, wanted: Sequence[Seeds], options: Options) -> tuple[_Found, bool]:
    """Also tells whether there was something to warn of: a term that does not occur, or that two lists share."""
    from seedset.lists.growing import find_members, make_task

    task, spelled = make_task(grower.db, grower.index, wanted)
    rows = [row for members in task.members for row in members.tolist()]
    missing = any(term not in spelled for seeds in wanted for term in (*seeds.members, *seeds.negatives))
    found = find_members(grower, task, [seeds.list for seeds in wanted], options)
    return (found, spelled), missing or len(set(rows)) < len(rows)


def _recall_or_find(
    db: Database, encoder: str, grower: Callable[[], Grower], wanted: Sequence[Seeds], options: Options
) -> _Found:
    """The last outcome for these lists, if nothing that it rests on has changed."""
    names = json.dumps([seeds.list for seeds in wanted])
    terms = [(sorted(one.members), sorted(one.negatives), lists.banned_patterns(db, one.list)) for one in wanted]
    corpus = cache.documents_revision(db)
    basis = repr((version("seedset"), fingerprint(encoder), corpus, facts.merges(db), terms, options))
    last = json.loads(cache.get(db, "grown", [names]).get(names, b"{}"))
    if last.get("basis") == basis:
        return [*map(Member.from_dict, last["found"])], last["spelled"]
    (found, spelled), warned = _find(grower(), wanted, options)
    outcome = json.dumps({"basis": basis, "found": [*map(asdict, found)], "spelled": spelled})
    with db.transaction():
        if not warned and corpus == cache.documents_revision(db):
            cache.put(db, "grown", {names: outcome.encode()})
    return found, spelled
