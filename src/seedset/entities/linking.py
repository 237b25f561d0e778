"""Which mentions of one source, across its passages, are one entity."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from seedset.entities.names import name_key, same_name, shortens, surname, words

_TOPIC = 20  # A name within so many characters of a source's start is what it is about.
_GIVEN_NAME_REACH = 3000  # characters


class Naming(NamedTuple):
    """A name where it stands in a source."""

    start: int
    spelling: str
    type: str
    cluster: tuple[int, int]  # its passage, and the entity that the encoder put it in there
    sentence: int = -1  # where its sentence starts


@dataclass(eq=False)
class Entity:
    namings: list[Naming] = field(default_factory=list)

    @property
    def type(self) -> str:
        return Counter(naming.type for naming in self.namings).most_common(1)[0][0]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(naming.spelling for naming in self.namings))

    @property
    def best(self) -> Naming:
        """The first name that is no short form of another."""
        person, names = self.type == "per", self.names
        full = (n for n in self.namings if not any(shortens(n.spelling, other, person=person) for other in names))
        return next(full, self.namings[0])


def link(namings: Sequence[Naming], aliases: Iterable[tuple[Naming, Naming]] = ()) -> dict[Naming, Entity]:
    """Each name's entity. `aliases` are pairs of names that the text says are of one thing."""
    namings = sorted(namings)
    clusters = defaultdict(list)
    for naming in namings:
        clusters[naming.cluster].append(naming)
    topic = namings[0] if namings and namings[0].type == "per" and namings[0].start < _TOPIC else None
    entities: dict[Naming, Entity] = {}
    by_word: defaultdict[str, dict[Entity, None]] = defaultdict(dict)  # the most recently named last
    for cluster in clusters.values():
        keys = {word for naming in cluster for word in (*words(naming.spelling), name_key(naming.spelling))}
        keys |= {"".join(filter(str.isupper, naming.spelling)).lower() for naming in cluster}
        near = {entity: None for key in sorted(keys) for entity in by_word[key]}
        entity = _known(Entity(cluster), sorted(near, key=lambda entity: -entity.namings[-1].start)) or Entity()
        for naming in cluster:
            # In a life of Ada Roe, "Roe" is Ada, even just after her father is named.
            hers = topic and topic.cluster[0] != naming.cluster[0] and naming.spelling == surname(topic.spelling)
            entities[naming] = entities[topic] if topic and hers and naming.type == "per" else entity
            entities[naming].namings.append(naming)
        for key in keys if entity.namings else ():
            by_word[key][entity] = None
    for one, other in aliases:
        kept, dropped = entities[one], entities[other]
        if kept is not dropped:
            kept.namings = sorted(kept.namings + dropped.namings)
            entities.update(dict.fromkeys(dropped.namings, kept))
    return entities


def _known(new: Entity, earlier: list[Entity]) -> Entity | None:
    """The entity with the same name, else the latest with a name that this one is short for."""
    name, person, passage = new.best.spelling, new.type == "per", new.namings[0].cluster[0]
    for entity in earlier:
        # Within a passage, the encoder has already judged that two people are not the same.
        judged = person and any(naming.cluster[0] == passage for naming in entity.namings)
        alike = (entity.type == "per") == person or len(words(name)) > 1
        if alike and not judged and any(same_name(name, other, person=person) for other in entity.names):
            return entity
    for entity in earlier:
        judged = person and any(naming.cluster[0] == passage for naming in entity.namings)
        if not judged and (entity.type == "per") == person and shortens(name, entity.best.spelling, person=person):
            # A given name is too common to mean someone who was last named pages ago, unless the text is about them.
            given = person and words(name) == words(entity.best.spelling)[:1]
            recent = abs(new.namings[0].start - entity.namings[-1].start) < _GIVEN_NAME_REACH
            if not given or recent or entity.namings[0].start < _TOPIC:
                return entity
    # "Dorvex" is the one "Dorvex Paints" named before, unless a sentence has both, as of a firm and its owner.
    longer = [e for e in earlier if e.type == "org" and words(e.best.spelling)[: len(words(name))] == words(name)]
    sentences = {naming.sentence for naming in new.namings}
    if new.type == "org" and len(longer) == 1 and sentences.isdisjoint(n.sentence for n in longer[0].namings):
        return longer[0] if len(words(name)) == 1 else None
    return None
