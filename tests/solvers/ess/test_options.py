import numpy as np
import pytest
from reference import examine, saturated_cliques
from scipy import sparse
from scipy.spatial.distance import cdist

from grouper import GrouperError, Network, certify, clique_groups, ess_groups, group_network, reinterpret


@pytest.fixture
def distances(rng):
    """Between three far blobs of 20 points."""
    points = np.repeat([[0, 0], [30, 0], [0, 30]], 20, axis=0) + rng.normal(size=(60, 2))
    return cdist(points, points)


def are_the_blobs(labels):
    return sorted(labels.reshape(3, 20).tolist()) == [[1] * 20, [2] * 20, [3] * 20]


def test_alpha_sets_the_scale(distances):
    A = np.exp(-distances / 2) - np.eye(60)
    sizes = [np.count_nonzero(ess_groups(A, alpha=alpha).labels == 1) for alpha in (0, 1, 3, 6)]
    assert sizes == sorted(set(sizes))


def test_the_group_of_any_node_holds_it_and_is_certified_without_those_set_aside(distances):
    A = np.exp(-distances / 2) - np.eye(60)
    held = 0
    for node in range(60):
        found = ess_groups(A, containing=node)
        assert len(found) == found.labels[node] <= 1
        if len(found):
            certificate = certify(A, found.labels == 1, without=found.set_aside)
            assert certificate.status == found.status[0]
            assert certificate.margin == pytest.approx(found.margin[0])
            held += 1
    assert held >= 57


def test_restarts_find_both_cliques_that_share_a_node():
    A = np.zeros((7, 7))
    A[:4, :4] = A[3:, 3:] = 1
    found = clique_groups(A, restarts=10)
    assert sorted(sorted(members) for members, _ in found.members()) == [[0, 1, 2, 3], [3, 4, 5, 6]]
    assert found.labels[3] == 1


def test_restarts_give_distinct_equilibria_of_the_whole_game_best_first(rng):
    A = rng.random((40, 40)) * (1 - np.eye(40))
    A += 0.7 * A.T
    found = ess_groups(A, restarts=100)
    assert len({tuple(sorted(members)) for members, _ in found.members()}) == len(found) > 3
    assert (np.diff(found.cohesiveness) <= 0).all()
    for (members, weights), status in zip(found.members(), found.status, strict=True):
        x, _, _, nash, stable = examine(A, members, np.setdiff1d(range(40), members))
        assert nash
        assert stable == (status == "ess")
        np.testing.assert_allclose(weights, x)
    np.testing.assert_array_equal(ess_groups(sparse.csr_array(A), restarts=100).labels, found.labels)


def test_restarts_find_the_largest_clique_of_small_graphs(rng):
    for _ in range(10):
        links = np.triu(rng.random((13, 13)) < 0.6, 1)
        links |= links.T
        largest = max(map(len, saturated_cliques(links)))
        assert len(clique_groups(links, restarts=60).members()[0][0]) == largest


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_leftovers_join_the_group_that_supports_them_most(distances, layout):
    A = np.exp(-distances / 2) - np.eye(60)
    cores, filled = (ess_groups(layout(A), alpha=3, n_groups=3, assign=assign) for assign in (False, True))
    assert not cores.labels.all()
    assert are_the_blobs(filled.labels)
    np.testing.assert_array_equal(filled.weights, cores.weights)


def test_leftovers_follow_chains_of_ties_and_strangers_stay_ground():
    A = np.zeros((5, 5))
    A[0, 1] = A[1, 0] = A[1, 2] = A[2, 3] = 1
    assert ess_groups(A, assign=True).labels.tolist() == [1, 1, 1, 1, 0]


def test_self_similarity_is_left_out_of_a_users_matrix(distances):
    kernel = np.exp(-distances / 2)
    np.testing.assert_array_equal(group_network(kernel, alpha=0).labels, ess_groups(kernel - np.eye(60)).labels)
    assert len(group_network(Network(kernel), keep_diagonal=True)) == 60


@pytest.mark.parametrize("alpha", [0, None])
def test_distances_and_their_negatives_give_the_same_groups(distances, alpha):
    converted = group_network(reinterpret(Network(distances), distances=True), alpha=alpha)
    assert are_the_blobs(converted.labels)
    np.testing.assert_array_equal(group_network(Network(-distances), alpha=alpha).labels, converted.labels)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_undirected_returns_one_way_links_alone(layout):
    matrix = reinterpret(Network(layout(np.array([[5, 1, -2], [3, 0, 0], [0, 0, 0]]))), undirected=True).matrix
    assert sparse.csr_array(matrix).toarray().tolist() == [[5, 1, -2], [3, 0, 0], [-2, 0, 0]]


@pytest.mark.parametrize(
    "options",
    [{"containing": 3}, {"restarts": 0}, {"dynamics": "x"}, {"restarts": 2, "containing": 0}, {"n_groups": 0}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(GrouperError):
        ess_groups(np.eye(3), **options)
