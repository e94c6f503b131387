import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from reference import assert_valid_peeling
from scipy import sparse

from grouper import GrouperError, ess_groups

each_dynamics = pytest.mark.parametrize("dynamics", ["active-set", "replicator", "infection-immunization"])
games = st.integers(1, 8).flatmap(lambda n: arrays(float, (n, n), elements=st.integers(-2, 3), fill=st.nothing()))


def ring(n, *steps):
    return sum(np.roll(np.eye(n), step, axis=0) for step in steps)


AWKWARD = {
    "cycle": ring(7, 1),
    "rock, paper, scissors": ring(3, 1) - ring(3, -1),
    "losing rock, paper, scissors": ring(3, 1) - 2 * ring(3, -1),
    "regular": ring(12, 1, -1, 2, -2),
    "bipartite": np.kron(1 - np.eye(2), np.ones((4, 4))),
    "duplicate rows": np.kron(np.array([[0, 2, 1], [2, 0, 1], [1, 1, 0]]), np.ones((2, 2))),
    "disconnected": np.kron(np.eye(3), 1 - np.eye(4)),
    "all equal": np.ones((5, 5)),
    "one node": np.ones((1, 1)),
    "a pair above a sink": np.array([[0, 1, 0], [1, 0, 0], [1, 1, 0]]),
}


@each_dynamics
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_games_give_the_same_equilibria_every_time(name, dynamics):
    A = AWKWARD[name]
    found, again = ess_groups(A, dynamics=dynamics), ess_groups(A, dynamics=dynamics)
    assert len(found) > 0
    assert_valid_peeling(A, found)
    np.testing.assert_array_equal(found.labels, again.labels)
    np.testing.assert_array_equal(found.weights, again.weights)


@each_dynamics
@pytest.mark.parametrize("A", [np.zeros((0, 0)), np.zeros((1, 1)), np.zeros((5, 5)), [[0, 1], [0, 0]], np.eye(9, k=1)])
def test_games_without_mutual_support_have_no_groups(A, dynamics):
    assert len(ess_groups(A, dynamics=dynamics)) == 0


@each_dynamics
@given(A=games, alpha=st.sampled_from([0, 0.5, 2, -0.75]), layout=st.sampled_from([np.asarray, sparse.csr_array]))
def test_games_full_of_ties_peel_into_equilibria(dynamics, A, alpha, layout):
    assert_valid_peeling(A - alpha * np.eye(len(A)), ess_groups(layout(A), alpha=alpha, dynamics=dynamics))


@each_dynamics
def test_the_saddle_at_the_barycentre_of_a_regular_graph_is_left(dynamics):
    found = ess_groups(AWKWARD["disconnected"], dynamics=dynamics)
    assert list(found.status) == ["ess"] * 3
    assert sorted(found.labels.reshape(3, 4).tolist()) == [[1] * 4, [2] * 4, [3] * 4]


def test_the_replicator_ends_where_the_papers_iteration_does(rng):
    for _ in range(20):
        A = np.triu(rng.random((15, 15)), 1)
        A, x = A + A.T, np.full(15, 1 / 15)
        for _ in range(5000):
            x *= A @ x / (x @ A @ x)
        np.testing.assert_allclose(ess_groups(A, dynamics="replicator", n_groups=1).weights, x, atol=2e-3)


def test_the_classic_dynamics_refuse_to_peel_a_huge_game_whole():
    with pytest.raises(GrouperError, match="limit on the groups"):
        ess_groups(sparse.eye_array(20_000), dynamics="replicator")
