"""The passage encoder's losses. Each corpus is taught only what it labels."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from corpora import SPARSE, Example, Name
from torch import Tensor
from torch.nn import functional as F

from seedset.facts.encoder.network import Network, Scores
from seedset.facts.encoder.pieces import BEGIN, INSIDE, OUTSIDE, TYPES, Pieces, Span, merge_spans
from seedset.facts.slots import RELATIONS

UNKNOWN = -100
_MONTH = re.compile(r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber")
_COUNTING = re.compile(
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif)ty|hundred|thousand"
    r"|[bm]illion|century|(?:year|month|week|day|mile|metre|meter|acre)s?|feet|km|[$£€%]"
)
#: Relations that are no slot's teach the pair vectors to tell relations apart. These few would drown the rest.
_FREQUENT = {
    "country",
    "located in the administrative territorial entity",
    "contains administrative territorial entity",
}
#: Relations that may hold of a pair along with another.
_COMPATIBLE = (
    {"employer", "leader", "founder", "school", "member_of"},
    {"residence", "origin", "place_of_birth", "place_of_death"},
)


@dataclass(frozen=True)
class Item:
    """An example in word pieces."""

    source: str
    example: Example
    pieces: Pieces
    names: dict[Span, Name]
    tags: np.ndarray

    @classmethod
    def of(cls, source: str, example: Example) -> "Item":
        pieces = Pieces.of(example.text, [start for start, _ in example.sentences])
        anaphors = {span[:2]: span for span in pieces.with_anaphors([])}
        names = {
            anaphors.get(span[:2], span): name for name in example.names for span in [pieces.span(name.start, name.end)]
        }
        tags = np.where(_plainly_outside(pieces, names) | (source in ("redocred", "sentences")), OUTSIDE, UNKNOWN)
        if source == "wikigold":
            for at, (start, end) in enumerate(zip(pieces.starts, pieces.ends, strict=True)):
                if example.text[start:end].istitle() and not _MONTH.match(example.text, start):
                    tags[at] = OUTSIDE
        for span, name in sorted(names.items(), key=lambda item: item[0].last - item[0].first):
            if span.kind == "name" and (example.all_names or not example.text[name.start : name.end].islower()):
                tags[span.first], tags[span.first + 1 : span.last + 1] = BEGIN, INSIDE
        tags[~pieces.opens_word] = tags[0] = tags[-1] = UNKNOWN
        return cls(source, example, pieces, names, tags)

    def entity(self, span: Span) -> int | None:
        if span in self.names:
            return self.names[span].entity
        start, end = self.pieces.place(span)
        return next((word.entity for word in self.example.referents if start <= word.start and word.end <= end), None)


def _plainly_outside(pieces: Pieces, names: Iterable[Span]) -> np.ndarray:
    """Where names are only partly marked: the lower-case words and punctuation that join no capitals or digits."""
    words = [pieces.text[start:end] for start, end in zip(pieces.starts, pieces.ends, strict=True)]
    plain = np.array([not re.search(r"[^a-z\W]", word) and not _COUNTING.fullmatch(word) for word in words])
    outside = plain.copy()
    marks = np.flatnonzero(~plain & pieces.opens_word).tolist()
    for left, right in pairwise(marks):
        gap = [words[at] for at in range(left + 1, right) if pieces.opens_word[at]]
        address = gap == [","] and words[left].istitle() and words[right].istitle()
        if len(gap) <= 3 and not address and all(len(word) <= 4 and word not in ("is", "was") for word in gap):
            outside[left + 1 : right] = False
    for span in names:
        beside = [span.first - 1, min(span.last + 1, len(plain) - 1)]
        outside[beside] |= plain[beside]
    return outside


class Loss:
    def __init__(self, relations: list[str]) -> None:
        self.relations = {relation: number for number, relation in enumerate(relations)}
        self.ours = np.array([relation in RELATIONS for relation in relations])
        self.weights = np.array([1.5 if r in RELATIONS else 0.1 if r in _FREQUENT else 0.4 for r in relations])

    def __call__(self, network: Network, item: Item, hidden: Tensor, tags: Tensor) -> dict[str, Tensor]:
        wanted = torch.as_tensor(item.tags, device=tags.device)
        losses = {"tags": F.cross_entropy(tags, wanted, reduction="sum") * (1 if item.example.all_names else 0.5)}
        # Where only some names are marked, the network's own stand in for the rest.
        guessed = [] if item.example.all_names else item.pieces.names(tags.detach().softmax(-1).cpu().numpy())
        spans = item.pieces.with_anaphors(merge_spans(item.names, guessed[:50]))
        if not spans:
            return losses
        scores = network.score(hidden, item.pieces, spans)
        types = [item.names[span].type if span in item.names else None for span in spans]
        wanted = wanted.new_tensor([TYPES.index(name) if name else UNKNOWN for name in types])
        losses["types"] = 0.5 * F.cross_entropy(scores.types, wanted, reduction="sum")
        entities = [item.entity(span) for span in spans]
        if item.example.referents or item.source == "redocred":
            losses["coreference"] = _coreference(item, spans, types, entities, scores.antecedents)
        if item.source == "redocred":
            _guess_referents(entities, scores.antecedents.detach())
        elif item.example.facts or item.example.complete:
            # These corpora label pronouns, but not "the company".
            unlabelled = [span.kind in ("organisation", "place", "thing") for span in spans]
            entities = [-1 - at if e is None and not unlabelled[at] else e for at, e in enumerate(entities)]
        else:
            return losses
        return losses | self._relations(item, entities, scores)

    def _relations(self, item: Item, entities: list[int | None], scores: Scores) -> dict[str, Tensor]:
        """A relation's odds for two entities are the sum of its odds for their mentions."""
        example = item.example
        known = sorted({entity for entity in entities if entity is not None})
        if not known:
            return {}
        row = {entity: number for number, entity in enumerate(known)}
        members = scores.linked.new_tensor([[entity == other for other in entities] for entity in known])
        with torch.autocast(members.device.type, enabled=False):
            odds = torch.cat([scores.relations, scores.linked[..., None]], -1).clamp(-30, 30).exp()
            logits = (members @ (members @ odds.flatten(1)).unflatten(1, (len(entities), -1))).log()

        holds = np.zeros(logits.shape, np.float32)  # [subject, object, relation], with "linked" last
        taught = np.zeros_like(holds)
        taught[..., [self.relations[name] for name in example.complete if name in self.relations]] = 1
        facts = [(row[a], row[b], name) for a, b, name in example.facts if a in row and b in row]
        if item.source == "redocred":
            taught[..., [self.relations[name] for name in SPARSE]] = 0.1
            # Many relations of works and products are not labelled, so their lack says little.
            works = np.isin(known, [name.entity for name in example.names if name.type == "misc"])
            taught[..., -1] = np.where(works[:, None] | works, 0.15, 1)
        for subject, object_, name in facts:
            if item.source == "fewrel":
                taught[[subject, object_], :, -1] = taught[:, [subject, object_], -1] = 0.5
            if item.source != "redocred":
                self._exclude_others(taught, subject, object_, name)
        for subject, object_, name in facts:
            for place in ((subject, object_, self.relations[name]), (subject, object_, -1), (object_, subject, -1)):
                holds[place], taught[place] = 1, 1.5
        taught[np.eye(len(known), dtype=bool)] = 0
        weights = logits.new_tensor(taught * np.append(self.weights, 0.15 if item.source == "redocred" else 0.3))
        each = F.binary_cross_entropy_with_logits(logits, logits.new_tensor(holds), weights, reduction="none")
        return {"relations": each[..., :-1].sum(), "linked": each[..., -1].sum()}

    def _exclude_others(self, taught: np.ndarray, subject: int, object_: int, name: str) -> None:
        """A pair that a sentence puts in one relation is, as a rule, in no other."""
        others = np.where(self.ours, 1.0 if name in RELATIONS else 0.3, 0.5)
        for group in _COMPATIBLE:
            if name in group or name not in RELATIONS:
                others[[self.relations[other] for other in group]] *= 0.1
        for pair in (taught[subject, object_], taught[object_, subject]):
            pair[:-1] = np.maximum(pair[:-1], others)


