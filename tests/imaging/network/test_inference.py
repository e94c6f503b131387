"""The shipped network's maps, on pictures whose truth is known."""

import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from grouper.errors import GrouperError
from grouper.imaging.network import evidence, inference
from grouper.imaging.network.architecture import FAMILY_OF

Y, X = np.mgrid[:96, :112]
RADIUS = np.hypot(X - 55.5, Y - 47.5)


def noisy(light):
    return np.random.default_rng(0).normal(0.2 + 0.6 * ndimage.gaussian_filter(1.0 * light, 0.6), 0.03)[None]


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 1, 40), (1, 17, 2), (3, 33, 47)])
def test_every_map_has_the_size_of_the_image(shape):
    maps = evidence(np.random.default_rng(0).random(shape), FAMILY_OF)
    assert list(maps) == list(FAMILY_OF)
    for found in maps.values():
        assert (found.shape, found.dtype) == (shape[1:], np.float32)
        assert np.isfinite(found).all()


def test_a_disc_has_an_outline_an_inside_and_a_front():
    maps = evidence(noisy(RADIUS < 20), FAMILY_OF)
    rim, far = np.abs(RADIUS - 20) < 0.5, np.abs(RADIUS - 20) > 4
    for name in ("boundary", "edge", "wall"):
        assert maps[name][rim].min() > 0.4
        assert maps[name][far].max() < 0.15
    for name in ("inside", "figure"):
        assert ((maps[name] > 0.5) == (RADIUS < 20))[far].all()
    assert np.abs(maps["depth"] - (1 - RADIUS / 20).clip(0)).max() < 0.3
    inward = maps["front_x"] * (55.5 - X) + maps["front_y"] * (47.5 - Y)
    assert (inward[rim] > 0).all()


@pytest.mark.parametrize("width", [3, 7])
def test_a_ridge_has_a_centre_a_polarity_and_a_width(width):
    picture = noisy(np.abs(X - 50) < width / 2)
    for planes, own, other in ((picture, "bright_ridge", "dark_ridge"), (1 - picture, "dark_ridge", "bright_ridge")):
        maps = evidence(planes, [own, other, "ridge_width"])
        assert np.median(maps[own].argmax(axis=1)) == pytest.approx(50, abs=1)
        assert np.quantile(maps[own][:, 50], 0.1) > 0.5
        assert maps[other].max() < 0.2
        assert np.median(maps["ridge_width"][:, 50]) == pytest.approx(width, rel=0.4)


@pytest.mark.parametrize("noise", [0, 0.01, 0.2])
@pytest.mark.parametrize("level", [0, 0.5, 1])
def test_a_blank_has_nothing_even_at_the_frame(level, noise):
    planes = np.random.default_rng(0).normal(level, noise, (1, 70, 90))
    for found in evidence(planes, ["boundary", "edge", "dark_ridge", "bright_ridge", "inside"]).values():
        assert found.max() < 0.2


def test_tiles_leave_no_seams(monkeypatch):
    planes, names = data.camera()[None, 60:260, :] / 255, ["boundary", "dark_ridge"]
    whole = evidence(planes, names)
    monkeypatch.setattr(inference, "TILE", 180)
    for name, tiled in evidence(planes, names).items():
        assert np.abs(tiled - whole[name]).max() < 0.1


def test_wrong_arguments_are_refused():
    with pytest.raises(GrouperError, match="1 or 3 planes"):
        evidence(np.zeros((8, 8)), ["boundary"])
    with pytest.raises(GrouperError, match="no map 'corner'"):
        evidence(np.zeros((1, 8, 8)), ["corner"])
