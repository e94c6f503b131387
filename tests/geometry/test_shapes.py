import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from skimage import measure

from grouper.geometry import pixel_shapes, polygons


@given(
    arrays(np.int32, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, 3)), st.integers(1, 40)
)
def test_moments_and_perimeters_are_those_of_regionprops(labels, band):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pixel_shapes, "BAND", band)
        moments = pixel_shapes.moments(labels, 3)
        perimeters = pixel_shapes.perimeters(labels, 3, 1, 1)
    major, minor, _ = moments.ellipses(0.5, 2)
    for region, oblong in zip(measure.regionprops(labels), measure.regionprops(labels, spacing=(2, 0.5)), strict=True):
        index = region.label - 1
        assert moments.area[index] == region.area
        assert moments.centre[index] == pytest.approx(region.centroid[::-1])
        assert perimeters[index] == pytest.approx(region.perimeter_crofton)
        assert (major[index], minor[index]) == pytest.approx(
            (oblong.axis_major_length, oblong.axis_minor_length), abs=1e-5
        )


def test_a_disc_in_oblong_pixels_has_its_true_perimeter():
    y, x = np.mgrid[-50:50, -100:100]
    disc = (np.hypot(0.5 * x, y) < 40).astype(int)
    assert pixel_shapes.perimeters(disc, 1, 0.5, 1)[0] == pytest.approx(2 * np.pi * 40, rel=0.01)


@pytest.mark.parametrize("seed", range(8))
def test_a_polygons_pixels_and_moments_are_shapelys(seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(3, 25, 12) * np.exp(2j * np.pi * np.arange(12) / 12) + complex(*rng.uniform(0, 30, 2))
    ring = np.c_[corners.real, corners.imag][[*range(12), 0]][:: 1 if seed % 2 else -1]
    shape = shapely.Polygon(ring)
    inside = np.zeros((30, 40), bool)
    inside[polygons.pixels_inside(ring, inside.shape)] = True
    assert np.array_equal(inside, shapely.contains_xy(shape, *np.indices(inside.shape)[::-1]))
    moments = pixel_shapes.from_sums(polygons.integrals(ring)[:, None])
    assert (moments.area[0], *moments.centre[0]) == pytest.approx((shape.area, *shape.centroid.coords[0]))
    assert shapely.LinearRing(polygons.turned(ring, positive=True)).is_ccw
