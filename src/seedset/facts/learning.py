"""`learn`: a relation of the user's own, from example pairs, a sentence, or both."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from itertools import groupby
from pathlib import Path

import numpy as np

from seedset.entities.names import core
from seedset.entities.spellings import stem
from seedset.errors import SeedsetError, log, require_positive, unknown
from seedset.facts.decisions import Decisions
from seedset.facts.encoder.reading import Reading
from seedset.facts.encoder.windows import Range, Window
from seedset.facts.knowledge.gazetteer import load_gazetteer
from seedset.facts.knowledge.merging import entity_names
from seedset.facts.knowledge.statements import Account, Statement
from seedset.facts.patterns import espresso
from seedset.facts.patterns.contexts import contexts
from seedset.facts.patterns.matching import sentences_of
from seedset.facts.records import Claim, Pair
from seedset.facts.relations.entailment import checked_sentence, wording
from seedset.facts.relations.learned import LearnedRelation, Lesson, Names, best_rows
from seedset.facts.relations.pairs import Candidates, words_vector
from seedset.facts.relations.prototypes import Prototypes
from seedset.facts.relations.sampling import clearest, likely_windows, shared_cues, sightings
from seedset.facts.slots import RELATIONS, SLOTS, relation_key
from seedset.models.encoder import load_encoder
from seedset.models.hub import DEFAULT_ENCODER
from seedset.readers.queries import read_pairs
from seedset.results import Results, one_line
from seedset.store import cache, lists, sources
from seedset.store import facts as stored
from seedset.store.database import Database

PASSAGES = 500
METHODS = ("default", "espresso")

_ROUNDS, _CHECKED_A_ROUND = 3, 80
_ENTAILED = 2.0  # log-odds
_GROWN = 300  # terms for an argument's type
_MOST_SOURCES = 5

Examples = Iterable[Sequence[str]] | str | os.PathLike[str]
Claims = dict[Window, list[Claim]]


def learn(
    db: Database,
    relation: str,
    examples: Examples = (),
    *,
    says: str | None = None,
    negatives: Examples = (),
    subject: str | None = None,
    object: str | None = None,
    top: int = 50,
    passages: int = PASSAGES,
    method: str | None = None,
) -> Results[Pair]:
    """The `top` pairs that are likeliest to be in the relation, which the workspace then keeps as a slot.

    Examples and negatives are pairs, or a file of them. `subject` and `object` name lists. With neither examples nor
    a sentence, a relation that was learned before is learned again, from the same and from people's decisions since.
    """
    sources.require_documents(db)
    name = _checked_name(relation)
    require_positive(top=top, passages=passages)
    lesson = _lesson(db, name, examples, negatives, says, subject=subject, object=object, method=method)
    decided = [(accepted, (one, other)) for one, about, other, accepted in stored.decisions(db) if about == name]
    wrong = _distinct([*lesson.negatives, *(pair for accepted, pair in decided if not accepted)])
    right = _distinct([*lesson.examples, *(pair for accepted, pair in decided if accepted)], without=wrong)

    located = {pair: sightings(db, *pair) for pair in (*right, *wrong)}
    for one, other in (pair for pair in right if not located[pair]):
        log.warning(f"No passage has both {one!r} and {other!r}, so that example has no evidence and is not used.")
    stated = [located[pair] for pair in right if located[pair]]
    if not stated and not (lesson.says and lesson.method == "default"):
        raise SeedsetError("No passage states any of the examples. Spell them as the documents do, or give --says.")
    known: defaultdict[Window, list[Range]] = defaultdict(list)
    cues = shared_cues(db, stated, wording(lesson.says or ""))
    for window, places, *_ in (sighting for seen in located.values() for sighting in clearest(seen, cues)):
        known[window] += [(a, b) for a, b in places if all(end <= a or b <= start for start, end in known[window])]

    learned = LearnedRelation(db, name, lesson, [_terms(db, lesson, right, known, role) for role in (0, 1)])
    likely = likely_windows(db, cues, [terms for terms in learned.types if terms], passages)
    windows = sorted({*known, *likely}, key=lambda window: (window.source.hash, window.start))
    readings = learned.read(windows, known)
    claims = (
        _by_espresso(learned, readings, right)
        if lesson.method == "espresso"
        else _by_likeness(learned, readings, right, wrong, top)
    )
    pairs = _pairs(learned, readings, claims, given=[*right, *wrong], top=top)
    learned.save([asdict(pair) for pair in pairs])
    return pairs


def _checked_name(relation: str) -> str:
    name = relation_key(relation)
    if not re.fullmatch(r"\w+", name):
        raise SeedsetError(f"{relation!r} cannot name a relation. Use letters, digits and underscores.")
    if name in RELATIONS or any(slot.short == name for slot in SLOTS.values()):
        raise SeedsetError(f"{name!r} is built in. Use it with `ask`, or give yours another name, such as my_{name}.")
    return name


def _lesson(
    db: Database, name: str, examples: Examples, negatives: Examples, says: str | None, **options: str | None
) -> Lesson:
    right, wrong = _given(examples)
    wrong += [pair for some in _given(negatives) for pair in some]
    if right or says is not None:
        lesson = Lesson(_distinct(right), says=None if says is None else checked_sentence(says))
    elif name in stored.relation_names(db):
        lesson = LearnedRelation.load(db, name, to_apply=False).lesson
    elif stored.relation_names(db) and not examples:
        raise SeedsetError(
            f"{unknown('learned relation', name, stored.relation_names(db))} For a new one, give --examples or --says."
        )
    else:
        raise SeedsetError(
            f"There is nothing to learn {name!r} from. Give pairs with --examples, a sentence with --says, or both."
        )
    given = {option: value for option, value in options.items() if value}
    lesson = replace(lesson, negatives=_distinct([*lesson.negatives, *wrong]), **given)  # type: ignore[arg-type]
    if lesson.method not in METHODS:
        raise unknown("method", lesson.method, METHODS)
    if both := set(lesson.examples) - set(_distinct(lesson.examples, without=lesson.negatives)):
        log.warning(
            f"{' and '.join(map(repr, min(both)))} is both an example and a negative, and is taken as a negative."
        )
    return lesson


def _given(pairs: Examples) -> tuple[list[Names], list[Names]]:
    """The pairs, and those that a file labels as wrong."""
    if isinstance(pairs, str | os.PathLike):
        return read_pairs(Path(pairs))
    checked = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(re.search(r"\w", str(name)) for name in pair):
            raise SeedsetError(f"{pair!r} is no pair. Give each example as (subject, object).")
        checked.append((one_line(str(pair[0])), one_line(str(pair[1]))))
    return checked, []


def _key(name: str) -> str:
    return stem(core(name))


def _distinct(pairs: Iterable[Names], without: Iterable[Names] = ()) -> tuple[Names, ...]:
    keys = {(_key(one), _key(other)): (one, other) for one, other in sorted(pairs)}
    barred = {(_key(one), _key(other)) for one, other in without}
    return tuple(keys[key] for key in sorted(keys.keys() - barred))


def _terms(
    db: Database, lesson: Lesson, examples: Sequence[Names], known: dict[Window, list[Range]], role: int
) -> list[str]:
    """What an argument must be one of: a list that the user names, or one grown from examples that are no names.

    Names need no list, since the encoder marks them and their vectors tell their kind.
    """
    seeds = sorted({pair[role] for pair in examples})
    if named := (lesson.subject, lesson.object)[role]:
        lists.require(db, named)
        return sorted({*lists.held_terms(db).get(named, ()), *seeds})
    spellings = {window.text[a:b] for window, places in known.items() for a, b in places}
    common = {_key(spelling) for spelling in spellings if spelling.islower()}
    if not seeds or 2 * sum(_key(seed) in common for seed in seeds) < len(seeds):
        return []
    from seedset.lists.grower import Grower
    from seedset.lists.growing import find_members, make_task
    from seedset.lists.options import Options
    from seedset.readers.seeds import Seeds

    grower = Grower(db, load_encoder(cache.get_setting(db, "encoder") or DEFAULT_ENCODER))
    present = tuple(seed for seed in seeds if _key(seed) in map(_key, spellings))
    task, _ = make_task(db, grower.index, [Seeds("argument", present, ())])
    return sorted({*seeds, *(member.term for member in find_members(grower, task, ["argument"], Options(top=_GROWN)))})


def _by_likeness(
    learned: LearnedRelation, readings: list[Reading], right: Sequence[Names], wrong: Sequence[Names], top: int
) -> Claims:
    claims: Claims = defaultdict(list)
    if not (candidates := Candidates.of(readings)):
        return claims
    having = defaultdict(list)
    for entity, names in enumerate(candidates.names):
        for key in set(map(_key, names)):
            having[key].append(entity)
    given = ~learned.well_typed(candidates)

    def rows_of(pair: Names) -> np.ndarray:
        subjects, objects = (np.isin(candidates.entities[:, role], having[_key(pair[role])]) for role in (0, 1))
        given[subjects & objects] = True
        return np.flatnonzero(subjects & objects)

    blank = Prototypes.blank(candidates)
    examples = blank.agreeing(candidates, [rows for rows in map(rows_of, right) if len(rows)])
    counter = blank.agreeing(candidates, [rows for rows in map(rows_of, wrong) if len(rows)])
    blank = replace(blank, negative=blank.taught(candidates, counter).positive)
    if says := learned.lesson.says:
        blank = replace(blank, positive={"words": 4 * words_vector(wording(says))})
    elif not examples:
        raise SeedsetError("The examples' two names were never read as two things. Give other examples, or --says.")
    learned.prototypes, learned.even = blank.taught(candidates, examples), blank.even_score(candidates, examples)
    if says:
        rows = _checked_rounds(learned, candidates, examples, given, max(_CHECKED_A_ROUND, top))
    else:
        learned.prototypes = learned.prototypes.bootstrapped(candidates, examples, given)
        rows = best_rows(candidates, np.where(given, -np.inf, learned.scores(candidates)))[: 10 * top + 200]
    for row, confidence in zip(
        rows, learned.confidences(candidates, learned.scores(candidates), rows).tolist(), strict=True
    ):
        reading, subject, object_ = candidates.mentions(row)
        claims[reading.window].append(Claim(subject, object_, learned.name, confidence))
    return claims


def _checked_rounds(
    learned: LearnedRelation, candidates: Candidates, examples: list[list[int]], barred: np.ndarray, step: int
) -> list[int]:
    """Each round checks the best new pairs against the user's sentence, and learns only from those that pass."""
    odds: dict[int, float] = {}
    for _ in range(_ROUNDS):
        ranked = best_rows(candidates, np.where(barred, -np.inf, learned.scores(candidates)))
        rows = [row for row in ranked[: step + len(odds)] if row not in odds][:step]
        odds.update(zip(rows, learned.entailed(candidates, rows).tolist(), strict=True))
        passed = [row for row in odds if odds[row] >= _ENTAILED]
        # A passage that lists many pairs would otherwise teach more than all the others.
        varied = list({candidates.reading[row]: row for row in reversed(passed)}.values())
        learned.prototypes = learned.prototypes.taught(candidates, examples, varied)
    return list(odds)