def _antecedents(logits: Tensor) -> Tensor:
    """[span, span + 1] log-probabilities, with "none" last."""
    return F.pad(logits.masked_fill(torch.ones_like(logits, dtype=torch.bool).triu(), -1e4), (0, 1)).log_softmax(-1)


def _coreference(item: Item, spans: list[Span], types: list, entities: list, logits: Tensor) -> Tensor:
    """The marginal likelihood of the right antecedents (Lee et al. 2017)."""
    number = np.array([-1 - at if entity is None else entity for at, entity in enumerate(entities)])
    named = np.array([span.kind == "name" for span in spans])
    right = np.tril(number[:, None] == number, -1)
    open_ = named | ~named[:, None]  # A name's antecedent is a name.
    if item.source == "redocred":
        open_ &= number >= 0
        weights = (number >= 0) * ~np.isin(np.array(types, object), ["date", "number"]) * np.where(named, 1, 0.5)
    else:
        weights = np.where(named, 0.2 * (number >= 0), 1)
    right = np.column_stack([right & open_, ~(right & open_).any(1)])
    chances = _antecedents(logits.masked_fill(torch.as_tensor(~open_, device=logits.device), -1e4))
    likelihood = chances.masked_fill(torch.as_tensor(~right, device=logits.device), -1e4).logsumexp(-1)
    return -(likelihood * logits.new_tensor(weights)).sum()


def _guess_referents(entities: list[int | None], logits: Tensor) -> None:
    """Give each unlabelled anaphor the entity that the network is sure of, if there is one."""
    for at, chances in enumerate(_antecedents(logits).exp().tolist()):
        if entities[at] is None:
            for entity in set(entities[:at]) - {None}:
                if sum(chances[other] for other in range(at) if entities[other] == entity) > 0.7:
                    entities[at] = entity
