from itertools import product

import numpy as np
import pytest
from scipy import linalg, sparse

from grouper import GrouperError, baseline_groups, edgelet_affinity, figure_edgelets, score, synthesize
from grouper.solvers.baselines.closed_walks import saliency


def test_annealing_comes_near_the_least_energy(rng):
    every, reached = np.array(list(product((0, 1), repeat=12))), []
    for _ in range(40):
        c = np.triu(rng.random((12, 12)) ** 4, 1)
        c += c.T
        penalty, figure = 0.8 * c.mean(), baseline_groups(c, method="mean-field", threshold=0.8).labels
        energies = [penalty * p.sum(axis=1) ** 2 - (p @ c * p).sum(axis=1) for p in (figure[None], every)]
        reached.append(energies[0][0] / energies[1].min())
    assert np.mean(np.isclose(reached, 1)) > 0.8
    assert min(reached) > 0.9


def test_saliency_is_the_share_of_long_closed_walks(rng):
    P = rng.random((30, 30)) ** 6
    walks = np.linalg.matrix_power(P / abs(linalg.eigvals(P)).max(), 4000).diagonal()
    np.testing.assert_allclose(saliency(sparse.csr_array(P)), walks / walks.sum(), atol=1e-9)


def test_a_cycle_is_salient_and_its_tail_is_not():
    P = np.eye(8, k=-1)
    assert len(baseline_groups(P, method="closed-walk")) == 0
    P[0, 4] = 1
    assert baseline_groups(P, method="closed-walk").labels.tolist() == [1] * 5 + [0] * 3


@pytest.mark.parametrize(("method", "measure"), [("mean-field", "hh"), ("closed-walk", "wt")])
def test_a_baseline_finds_much_of_a_circle_and_claims_no_certificate(method, measure):
    rates = []
    for edgelets, truth in (synthesize("circle", rng=seed, clutter=100) for seed in range(6)):
        found = figure_edgelets(edgelet_affinity(edgelets, measure=measure, pairwise=True), method=method)
        assert set(found.status) == {"uncertified"}
        assert [contour.label for contour in found.contours] == np.unique(found.labels)[1:].tolist()
        rates.append(score(found, truth).figures)
    assert np.mean([rate["fpr"] + rate["fnr"] for rate in rates]) < 0.4
    with pytest.raises(GrouperError, match="--pairwise"):
        figure_edgelets(edgelet_affinity(edgelets), method=method)


@pytest.mark.parametrize("method", ["mean-field", "closed-walk"])
def test_matrices_without_support_or_with_negative_entries(method):
    assert [len(baseline_groups(A, method=method)) for A in (np.zeros((0, 0)), np.zeros((3, 3)), np.eye(3))] == [0] * 3
    with pytest.raises(GrouperError, match="negative"):
        baseline_groups(-np.ones((2, 2)), method=method)
