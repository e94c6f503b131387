import numpy as np
import pytest
from reference import link_marginals
from scenes import along, circle, clutter, table
from scipy.spatial.distance import cdist

from grouper import edgelet_affinity
from grouper.affinity.contours.competition import Beliefs, Prior, compete
from grouper.affinity.contours.links import Links
from grouper.affinity.contours.reach import FULL_SUPPORT, contour_game
from grouper.geometry.neighbours import nearest


def test_belief_propagation_is_exact_on_a_tree(rng):
    ends = np.array([[0, 3], [0, 5], [2, 7], [2, 9], [6, 11], [4, 13], [13, 14]])
    ratio, follows = rng.uniform(1, 8, (7, 3)), np.array([[1.5, 0.4, 0], [0.4, 2, 0], [0, 0, 1]])
    prior = Prior(rng.uniform(0.5, 2, (8, 1)) * [1, 1, 0.6], rng.uniform(0.2, 0.6, (8, 3)), follows, figure_kinds=2)
    beliefs = compete(Links(ends, np.zeros((7, 3)), ratio), prior, 100)
    links, figure = link_marginals(ends, ratio, prior)
    np.testing.assert_allclose(beliefs.probability, links, atol=1e-6)
    np.testing.assert_allclose(beliefs.figure, figure, atol=1e-6)


def test_reach_is_the_probability_of_lying_on_the_same_contour():
    """Edgelet 0 goes on to 2 by way of 1, or rarely 3; and rarely from 2 to 4."""
    ends, probability = np.array([[0, 3], [2, 5], [0, 7], [6, 5], [4, 9]]), np.array([0.4, 0.4, 0.06, 0.06, 0.12])
    figure, xy = np.array([1, 0.4, 1, 0.06, 0.12]), np.array([[0, 0], [1, 0.1], [2, 0], [1, -0.1], [3, 0]])
    beliefs = Beliefs(ends, probability, figure, figure)
    matrix, _, node = contour_game(beliefs, xy)
    support = matrix.toarray()[np.ix_(node, node)]
    assert support[3, 0] == pytest.approx(0.06 / FULL_SUPPORT)
    assert support[4, 0] == pytest.approx((0.4 + 0.06) * 0.12 / FULL_SUPPORT)
    assert support[0, 3] == 1
    assert support[1, 3] == support[3, 1] == 0


def test_a_long_contour_does_not_cost_its_length_squared():
    affinity = edgelet_affinity(table(along(circle(4000), step=5)))
    assert len(affinity.element) > 5000
    assert affinity.matrix.nnz < 10


def test_only_wt_sym_is_symmetric(rng):
    edgelets = table(along(circle(80), count=40, rng=rng, noise=(1, 0.1)), clutter(300, rng))
    directed, symmetrised = (edgelet_affinity(edgelets, measure=name).matrix.toarray() for name in ("wt", "wt-sym"))
    assert abs(directed - directed.T).max() > 0.3
    np.testing.assert_array_equal(symmetrised, np.maximum(directed, directed.T))


def test_nearest_leaves_each_point_out_even_among_duplicates(rng):
    xy = rng.integers(0, 4, (60, 2)).astype(float)
    near = nearest(xy, 5)
    distance = cdist(xy, xy) + np.diag(np.full(60, np.inf))
    np.testing.assert_allclose(np.take_along_axis(distance, near, axis=1), np.sort(distance)[:, :5])
