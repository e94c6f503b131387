import math
from itertools import combinations, product

import numpy as np
import pytest
from planted_networks import blocks, symmetric
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

from grouper.solvers.communities.description import naming_cost, saving
from grouper.solvers.communities.evidence import group_evidence
from grouper.solvers.communities.search import shortest_description
from grouper.solvers.communities.ties import make_ties, membership


def ties_of(matrix):
    return make_ties(sparse.csr_array(matrix))


def test_the_naming_cost_counts_the_sizes_and_the_labellings():
    labellings = [labels for labels in product(range(3), repeat=6) if np.bincount(labels).tolist() == [1, 2, 3]]
    ways_to_size = sum(sum(sizes) == 6 for sizes in product(range(1, 5), repeat=3))
    assert naming_cost(np.array([1.0, 2, 3])) == pytest.approx(math.log(ways_to_size * len(labellings)))


def test_contracting_sums_the_ties_of_both_signs(rng):
    matrix, labels = symmetric(rng.integers(-2, 3, (12, 12))), np.arange(12) % 4
    groups, marks = ties_of(matrix).contract(labels), np.eye(4)[labels]
    assert np.allclose(groups.friendly.weights.toarray(), marks.T @ matrix.clip(min=0) @ marks)
    assert np.allclose(groups.hostile.weights.toarray(), marks.T @ (-matrix).clip(min=0) @ marks)


@pytest.mark.parametrize("seed", range(3))
def test_no_split_in_two_saves_more_than_the_search_finds(seed):
    ties = ties_of(blocks(np.random.default_rng(seed), np.arange(10) // 5 + 1, 0.9, 0.1))
    splits = (np.array([0, *rest]) for rest in product(range(2), repeat=9) if any(rest))
    assert shortest_description(ties).saved >= max(saving(ties.contract(split)) for split in splits) - 1e-9


def test_the_best_of_all_sets_in_a_random_network_seldom_has_evidence(rng):
    sets = sparse.csr_array(np.eye(16)[list(combinations(range(16), 5))].sum(axis=1))
    best = [group_evidence(ties_of(symmetric(rng.random((16, 16)) < 0.3)), sets).max() for _ in range(40)]
    assert np.mean(np.array(best) > math.log(10)) <= 0.1


def test_a_tighter_group_has_more_evidence(rng):
    truth = np.repeat([1, 0], [20, 80])
    evidence = [group_evidence(ties_of(blocks(rng, truth, p, 0.1)), membership(truth))[1] for p in (0.1, 0.6, 0.9)]
    assert evidence[0] < 0 < evidence[1] < evidence[2]


def test_a_few_broad_groups_are_found_in_a_large_sparse_network(rng, monkeypatch):
    monkeypatch.setattr("grouper.solvers.communities.search.EFFORT", 1)
    n = 12_000
    one = rng.integers(n, size=6 * n)
    other = np.where(rng.random(len(one)) < 0.5, one + 6 * rng.integers(n, size=len(one)), rng.permutation(one)) % n
    links = sparse.csr_array((np.ones(len(one)), (one, other)), (n, n))
    found = shortest_description(ties_of(sparse.triu(links + links.T, 1) + sparse.tril(links + links.T, -1)))
    assert adjusted_rand_score(np.arange(n) % 6, found.labels) > 0.8
