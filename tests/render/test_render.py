from dataclasses import replace

import imageio.v3 as iio
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from scenes import disc

from grouper import draw, extract_edgelets, find_contours
from grouper.model.palette import colour_of
from grouper.render.saving import save_picture


def test_the_contour_is_drawn_where_the_edge_is(tmp_path):
    without_ticks = replace(extract_edgelets(disc()), front=None)
    save_picture(draw(find_contours(without_ticks), disc()), tmp_path / "a.png")
    picture = iio.imread(tmp_path / "a.png")[..., :3] / 255
    y, x = (np.argwhere(abs(picture - to_rgb(colour_of(1))).max(axis=2) < 0.05).T + 0.5) / 12 - 0.5
    assert picture.shape[:2] == (960, 1200)
    assert len(x) > 5000
    assert abs(np.hypot(x - 47.3, y - 40.6) - 25).max() < 0.5
    assert picture[480, 570, 0] > picture[10, 10, 0] + 0.5


@pytest.mark.parametrize(("suffix", "signature"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_pictures_are_the_same_every_time(tmp_path, suffix, signature):
    for name in "ab":
        save_picture(draw(find_contours(disc()), disc()), tmp_path / f"{name}.{suffix}")
    first, second = (path.read_bytes() for path in tmp_path.iterdir())
    assert first.startswith(signature)
    assert first == second
