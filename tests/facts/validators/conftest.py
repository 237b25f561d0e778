import re

import pytest

from seedset.facts.records import Mention, Passage
from seedset.text.values import spot_values


@pytest.fixture(scope="session")
def marked():
    """Makes a one-sentence passage from text such as "[per Ada Roe] lost [per=Ada Roe: her] way in 1990"."""

    def passage(markup):
        text, mentions, entities = "", [], {}
        for plain, kind, referent, name in re.findall(r"([^\[]*)(?:\[(\w+)(?:=([^:]+):)? ([^\]]+)\])?", markup):
            text += plain
            if kind:
                entity = entities.setdefault(referent or name, len(entities))
                mentions.append(
                    Mention(len(text), len(text + name), kind, 0, entity, "pronoun" if referent else "name")
                )
                text += name
        mentions += [Mention(v.start, v.end, v.type, 0, 100 + v.start, "value") for v in spot_values(text)]
        return Passage("doc", 0, text, ((0, len(text)),), tuple(sorted(mentions, key=lambda mention: mention.start)))

    return passage


@pytest.fixture(scope="session")
def facts_of(marked):
    """What a validator stands behind in some marked sentences, as (subject, relation, object)."""

    def facts(validator, *markups):
        passages = [marked(markup) for markup in markups]
        return {
            (passage.name(claim.subject), claim.relation, passage.name(claim.object))
            for passage, claims in zip(passages, validator.validate(passages), strict=True)
            for claim in claims
            if claim.confidence >= validator.threshold
        }

    return facts