def _by_espresso(learned: LearnedRelation, readings: list[Reading], right: Sequence[Names]) -> Claims:
    found = [
        (reading, context, (_key(names[0]), _key(names[1])), names)
        for reading in readings
        for sentence in sentences_of(reading)
        for context in contexts(sentence)
        if learned.fits(names := (reading.name(context.subject), reading.name(context.object)))
    ]
    spelled = {key: names for *_, key, names in reversed(found)}
    counts = Counter((spelled[key], pattern) for _, context, key, _ in found for pattern in context.patterns)
    seeds = [spelled.get((_key(one), _key(other)), (one, other)) for one, other in right]
    harvest = espresso.bootstrap(counts, seeds, load_encoder().static)
    learned.patterns = {pattern: float(scores.reliability) for pattern, scores in harvest.patterns.items()}
    learned.patterns = {pattern: value / max(learned.patterns.values()) for pattern, value in learned.patterns.items()}
    log.info(
        "\n  ".join(["Patterns, by reliability:", *(f"{value:.2f}  {p}" for p, value in learned.patterns.items())])
    )
    claims = defaultdict(list)
    for reading, (subject, object_, patterns), key, _ in found:
        if (instance := harvest.instances.get(spelled[key])) and not learned.patterns.keys().isdisjoint(patterns):
            confidence = (
                max(learned.patterns.get(pattern, 0) for pattern in patterns) + max(instance.similarity, 0)
            ) / 2
            claims[reading.window].append(Claim(subject, object_, learned.name, confidence))
    return claims


