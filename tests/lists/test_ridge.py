import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from seedset.lists.ridge import Kernel, Labels, best


def test_a_labelled_term_scores_what_a_fit_without_it_predicts():
    random = np.random.default_rng(0)
    views = {"dense": random.normal(size=(20, 5)), "sparse": sparse.random_array((20, 9), density=0.3, rng=0).tocsr()}
    kernel = Kernel(views, {"dense": 1, "sparse": 2})
    members, others = [np.array([0, 1, 2]), np.array([3, 4])], np.array([5, 6])
    scores = kernel.fit(Labels.of(members, others, 1), 0.5)
    without = kernel.fit(Labels.of([members[0][1:], members[1]], others, 1), 0.5)
    np.testing.assert_allclose(scores[0], without[0], atol=1e-4)


@given(st.lists(st.integers(0, 5)), st.integers(0, 12))
def test_best_is_a_stable_sort_cut_short(scores, size):
    assert best(np.array(scores), size).tolist() == sorted(range(len(scores)), key=lambda at: -scores[at])[:size]
