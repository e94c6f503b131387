"""What both methods make of a user's matrix when nothing is chosen."""

import tracemalloc

import numpy as np
import pytest
from planted_networks import blocks, same_groups, symmetric
from scipy import sparse
from scipy.stats import kendalltau

import grouper
from grouper import Network, certify, group_network, partition_network
from grouper.render.wording import summary

both = pytest.mark.parametrize("method", [group_network, partition_network])
RANDOM = {
    "undirected": lambda rng: symmetric(rng.random((90, 90)) < 0.08),
    "directed": lambda rng: 1.0 * (rng.random((90, 90)) < 0.08),
    "listed once": lambda rng: np.triu(rng.random((90, 90)) < 0.08, 1) * 1.0,
    "signed": lambda rng: symmetric(rng.choice([-1, 0, 1], (90, 90), p=[0.1, 0.8, 0.1])),
    "hubs": lambda rng: symmetric(rng.random((90, 90)) < np.outer(*[np.arange(1, 91) ** -0.5] * 2) * 3),
    "long tail": lambda rng: symmetric((rng.random((90, 90)) < 0.1) * rng.lognormal(0, 2, (90, 90))),
    "correlations": lambda rng: np.corrcoef(rng.normal(size=(60, 40))),
    "counts": lambda rng: symmetric(rng.poisson(3, (80, 80))),
    "no links": lambda rng: np.eye(5),
}


@pytest.mark.parametrize("kind", RANDOM)
def test_a_random_matrix_has_no_structure(kind, rng):
    matrix = RANDOM[kind](rng)
    tight, split = group_network(matrix), partition_network(matrix)
    assert (len(tight), len(split)) == (0, 1)
    assert "no structure" in summary(tight) and "no structure" in summary(split)


def test_the_papers_game_certifies_groups_in_noise_but_does_not_call_them_real(rng):
    found = group_network(symmetric(rng.random((60, 60))), alpha=0)
    assert (found.status == "ess").sum() > 5
    assert "(0 beyond chance)" in summary(found)


@both
def test_the_count_has_no_cap(method, rng):
    truth = np.arange(840) // 12 + 1
    assert same_groups(method(blocks(rng, truth, 0.9, 0.002)).labels, truth)


@pytest.mark.parametrize("friendship", [1, 0])
def test_two_signed_camps_are_two_even_without_friends(friendship, rng):
    camp = rng.integers(2, size=120)
    signs = np.where(camp[:, None] == camp, friendship, -1) * np.where(rng.random((120, 120)) < 0.05, -1, 1)
    assert same_groups(partition_network(symmetric(signs * (rng.random((120, 120)) < 0.2))).labels, camp)


def test_clutter_stays_ground_and_each_core_is_an_equilibrium_of_the_users_matrix(rng):
    truth = np.r_[np.arange(45) // 15 + 1, np.zeros(150, int)]
    matrix = blocks(rng, truth, 0.8, 0.03)
    found = group_network(matrix)
    assert same_groups(found.labels, truth) and not found.labels[45:].any()
    for label in 1, 2, 3:
        core = (found.labels == label) & (found.weights > 0)
        gone = np.union1d(found.set_aside, np.flatnonzero((found.labels < label) & (found.weights > 0)))
        certificate = certify(matrix, core, alpha=found.alpha, without=gone)
        assert certificate.status == found.status[label - 1]
        assert np.allclose(certificate.weights, found.weights[core])


def test_sparse_clutter_is_not_shared_out_among_the_groups(rng):
    truth = np.r_[np.arange(40) // 10 + 1, np.zeros(300, int)]
    assert same_groups(group_network(blocks(rng, truth, 0.9, 0.015)).labels, truth)


def test_some_of_the_groups_can_be_asked_for(rng):
    truth = np.r_[np.arange(45) // 15 + 1, np.zeros(60, int)]
    matrix = blocks(rng, truth, 0.9, 0.03)
    assert np.flatnonzero(group_network(matrix, containing=20).labels).tolist() == list(range(15, 30))
    assert np.bincount(group_network(matrix, n_groups=2).labels).tolist() == [75, 15, 15]
    assert group_network(matrix, assign=True).labels[matrix.any(axis=0)].all()


@both
def test_neither_the_order_of_the_nodes_nor_the_unit_matters(method, rng):
    """The groups are faint, so that a search in another order would end elsewhere."""
    matrix = blocks(rng, np.arange(150) // 25 + 1, 0.27, 0.035)
    order = rng.permutation(150)
    labels = method(matrix).labels
    assert labels.max() > 2
    assert np.array_equal(method(sparse.csr_array(37.5 * matrix[order][:, order])).labels, labels[order])


@both
def test_correlations_work_as_they_come(method, rng):
    sector = np.arange(60) // 15
    series = rng.normal(size=(4, 200))[sector] + rng.normal(size=(60, 200))
    for market in 0, rng.normal(size=200):
        assert same_groups(method(np.corrcoef(series + market)).labels, sector)


def test_the_layers_of_a_flow_come_in_their_order(rng):
    layer = np.arange(120) // 40 + 1
    assert np.array_equal(partition_network(rng.random((120, 120)) < 0.3 * (layer[:, None] + 1 == layer)).labels, layer)


@pytest.mark.parametrize("n_groups", [None, 2])
def test_ranks_agree_with_least_squares(n_groups, rng):
    n = 400
    strength, (one, other) = rng.normal(size=n), rng.integers(n, size=(2, 10 * n))
    wins = rng.random(10 * n) < 1 / (1 + np.exp(strength[other] - strength[one]))
    beats = np.zeros((n, n))
    np.add.at(beats, (np.where(wins, one, other), np.where(wins, other, one)), 1)
    games = beats + beats.T
    springs = np.linalg.lstsq(np.diag(games.sum(axis=1)) - games, (beats - beats.T).sum(axis=1))[0]
    assert kendalltau(-partition_network(beats, n_groups=n_groups).ranks, springs).statistic > 0.95


@pytest.mark.parametrize("n", [3, 1500])
def test_transposing_leaves_the_callers_matrix_alone(n, rng):
    matrix = rng.random((n, n))
    given = matrix.copy()
    turned = grouper.reinterpret(Network(given), transpose=True)
    assert np.array_equal(turned.matrix, matrix.T) and np.array_equal(given, matrix)
    assert turned.sources == "rows"


@pytest.mark.parametrize("order", "CF")
def test_a_dense_file_of_any_type_takes_the_memory_of_one_matrix(order, tmp_path, rng, monkeypatch):
    monkeypatch.setattr("grouper.model.networks.BAND_ENTRIES", 10_000)
    matrix = np.asarray(rng.random((600, 600), np.float32), order=order)
    np.save(tmp_path / "dense.npy", matrix)
    grouper.read_matrix(tmp_path / "dense.npy")
    tracemalloc.start()
    network = grouper.read_matrix(tmp_path / "dense.npy")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(network.matrix, matrix) and network.matrix.flags.f_contiguous
    assert peak < 1.1 * network.matrix.nbytes
