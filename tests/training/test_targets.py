"""Labels and generated scenes become the maps that the manual describes."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from grouper.training import targets
from grouper.training.augment import Variety, view_of
from grouper.training.labels import checked_labels, reduced
from grouper.training.scenes import blanks, blobs, fibres, lines, shapes

Y, X = np.mgrid[:80, :120]
DISC = np.hypot(X - 60, Y - 40) < 25


def test_depth_runs_from_the_rim_to_the_middle_and_the_wall_lies_between_neighbours():
    labels = np.where(DISC, 1 + (X >= 60), 0)
    maps = targets.cell_maps(labels)
    assert [maps["depth"][labels == number].max() for number in range(3)] == [0, 1, 1]
    assert maps["wall"][40, 59:61].min() > 0.8 > 0.01 > maps["wall"][40, 48]


@pytest.mark.parametrize("width", [3, 7, 15])
def test_a_ridge_has_its_centre_and_width(width):
    maps = targets.ridge_maps(abs(Y - 40) <= width // 2, dark=True)
    assert (maps["dark_ridge"].argmax(axis=0) == 40).all() and not maps["bright_ridge"].any()
    assert np.exp(maps["ridge_width"][40, 60]) == pytest.approx(width, rel=0.15)


def test_the_front_points_into_the_object_in_every_view(rng):
    example = targets.Example(DISC[None].astype(np.float32), {"figure": 1.0 * DISC} | targets.front_of(DISC))
    for _ in range(20):
        maps = view_of(rng, example, 64, Variety()).maps
        down, across = np.gradient(ndimage.gaussian_filter(maps["figure"], 1.5))
        front = np.array([maps["front_x"], maps["front_y"]])
        strong = np.hypot(*front) > 0.5
        cosine = (front[0] * across + front[1] * down)[strong] / (np.hypot(*front) * np.hypot(across, down))[strong]
        assert np.median(cosine) > 0.95


@pytest.mark.parametrize(
    "scene",
    [
        blobs.scattered_blobs,
        blobs.packed_blobs,
        lines.ridges,
        fibres.fibres,
        shapes.flat_shapes,
        shapes.line_drawing,
        blanks.blank,
    ],
)
def test_scenes_are_finite_and_repeatable(scene):
    for seed in range(8):
        first, second = (scene(np.random.default_rng(seed), 64) for _ in range(2))
        assert np.array_equal(first.planes, second.planes) and np.isfinite(first.planes).all()
        assert all(target.shape == (64, 64) and np.isfinite(target).all() for target in first.maps.values())


def test_a_mask_saved_as_jpeg_is_one_object_but_many_labels_stay_many():
    file = io.BytesIO()
    Image.fromarray(np.uint8(255 * DISC)).save(file, "JPEG")
    assert np.array_equal(checked_labels(np.array(Image.open(file)), DISC.shape, scribbles=False), DISC)
    many = np.kron(np.arange(256, dtype=np.uint8).reshape(16, 16), np.ones((4, 4), np.uint8))
    assert np.array_equal(checked_labels(many, many.shape, scribbles=False), many)


def test_a_thin_line_stays_whole_when_reduced():
    assert ndimage.label(reduced((X == Y + 10).astype(int), (20, 30)), np.ones((3, 3)))[1] == 1
