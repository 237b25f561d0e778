import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional as F

from seedset.lists.gbn.decoder import Examples, GBDecoder
from seedset.lists.gbn.grow import ranked


def plain_decoder(decoder, embeddings, seeds, steps):
    """Equations 3 to 5, a list and an entity at a time."""
    states, last = [torch.zeros(embeddings.shape[1]) for _ in seeds], list(seeds)
    found = [[] for _ in seeds]
    for _ in range(steps):
        for number, members in enumerate(embeddings[rows] for rows in last):
            scores = members @ states[number] / embeddings.shape[1] ** 0.5 * decoder.attention
            states[number] = decoder.gru(scores.softmax(0) @ members, states[number])
        cosines = torch.stack([F.cosine_similarity(embeddings, state[None]) for state in states])
        free = set(range(len(embeddings))).difference(*seeds, *found)
        for number, row in enumerate(cosines):
            last[number] = sorted((at for at in free if cosines[:, at].argmax() == number), key=lambda at: -row[at])[
                :10
            ]
            found[number] += last[number]
    return found


@pytest.mark.parametrize("attention", [True, False])
def test_it_follows_the_equations(attention):
    torch.manual_seed(0)
    decoder, embeddings = GBDecoder(6, attention=attention).eval(), torch.randn(120, 6) * 2
    decoder.gru.reset_parameters()
    seeds = [[0, 1, 2], [3], [4, 5]]
    with torch.no_grad():
        found = ranked(decoder(embeddings, Examples.of(seeds, [[], [], []], 120), 5))
        assert [[row for row, _ in rows] for rows in found] == plain_decoder(decoder, embeddings, seeds, 5)


@given(st.integers(0, 99), st.integers(4, 60), st.booleans())
def test_no_seed_negative_or_repeat_is_found_and_scores_fall(seed, count, training):
    torch.manual_seed(seed)
    examples = Examples.of([[0], [1]], [[2], [3]], count)
    first, second = ranked(GBDecoder(4).train(training)(torch.randn(count, 4), examples, 7))
    rows = [row for row, _ in first + second]
    assert len(set(rows)) == len(rows)
    assert sorted(rows) == list(range(2, count))
    assert 2 in dict(second)
    assert 3 in dict(first)
    for scores in (list(dict(found).values()) for found in (first, second)):
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
