from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse

from grouper import GrouperError, Network, partition_network, phase_groups
from grouper.solvers.phase.hermitian import hermitian
from grouper.solvers.phase.merging import merge_tree


def slides(A, R, regularization=0):
    """U, V and the diagonal of D, as the slides write them."""
    delta = regularization * (A + R).sum() / len(A)
    pulled, pushed = (A + A.T).sum(axis=1) / 2, (R + R.T).sum(axis=1) / 2
    U = (A + A.T) / 2 - (R + R.T) / 2 + np.diag(pushed + delta)
    return U, (A - A.T) / 2 + (R - R.T) / 2, pulled + pushed + 2 * delta


def criterion(U, V, D, labels):
    X = [labels == label for label in np.unique(labels)]
    flow = sum(2 * (x @ V @ y) / np.sqrt((x @ D) * (y @ D)) for s, x in enumerate(X) for y in X[s + 1 :])
    return sum(x @ U @ x / (x @ D) for x in X) + flow


def digraphs(seed, n):
    A, R = np.random.default_rng(seed).random((2, n, n)) ** 4
    return A, R * (seed % 2)


def planted(rng, sizes, inside=0.3, across=0.01):
    truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    A = rng.random((len(truth),) * 2) < np.where(truth[:, None] == truth, inside, across)
    return (A | A.T) * 1.0, truth


def same_groups(a, b):
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


@pytest.mark.parametrize(("a", "r", "value", "lead"), [(1, 0, 2**0.5, 45), (0, 1, 1 + 2**0.5, 135), (1, 1, 1.5, 90)])
def test_one_edge_has_the_eigenvalue_and_lead_worked_out_by_hand(a, r, value, lead):
    edge = np.array([[0, 1], [0, 0]])
    found = phase_groups(a * edge, r * edge, regularization=0)
    assert found.labels.tolist() == [1, 2]
    assert found.eigenvalue == pytest.approx(value)
    assert np.angle(found.embedding[0] / found.embedding[1], deg=True) == pytest.approx(lead)


@pytest.mark.parametrize(("n", "k", "share"), [(8, 2, 0.97), (6, 3, 0.7)])
def test_small_graphs_reach_the_optimum_of_brute_force(n, k, share):
    every = [labels for labels in np.array(list(product(range(k), repeat=n))) if len(set(labels)) == k]
    reached = []
    for seed in range(30):
        A, R = digraphs(seed, n)
        best = max(criterion(*slides(A, R), labels) for labels in every)
        reached.append(phase_groups(A, R, n_groups=k, regularization=0).criterion > best - 1e-9)
    assert np.mean(reached) >= share


@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([0, 0.2]))
def test_the_stored_criterion_is_the_formula_and_no_single_move_raises_it(seed, k, regularization):
    A, R = digraphs(seed, 9)
    found, problem = phase_groups(A, R, n_groups=k, regularization=regularization), slides(A, R, regularization)
    assert sorted(set(found.labels)) == list(range(1, k + 1))
    assert found.criterion == pytest.approx(criterion(*problem, found.labels))
    for node, label in product(range(9), range(1, k + 1)):
        moved = np.where(np.arange(9) == node, label, found.labels)
        assert len(set(moved)) < k or criterion(*problem, moved) < found.criterion + 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_the_embedding_is_the_leading_generalised_eigenvector(seed):
    A, R = digraphs(seed, 30)
    found, (U, V, D) = phase_groups(A, R, n_groups=2, regularization=0.1), slides(A, R, 0.1)
    assert found.eigenvalue == pytest.approx(linalg.eigvalsh(U + 1j * V, np.diag(D))[-1])
    assert np.allclose((U + 1j * V) @ found.embedding, found.eigenvalue * D * found.embedding)


def test_each_merge_is_the_best_that_a_slow_search_finds(rng):
    A = rng.random((12, 12))
    problem, tree = slides(A + A.T, 0 * A), merge_tree(hermitian(A + A.T, None, 0))
    for k in range(12, 1, -1):
        labels = tree.cut(k)
        best = max(criterion(*problem, np.where(labels == a, b, labels)) for a, b in permutations(range(k), 2))
        assert criterion(*problem, tree.cut(k - 1)) == pytest.approx(best) == tree.association[k - 1]


@pytest.mark.parametrize("sizes", [(30, 50), (40, 40, 60, 90), (300, 400, 200)])
def test_planted_groups_are_counted_and_found_the_same_each_time(rng, sizes):
    A, truth = planted(rng, sizes)
    found = phase_groups(sparse.csr_array(A))
    assert same_groups(found.labels, truth)
    assert np.array_equal(found.embedding, phase_groups(A).embedding)
    assert set(found.status) == {"unordered"}


