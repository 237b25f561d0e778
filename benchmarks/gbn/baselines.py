"""Compact re-implementations of the paper's four pipelined baselines, from their papers' descriptions.

Each is a function from the lists so far to a [list, entity] score, which `bootstrap` calls once an iteration.
Those that use word vectors get the same name vectors as GBN.
"""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from torch.nn import functional as F

from benchmarks.gbn.cases import STEP, STEPS, Lists

Scorer = Callable[[np.ndarray], np.ndarray]
Baseline = Callable[[sparse.csr_array, np.ndarray, np.ndarray], Scorer]  # From the links, names and seeds.


def bootstrap(baseline: Baseline, links: sparse.csr_array, names: np.ndarray, seeds: Lists) -> Lists:
    """Each entity goes to its best list, and each list takes its best ten. A score of 0 means no candidate."""
    members = np.zeros((len(seeds), links.shape[0]), np.float32)
    for number, rows in enumerate(seeds):
        members[number, rows] = 1
    score = baseline(sparse.csr_array(links > 0, dtype=np.float32), names, members.copy())
    found: Lists = [[] for _ in seeds]
    for _ in range(STEPS):
        scores = score(members) * ~members.any(0)
        scores *= np.arange(len(seeds))[:, None] == scores.argmax(0)
        for number, row in enumerate(scores):
            best = [entity for entity in _top(row, STEP).tolist() if row[entity] > 0]
            members[number, best] = 1
            found[number] += best
    return found


def _top(scores: np.ndarray, count: int) -> np.ndarray:
    best = np.argpartition(-scores, count)[:count]
    return best[np.argsort(-scores[best], kind="stable")]


def _classify(features: np.ndarray, members: np.ndarray) -> np.ndarray:
    """[list, entity]: the chances that a logistic regression over the members gives."""
    lists, rows = members.nonzero()
    return LogisticRegression(C=10, max_iter=300).fit(features[rows], lists).predict_proba(features).T


def _promote(pools: np.ndarray, scores: np.ndarray, links: sparse.csr_array, members: np.ndarray) -> None:
    """Add to each list's pool its best ten new patterns, of those that match an entity that is in no list yet."""
    unspent = ~members.any(0) @ links > 0
    for pool, row in zip(pools, scores * (pools == 0) * unspent, strict=True):
        best = _top(row, STEP)
        pool[best[row[best] > 0]] = 1


def label_propagation(links: sparse.csr_array, names: np.ndarray, seeds: np.ndarray) -> Scorer:
    """Zhu and Ghahramani (2002), along entity-pattern-entity walks, with the members' labels clamped."""
    to_patterns, to_entities = normalize(links.T, "l1"), normalize(links, "l1")

    def score(members: np.ndarray) -> np.ndarray:
        labels, known = members.T, members.any(0)[:, None]
        for _ in range(10):
            labels = np.where(known, members.T, to_entities @ (to_patterns @ labels))
        return labels.T

    return score


def gupta(links: sparse.csr_array, names: np.ndarray, seeds: np.ndarray) -> Scorer:
    """Gupta and Manning (2014): a pattern's unlabelled entities count against it as far as a classifier doubts them."""
    pools = np.zeros((len(seeds), links.shape[1]), np.float32)

    def score(members: np.ndarray) -> np.ndarray:
        chances = np.where(members.any(0), members, _classify(names, members))
        right, wrong = members @ links, (1 - chances) @ links
        _promote(pools, right / (wrong + 1) * np.log1p(right), links, members)
        return chances * (pools @ links.T > 0)

    return score


