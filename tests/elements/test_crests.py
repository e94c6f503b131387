import numpy as np
import pytest
from scipy import ndimage

from grouper.elements.crests import along_chains, find_crests, sample
from grouper.elements.levels import Level, merged, placed, scales_of
from grouper.elements.walking import SPACING

CENTRE = np.array([63.3, 60.6])


def ring(radius, height=0.9, scale=1):
    """The map of a circle in a 128 px image, as read at a scale."""
    y, x = (np.indices((128 // scale, 128 // scale)) + 0.5) * scale - 0.5
    return height * np.exp(-0.5 * ((np.hypot(x - CENTRE[0], y - CENTRE[1]) - radius) / scale) ** 2)


def level(heights):
    crests = find_crests(heights, 0.1)
    return Level(placed(crests, heights.shape, (128, 128), 128 / len(heights)), crests.chain)


def test_a_ring_gives_one_even_chain_on_its_crest():
    crests = find_crests(ring(25), 0.1)
    outward = crests.xy - CENTRE
    steps = np.diff(crests.xy, axis=0)
    assert not crests.chain.any()
    assert abs(np.linalg.norm(outward, axis=1) - 25).max() < 0.1
    assert abs((crests.normal * outward).sum(axis=1) / 25).min() > 0.99
    assert np.allclose((steps * crests.tangent[1:]).sum(axis=1), SPACING, atol=0.1)
    assert crests.strength.min() > 0.9 * np.exp(-0.5 * 0.5**2) - 0.01


@pytest.mark.parametrize("shape", [(1, 1), (2, 30), (40, 50)])
def test_a_plateau_has_no_crest(shape):
    assert len(find_crests(np.full(shape, 0.7), 0.1).xy) == 0


def test_samples_match_scipy(rng):
    planes, xy = rng.random((2, 9, 7)), rng.uniform(-2, 10, (50, 2))
    expected = [ndimage.map_coordinates(plane, xy.T[::-1], order=1, mode="nearest") for plane in planes]
    np.testing.assert_allclose(sample(planes, xy), expected)


def test_means_stay_on_their_chains():
    means = along_chains(np.array([0.0, 3, 6, 10, 20]), np.array([0, 0, 0, 4, 4]), 1)
    assert means.tolist() == [1.5, 3, 4.5, 15, 15]


def test_scales_halve_the_image_until_it_is_small():
    assert scales_of((200, 900)) == [1, 2, 4]
    assert scales_of((5, 5)) == [1]


def test_each_curve_comes_from_the_level_that_shows_it_best():
    fine = ring(20) + ring(45, height=0.3)
    edgelets = merged([level(fine), level(ring(20, scale=2) + ring(45, scale=2))])
    radius = np.linalg.norm(edgelets.xy - CENTRE, axis=1)
    np.testing.assert_allclose(radius, np.where(edgelets.scale == 1, 20, 45), atol=0.3)
    assert edgelets.spacings.sum() == pytest.approx(2 * np.pi * (20 + 45), rel=0.03)
