import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from seedset.lists.gbn.augment import augment


def random_links(seed, density):
    return np.random.default_rng(seed).random((14, 18)) < density


def augmented(links, **options):
    return augment(sparse.csr_array(links, dtype=np.float32), **options).toarray()


@given(st.integers(0, 999), st.floats(0.02, 0.4), st.integers(1, 3), st.integers(1, 4))
def test_without_bounds_a_link_needs_m_entities_within_k_hops(seed, density, paths, hops):
    links = random_links(seed, density)
    near = np.linalg.matrix_power((links @ links.T) | np.eye(len(links), dtype=bool), hops - 1)
    expected = (near.astype(int) @ links >= paths) & ~links
    assert (augmented(links, paths=paths, hops=hops, degree=99, fan=99) == expected).all()


@given(st.integers(0, 999), st.floats(0.02, 0.5), st.integers(1, 8), st.integers(1, 6))
def test_bounds_only_drop_links_and_stop_at_the_degree(seed, density, degree, fan):
    links = random_links(seed, density)
    added = augmented(links, degree=degree, fan=fan)
    assert not (added & ~augmented(links, degree=99, fan=99)).any()
    assert (added.sum(1) <= np.maximum(degree - links.sum(1), 0)).all()


def test_the_best_supported_pattern_is_added_first():
    links = np.array([[1, 0, 0], [1, 1, 1], [1, 1, 1], *[[1, 0, 1]] * 3], bool)
    assert augmented(links, degree=2)[0].tolist() == [False, False, True]


def test_a_pattern_that_every_entity_has_does_not_square_the_work():
    count = 30_000
    rows = np.r_[np.arange(count), 0, 1]
    links = sparse.csr_array((np.ones(count + 2, np.float32), (rows, np.r_[np.zeros(count, int), 1, 1])))
    assert augment(links).nnz == count - 2
