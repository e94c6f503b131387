from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from reference import all_ess, dominant_by_definition, examine, recursive_weight, saturated_cliques
from scipy import sparse

from grouper import GrouperError, certify, clique_groups, dominant_weights, is_dominant_set

digraphs = st.integers(1, 6).flatmap(lambda n: arrays(bool, (n, n), fill=st.nothing()))


def subsets(n):
    return [list(s) for size in range(n) for s in combinations(range(n), size + 1)]


@pytest.mark.parametrize("dynamics", ["active-set", "replicator", "infection-immunization"])
def test_figure_1_gives_c_and_d(dynamics):
    links = np.array([[0, 1, 1, 1], [1, 0, 1, 1], [1, 1, 0, 1], [0, 0, 1, 0]])
    found = clique_groups(links.T, dynamics=dynamics)
    assert found.labels.tolist() == [2, 2, 1, 1]
    assert list(found.status) == ["ess", "ess"]
    abc = certify(links.T, [0, 1, 2], alpha=-0.75)
    assert (abc.status, abc.reason, abc.rival) == ("none", "an outsider invades", 3)


@given(digraphs, st.sampled_from([0.55, 0.75, 0.95]))
def test_theorem_1_the_stable_sets_are_the_saturated_cliques(links, loop):
    np.fill_diagonal(links, False)
    cliques = saturated_cliques(links)
    assert [s for s in subsets(len(links)) if certify(links.T, s, alpha=-loop)] == cliques
    found = clique_groups(sparse.csr_array(links.T), loop=loop)
    for label, (members, _) in enumerate(found.members(), 1):
        left = np.flatnonzero((found.labels == 0) | (found.labels >= label))
        remaining = [left[clique].tolist() for clique in saturated_cliques(links[np.ix_(left, left)])]
        assert (sorted(members) in remaining) == (found.status[label - 1] == "ess")


def test_theorem_2_every_ess_is_dominant_but_not_the_reverse(rng):
    unstable = 0
    for _ in range(80):
        A = rng.random((5, 5)) * (1 - np.eye(5))
        dominant = [s for s in subsets(5) if dominant_by_definition(A, s)]
        assert [s for s in subsets(5) if is_dominant_set(A, s)] == dominant
        for members in (stable := all_ess(A)):
            assert members in dominant
            weights = dominant_weights(A, members)[members]
            np.testing.assert_allclose(weights / weights.sum(), examine(A, members, [])[0])
        unstable += len(dominant) - len(stable)
    assert unstable > 0


@given(arrays(float, (5, 5), elements=st.integers(-2, 3), fill=st.nothing()), st.sampled_from(subsets(5)))
def test_dominant_weights_follow_the_recursion_even_for_singular_blocks(A, members):
    expected = [recursive_weight(A, members, i) for i in range(5)]
    np.testing.assert_allclose(dominant_weights(A, members), expected, atol=1e-9)
    np.testing.assert_allclose(dominant_weights(sparse.csr_array(A), members), expected, atol=1e-9)
    assert is_dominant_set(A, members) == dominant_by_definition(A, members)


@given(arrays(float, (5, 5), elements=st.integers(-1, 2), fill=st.nothing()), st.sampled_from(subsets(5)))
def test_certificates_agree_with_the_definitions(A, members):
    outside = [i for i in range(5) if i not in members]
    _, _, _, nash, stable = examine(A, members, outside)
    certificate = certify(sparse.coo_array(A), members)
    assert bool(certificate) == stable
    assert certificate.status != "none" or not nash
    if certificate.status != "none":
        earned = A[:, members] @ certificate.weights
        assert certificate.weights.min() > 0
        np.testing.assert_allclose(earned[members], certificate.cohesiveness, atol=1e-7)
        np.testing.assert_allclose(earned[outside].max(initial=-np.inf), earned.max() - certificate.margin, atol=1e-7)


@pytest.mark.parametrize(
    ("A", "members", "reason"),
    [
        ([[0, 1, 1], [1, 0, 0], [1, 0, 0]], [0, 1], "an outsider ties"),
        ([[0, -1, 1], [1, 0, -1], [-1, 1, 0]], [0, 1, 2], "mutants tie"),
        ([[1, 0], [0, 1]], [0, 1], "mutants invade"),
        ([[0, 1], [0, 0]], [0, 1], "no positive weights"),
        # Only weights that favour the second twin keep the outsider away.
        ([[1, 1, 0], [1, 1, 0], [5, 0, 0]], [0, 1], "mutants tie"),
    ],
)
def test_a_set_that_is_not_certified_has_a_reason(A, members, reason):
    assert certify(A, members).reason == reason


def test_a_set_can_be_certified_in_what_is_left_of_a_game():
    A = 1 - np.eye(3)
    assert not certify(A, {0, 1})
    assert certify(A, [True, True, False], without=[2]).margin == np.inf


@pytest.mark.parametrize("members", [[], [3], [-1], [0, 0], [0.5], ["a"]])
def test_bad_sets_are_refused(members):
    with pytest.raises(GrouperError):
        certify(np.eye(3), members)