@pytest.mark.parametrize("repelled", [False, True])
def test_a_planted_chain_comes_out_front_to_back(rng, repelled):
    A, truth = planted(rng, (90, 40, 120, 60, 50), across=0)
    leads = 0.02 * (truth[:, None] + 1 == truth)
    found = phase_groups(A, leads, n_groups=5) if repelled else phase_groups(A + leads, n_groups=5)
    assert np.array_equal(found.labels, truth + 1)
    assert set(found.status) == {"ordered"}


def test_a_large_grid_is_cut_along_its_weak_seam():
    index = np.arange(150 * 120).reshape(150, 120)
    a, b = np.r_[index[:, :-1].ravel(), index[:-1].ravel()], np.r_[index[:, 1:].ravel(), index[1:].ravel()]
    inside = np.hypot(*(np.indices(index.shape).reshape(2, -1) - 60)) < 35
    A = sparse.csr_array((np.where(inside[a] == inside[b], 1, 0.01), (a, b)), shape=(index.size,) * 2)
    found = phase_groups(A + A.T)
    assert np.array_equal(found.labels, 2 - inside)
    assert np.angle(found.embedding[inside]).mean() > np.angle(found.embedding[~inside]).mean() + 1


def test_common_enemies_unite_without_any_attraction(rng):
    side = rng.random(900) < 0.4
    R = (side[:, None] != side) * (rng.random((900, 900)) < 0.03) * 1.0
    assert np.array_equal(phase_groups(-R - R.T).labels, 2 - side)


def test_a_twig_is_not_a_group_by_default(rng):
    A, truth = planted(rng, (150, 150), inside=0.1, across=0.02)
    A = linalg.block_diag(A, 1 - np.eye(5))
    A[0, -1] = A[-1, 0] = 1
    assert same_groups(phase_groups(A, n_groups=2).labels[:300], truth)


@pytest.mark.parametrize("k", [None, 3])
def test_components_are_groups_and_isolated_nodes_go_last(k):
    found = phase_groups(linalg.block_diag([[0]], np.ones((4, 4)), np.ones((3, 3)), [[0]]), n_groups=k)
    assert found.labels.tolist() == [3, 2, 2, 2, 2, 1, 1, 1, 3]
    assert found.weights[0] == 0


@given(st.integers(0, 7), st.data())
def test_any_small_matrix_gives_the_groups_asked_for(n, data):
    entries = st.lists(st.sampled_from([0, 0, 0, 1, -1, 1e-9, 1e9]), min_size=n * n, max_size=n * n)
    k = data.draw(st.none() | st.integers(1, n)) if n else None
    regularization = data.draw(st.sampled_from([None, 0, 0.5]))
    found = phase_groups(np.reshape(data.draw(entries), (n, n)), n_groups=k, regularization=regularization)
    assert sorted(set(found.labels)) == list(range(1, (k or len(found)) + 1))
    assert np.isfinite([found.criterion, found.eigenvalue, *found.embedding, *found.scores]).all()


def test_thousands_of_components_are_never_cut():
    A = sparse.block_diag([sparse.coo_array(np.ones((2, 2)))] * 2000)
    assert len(phase_groups(A)) == 2000
    assert phase_groups(A, n_groups=3).criterion == pytest.approx(3)


@pytest.mark.parametrize("failure", ["raises", "is wrong"])
def test_a_failed_eigensolver_is_an_error(monkeypatch, failure):
    def eigh(matrix, **_):
        if failure == "raises":
            raise linalg.LinAlgError
        return np.ones(len(matrix)), np.eye(len(matrix))

    monkeypatch.setattr(linalg, "eigh", eigh)
    with pytest.raises(GrouperError, match="did not converge"):
        phase_groups(*digraphs(1, 9))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"R": np.ones((2, 2))}, "repulsion has 2 nodes"),
        ({"R": -np.ones((3, 3))}, "negative"),
        ({"R": sparse.csr_array(([np.nan], ([0], [2])), shape=(3, 3))}, "NaN at row 1, column 3"),
        ({"n_groups": 4}, "from 1 to 3"),
        ({"regularization": np.nan}, "regularization"),
    ],
)
def test_bad_arguments_name_their_cause(options, cause):
    with pytest.raises(GrouperError, match=cause):
        phase_groups(np.ones((3, 3)), **options)


def test_two_networks_are_matched_by_name():
    friends = Network(np.kron(np.eye(2), np.ones((2, 2))), ["a", "b", "c", "d"])
    enemies = Network(np.array([[0, 1, 1], [1, 0, 0], [1, 0, 0]]), ["d", "x", "a"])
    found = partition_network(friends, enemies, n_groups=2)
    assert found.names.tolist() == ["a", "b", "c", "d", "x"]
    assert same_groups(found.labels, [0, 0, 1, 1, 0])
