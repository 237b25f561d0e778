"""Augmented links (section 2), which let a long-tail entity see the patterns of the entities around it."""

import numpy as np
from scipy import sparse


def augment(
    links: sparse.csr_array, *, paths: int = 2, hops: int = 2, degree: int = 8, fan: int = 16
) -> sparse.csr_array:
    """[entity, pattern]: the new links. `paths` and `hops` are the paper's M and K.

    A hop goes from an entity to one that shares a pattern with it, and the last hop goes to a pattern. So by default
    an entity gains a pattern that two of its neighbours have. Two bounds keep the work linear in the graph: each hop
    follows a node's `fan` strongest links, and an entity gains patterns only until it has `degree`.
    """
    direct = sparse.csr_array(links > 0, dtype=np.float32)
    degrees = np.diff(direct.indptr)
    rarity = 1 / np.log2(1 + np.maximum(direct.sum(0), 1))
    weighted = sparse.csr_array(direct * rarity)
    shared = _strongest(weighted, fan) @ (_strongest(sparse.csr_array(direct.T * degrees), fan) > 0)  # [entity, entity]
    itself = sparse.eye_array(len(degrees), format="csr")
    step = _strongest(_without(shared, itself), fan)

    long_tail = sparse.diags_array((degrees < degree).astype(np.float32), format="csr")
    reached = long_tail @ step * (hops > 1)
    for _ in range(hops - 2):
        reached = _strongest(_without(reached + reached @ step, itself), fan)
    counts = _without(sparse.csr_array(reached > 0, dtype=np.float32) @ (_strongest(weighted, 2 * fan) > 0), direct)
    counts.data[counts.data < paths] = 0
    counts.eliminate_zeros()
    return _strongest(sparse.csr_array(counts * rarity), degree - degrees) > 0


def _without(matrix: sparse.csr_array, unwanted: sparse.csr_array) -> sparse.csr_array:
    return matrix - matrix * unwanted


def _strongest(matrix: sparse.csr_array, count: int | np.ndarray) -> sparse.csr_array:
    """The `count` largest entries of each row; of equal ones, the first."""
    matrix = matrix.sorted_indices()
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    # Positive floats are in the order of their bits, so one sort of integers orders rows and values at once.
    order = np.argsort((rows << 32) - matrix.data.astype(np.float32).view(np.int32), kind="stable")
    ranks = np.arange(matrix.nnz) - matrix.indptr[rows]
    matrix.data[order[ranks >= np.broadcast_to(count, matrix.shape[0])[rows]]] = 0
    matrix.eliminate_zeros()
    return matrix
