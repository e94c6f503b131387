import numpy as np
import pytest
from ridge_scenes import cover, traced
from scipy import ndimage

from grouper.geometry.rasters import contour_mask


def mask_of(lines):
    return contour_mask(traced([[start, end] for start, end, _ in lines], [width for *_, width in lines])) > 0


@pytest.mark.parametrize("width", [2.2, 7, 30])
def test_the_mask_covers_each_ridge_at_its_own_width(width):
    lines = [(20 + 30j, 180 + 71j, width), (30 + 180j, 170 + 150j, 4)]
    mask, truth = mask_of(lines), cover(lines, (200, 200))
    assert not (mask & (truth == 0)).any()
    assert (mask & (truth > 0.5)).sum() > 0.95 * (truth > 0.5).sum()


def test_a_ridge_keeps_its_width_up_to_the_frame():
    assert (mask_of([(-0.5 + 100j, 199.5 + 100j, 21)]).sum(axis=0) == 21).all()


def test_a_hairline_is_unbroken_and_nothing_is_empty():
    assert ndimage.label(mask_of([(20 + 30.5j, 180 + 33j, 0.3)]), np.ones((3, 3)))[1] == 1
    assert not mask_of([]).any()
