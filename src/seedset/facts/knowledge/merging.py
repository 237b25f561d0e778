"""One name for each entity across all sources."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from seedset.entities.names import name_key, words
from seedset.facts.decisions import Decisions
from seedset.facts.knowledge.statements import Thing, full_names


def entity_names(things: Iterable[Thing], decisions: Decisions) -> dict[tuple[str, int], str]:
    """Each thing's name, by its id. A short form joins a fuller name if there is only one that it fits."""
    distinct = {thing.id: thing for thing in things}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    fuller, keys = defaultdict(set), {}
    for thing in distinct.values():
        name = decisions.entity_name(thing)
        key = keys[thing.id] = name_key(name)
        spellings[key][name] += 1
        shorter = [other for other in full_names(thing) if other.isupper() or len(words(other)) > 1]
        if thing.type == "per" and len(parts := words(name)) > 2:
            shorter.append(f"{parts[0]} {parts[-1]}")
        for other in map(name_key, shorter if name == decisions.main_name(thing.normalized) else ()):
            if len(other) < len(key):
                fuller[other].add(key)

    def name_of(key: str) -> str:
        if len(fuller[key]) == 1:
            return name_of(*fuller[key])
        return min(spellings[key], key=lambda name: (-spellings[key][name], name))

    return {place: name_of(key) for place, key in keys.items()}
