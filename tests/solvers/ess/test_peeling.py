import numpy as np
import pytest
from reference import all_ess, assert_valid_peeling
from scipy import sparse

from grouper import GrouperError, ess_groups


@pytest.mark.parametrize("symmetric", [True, False])
def test_a_certified_first_group_is_among_those_that_brute_force_finds(rng, symmetric):
    certified = 0
    for _ in range(100):
        A = rng.random((6, 6)) * (1 - np.eye(6))
        A = A + A.T if symmetric else A
        found = ess_groups(A)
        assert_valid_peeling(A, found)
        assert (list(np.flatnonzero(found.labels == 1)) in all_ess(A)) == (found.status[0] == "ess")
        certified += found.status[0] == "ess"
    assert certified >= (100 if symmetric else 60)


@pytest.mark.parametrize("density", [0.05, 1.0])
def test_larger_asymmetric_games(rng, density):
    A = rng.random((150, 150)) * (rng.random((150, 150)) < density) * (1 - np.eye(150))
    found = ess_groups(A)
    assert len(found) > 0
    assert_valid_peeling(A, found)
    np.testing.assert_array_equal(ess_groups(sparse.coo_array(A)).labels, found.labels)


@pytest.mark.parametrize("n", [4, 5, 12])
def test_a_cycle_is_an_equilibrium_but_not_stable(n):
    found = ess_groups(np.roll(np.eye(n), 1, axis=0))
    assert list(found.status) == ["nash"]
    np.testing.assert_allclose(found.weights, 1 / n)


def test_two_cliques_joined_by_an_edge_are_two_groups():
    A = np.kron(np.eye(2), np.ones((4, 4))) - np.eye(8)
    A[3, 4] = A[4, 3] = 0.9
    assert sorted(ess_groups(A).labels.reshape(2, 4).tolist()) == [[1] * 4, [2] * 4]


def test_a_node_of_mass_m_plays_as_m_copies(rng):
    A = np.kron(np.eye(2), np.ones((3, 3))) * rng.uniform(0.8, 1, (6, 6))
    mass = np.array([3, 1, 4, 2, 2, 1])
    copy_of = np.repeat(np.arange(6), mass)
    lumped, spelled = ess_groups(A, alpha=3, mass=mass), ess_groups(A[np.ix_(copy_of, copy_of)], alpha=3)
    assert len(lumped) == 2
    np.testing.assert_array_equal(spelled.labels, lumped.labels[copy_of])
    np.testing.assert_allclose(np.bincount(copy_of, spelled.weights), lumped.weights)


def test_peeling_stops_at_the_limit_or_where_nothing_pays():
    A = sparse.block_diag([sparse.coo_array(np.ones((size, size))) for size in (3, 9, 6)])
    assert ess_groups(A, alpha=4).labels.tolist() == [0] * 3 + [1] * 9 + [2] * 6
    assert ess_groups(A, alpha=4, n_groups=1).labels.tolist() == [0] * 3 + [1] * 9 + [0] * 6


def test_a_sink_is_a_group_only_if_it_stands_in_the_way_of_one():
    A = np.zeros((5, 5))
    A[0, 1] = A[1, 0] = A[2, 0] = A[2, 1] = A[4, 3] = 1
    assert ess_groups(A).labels.tolist() == [2, 2, 1, 0, 0]


def test_a_long_path_is_followed_to_the_pair_at_its_end():
    n = 20_000
    A = sparse.eye_array(n, k=-1) + sparse.coo_array(([1], ([n - 2], [n - 1])), shape=(n, n))
    assert np.flatnonzero(ess_groups(A).labels).tolist() == [n - 2, n - 1]


def test_a_cycle_too_long_to_solve_stays_ground_and_the_rest_is_found():
    n = 5_000
    A = sparse.block_diag([sparse.eye_array(n, k=-1) + sparse.eye_array(n, k=n - 1), (1 - np.eye(2)) / 2])
    assert np.flatnonzero(ess_groups(A).labels).tolist() == [n, n + 1]


@pytest.mark.parametrize("change", [lambda A: A * 1e-30, lambda A: A * 1e30, lambda A: A - 7, np.asfortranarray])
def test_units_offsets_and_memory_order_do_not_matter(rng, change):
    A = rng.random((30, 30)) * (1 - np.eye(30))
    changed = change(A)
    kept = changed.copy()
    np.testing.assert_array_equal(ess_groups(changed).labels, ess_groups(A).labels)
    np.testing.assert_array_equal(changed, kept)


@pytest.mark.parametrize(("A", "cause"), [(np.ones((2, 3)), "square"), ([[np.nan]], "NaN"), ([["a"]], "real numbers")])
def test_bad_matrices_are_refused(A, cause):
    with pytest.raises(GrouperError, match=cause):
        ess_groups(A)
