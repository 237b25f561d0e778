"""From the terms that a user names to results with evidence."""

from collections.abc import Sequence
from functools import reduce
from operator import add

import numpy as np

from seedset.entities.spellings import key
from seedset.lists.choosing import Things
from seedset.lists.grower import SHORTLIST, Grower, Task
from seedset.lists.index import Index
from seedset.lists.members import Member
from seedset.lists.methods import GBN_TOP, Ranking, rank_by_gbn
from seedset.lists.options import Options
from seedset.lists.patterns import graph_of
from seedset.lists.ridge import best
from seedset.lists.seeds import locate, resolve
from seedset.lists.support import SHOWN, Support
from seedset.readers.seeds import Seeds
from seedset.results import Evidence, one_line
from seedset.store import facts, lists
from seedset.store.database import Database


def make_task(db: Database, index: Index, wanted: Sequence[Seeds]) -> tuple[Task, dict[str, str]]:
    """The task, and how the text spells each of its terms."""
    typed = sorted({term for seeds in wanted for term in (*seeds.members, *seeds.negatives)})
    located = {term: found for term in typed if (found := locate(db, index, term))}
    by_key = dict(sorted({int(found.keys[0]): found for found in located.values()}.items()))
    row_of_key = {found: row for row, found in enumerate(by_key)}
    row_of = {term: row_of_key[int(found.keys[0])] for term, found in located.items()}
    members, negatives = resolve(wanted, row_of, index.names, "the documents")
    banned = [lists.banned_patterns(db, seeds.list) for seeds in wanted]
    spelled = {term: found.names[0] for term, found in located.items()}
    return Task(reduce(add, by_key.values()), members, negatives, banned), spelled


def find_members(grower: Grower, task: Task, names: Sequence[str], options: Options) -> list[Member]:
    """Each list's results. Nothing is recorded."""
    grower.source.cache_clear()  # A source's documents may have new names.
    if options.method == "gbn":
        top = options.top or GBN_TOP
        terms = grower.shortlist(task, max(SHORTLIST, 3 * top))[0]
        spare = top + top // 2  # Some will be spellings of others.
        rankings = rank_by_gbn(graph_of(terms), task.members, task.negatives, spare, grower.encoder, options)
    else:
        terms, rankings = grower.rank(task, options.top)
    long_forms = grower.long_forms | {key(alias): name for alias, name in facts.merges(grower.db)}
    members = []
    for name, seeds, negatives, ranking in zip(names, task.members, task.negatives, rankings, strict=True):
        ranking = ranking if options.top else ranking.until_it_runs_out()
        things = Things(terms, long_forms).choose(seeds, negatives, ranking.rows, options.top)
        members += _members(name, things, ranking, terms, seeds, grower)
    return members


def _members(
    name: str, things: list[list[int]], ranking: Ranking, terms: Index, seeds: np.ndarray, grower: Grower
) -> list[Member]:
    score = dict(zip(ranking.rows.tolist(), ranking.scores.tolist(), strict=True))
    support = Support(
        terms,
        np.array([*seeds, *(rows[0] for rows in things[:50])]),
        grower.source,
        lists.banned_patterns(grower.db, name),
    )
    vectors = grower.vectors([terms.names[row] for row in (*seeds, *(rows[0] for rows in things))])
    likeness = vectors[len(seeds) :] @ vectors[: len(seeds)].T
    members = []
    for rank, rows in enumerate(things, 1):
        term, mentions = terms.names[rows[0]], support.mentions(rows)
        sentences: dict[Evidence, Evidence] = {}
        for source, mention in mentions[:SHOWN]:
            sentences.setdefault(source.sentence(mention), mention)
        spellings = {one_line(mention.text) for _, mention in mentions} | {terms.names[row] for row in rows}
        spellings.add(grower.long_forms.get(key(term), term))
        members.append(
            Member(
                name,
                rank,
                term,
                round(score[rows[0]], 3),
                evidence=tuple(sentences),
                mentions=tuple(sentences.values()),
                patterns=support.patterns(rows[0]),
                like=tuple(terms.names[seeds[at]] for at in best(likeness[rank - 1], SHOWN)),
                aliases=tuple(sorted(spellings - {term})),
                count=int(terms.counts[rows[0]]),
                sources=int(terms.source_counts[rows[0]]),
            )
        )
    return members