def emboot(links: sparse.csr_array, names: np.ndarray, seeds: np.ndarray) -> Scorer:
    """Zupon et al. (2019): skip-gram embeddings of entities and patterns, drawn together within a list and apart
    between lists, and a classifier over an entity's likeness to each list's entities and patterns."""
    random = torch.Generator().manual_seed(0)
    entities, patterns = (torch.randn(size, 15, generator=random).mul_(0.1).requires_grad_() for size in links.shape)
    optimizer = torch.optim.Adam([entities, patterns], 0.05, fused=True)
    ends = torch.from_numpy(np.stack(links.nonzero())).long()
    pools = np.zeros((len(seeds), links.shape[1]), np.float32)

    def score(members: np.ndarray) -> np.ndarray:
        epochs = 10 if pools.any() else 100
        right = members @ links
        pmi = np.log(np.maximum(right, 1e-9) * links.nnz / (right.sum(1, keepdims=True) * links.sum(0)))
        _promote(pools, np.maximum(pmi, 0) * np.log1p(right), links, members)
        of_entities, of_patterns = (torch.from_numpy(normalize(mask, "l1")) for mask in (members, pools))
        for _ in range(epochs):
            entity, pattern = ends[:, torch.randint(links.nnz, (8192,), generator=random)]
            noise = patterns[torch.randint(len(patterns), (len(entity),), generator=random)]
            true, false = ((entities[entity] * other).sum(1) for other in (patterns[pattern], noise))
            centres = of_entities @ entities + of_patterns @ patterns
            signs = 2 * torch.eye(len(centres)) - 1
            loss = (
                -(F.logsigmoid(true) + F.logsigmoid(-false)).mean() - F.logsigmoid(signs * (centres @ centres.T)).mean()
            )
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        with torch.no_grad():
            learned = F.normalize(entities) @ F.normalize(torch.cat([of_entities @ entities, of_patterns @ patterns])).T
        matches = pools @ links.T
        features = np.hstack([learned.numpy(), names @ normalize(members @ names).T, np.log1p(matches).T])
        return _classify(features, members) * (matches > 0)

    return score


def ltb(links: sparse.csr_array, names: np.ndarray, seeds: np.ndarray) -> Scorer:
    """Yan et al. (2019): Monte Carlo tree search chooses each iteration's patterns, looking three iterations ahead,
    rewarded by the likeness of what they would add to the seeds."""
    by_pattern, sizes = links.T.tocsr(), np.maximum(links.sum(0), 1)
    likeness = (1 + normalize(seeds @ names) @ names.T) / 2
    pools = np.zeros((len(seeds), links.shape[1]), np.float32)

    def expansion(pattern: int, known: set[int], like: np.ndarray) -> list[int]:
        matched = by_pattern.indices[by_pattern.indptr[pattern] : by_pattern.indptr[pattern + 1]]
        return [entity for entity in matched[np.argsort(-like[matched])].tolist() if entity not in known][:STEP]

    def actions(right: np.ndarray, allowed: np.ndarray) -> list[int]:
        """The patterns with the best RlogF that still have something to add."""
        seen = np.flatnonzero((right > 0) & (right < sizes) & allowed)
        return seen[np.argsort(-right[seen] / sizes[seen] * np.log1p(right[seen]), kind="stable")[:20]].tolist()

    def search(members: np.ndarray, like: np.ndarray, known: set[int], allowed: np.ndarray) -> np.ndarray:
        """[pattern]: the mean reward of starting with it."""
        visits, rewards, children = defaultdict(int), defaultdict(float), {}
        start = members @ links
        for _ in range(60):
            path, added = (), []
            while len(path) < 3:
                if path not in children:
                    children[path] = [(*path, pattern) for pattern in actions(start + links[added].sum(0), allowed)]
                if not children[path]:
                    break
                urge = np.sqrt(visits[path] + 1)
                path = max(children[path], key=lambda p: (rewards[p] + 0.3 * urge) / (visits[p] + 1e-6))
                added += expansion(path[-1], known.union(added), like)
            for depth in range(len(path) + 1):
                visits[path[:depth]] += 1
                rewards[path[:depth]] += like[added].mean() if added else 0
        values = np.zeros(len(sizes))
        for path in children[()]:
            values[path] = rewards[path] / visits[path]
        return values

    def score(members: np.ndarray) -> np.ndarray:
        known, unspent = set(np.flatnonzero(members.any(0)).tolist()), ~members.any(0) @ links > 0
        lists = zip(members, likeness, pools, strict=True)
        values = [search(row, like, known, unspent & (pool == 0)) for row, like, pool in lists]
        _promote(pools, np.stack(values), links, members)
        precision = pools * (members @ links) / sizes
        return likeness * np.log1p(precision @ links.T)

    return score


BASELINES: dict[str, Baseline] = {"LP": label_propagation, "Gupta": gupta, "Emboot": emboot, "LTB": ltb}