def _pairs(
    learned: LearnedRelation, readings: list[Reading], claims: Claims, given: list[Names], top: int
) -> Results[Pair]:
    """One row for each two entities, however many sources state it, and none for the user's own pairs."""
    decisions, statements = Decisions(learned.db), []
    for _, group in groupby(readings, key=lambda reading: reading.window.source.id):
        some = list(group)
        if any(said := [claims.get(reading.window, []) for reading in some]):
            statements += [s for s in Account(some, said, load_gazetteer()).statements(0) if s.relation == learned.name]
    statements = sorted(decisions.applied(statements), key=lambda statement: -statement.confidence)
    names = entity_names((thing for s in statements for thing in (s.subject, s.object)), decisions)
    barred = {(_key(one), _key(other)) for one, other in given}
    by_pair: defaultdict[Names, dict[str, Statement]] = defaultdict(dict)
    for s in statements:
        key = _key(names[s.subject.id]), _key(names[s.object.id])
        by_pair[key].setdefault(s.source, s)
        if key[0] == key[1] or any((_key(a), _key(b)) in barred for a in s.subject.names for b in s.object.names):
            barred.add(key)
    pairs = []
    for best, *others in (list(some.values()) for key, some in by_pair.items() if key not in barred):
        more = (span for other in others[: _MOST_SOURCES - 1] for span in other.evidence)
        evidence = tuple(dict.fromkeys([*best.evidence, best.object.context, best.subject.context, *more]))
        # Sources are far from independent, so each further one removes only some of the doubt.
        confidence = 1 - (1 - best.confidence) * np.prod([1 - other.confidence / 3 for other in others[:3]])
        pairs.append(
            Pair(learned.name, 0, best.subject.name, best.object.name, float(confidence), evidence, 1 + len(others))
        )
    pairs.sort(key=lambda pair: -pair.confidence)
    return Results(
        replace(pair, rank=rank, confidence=round(pair.confidence, 3)) for rank, pair in enumerate(pairs[:top], 1)
    )
