import numpy as np
import pytest

from grouper import GrouperError
from grouper.model.units import PixelSize, plainly


@pytest.mark.parametrize(
    ("text", "expected"),
    [("2e-3 mm", (0.002, "mm", 3)), (".5", (0.5, "", 3)), ("0.5x1um", (0.5, "um", 2)), ("2 x 2 px", (2, "px", 1))],
)
def test_a_width_alone_keeps_the_aspect(text, expected):
    assert PixelSize.parse(plainly(text), aspect=3) == expected


@pytest.mark.parametrize("text", ["", "um", "0", "-1", "1.2.3", "1x0", "1x2x3", "1e99", "nan"])
def test_other_text_is_refused(text):
    with pytest.raises(GrouperError, match="positive number"):
        PixelSize.parse(text)


@pytest.mark.parametrize("angle", np.linspace(0, np.pi, 7))
def test_a_band_has_its_true_size_among_oblong_pixels(angle):
    """A band 10 long and 2 wide is put on the grid, measured there, and converted back."""
    pixel = PixelSize(0.5, "um", 3)
    along = np.array([np.cos(angle), np.sin(angle)])
    end = 10 * along / pixel.sides
    aside = 2 * along[::-1] * (-1, 1) / pixel.sides
    width = abs(np.linalg.det([end, aside])) / np.hypot(*end)
    axis = np.array([(0, 0), end])
    assert pixel.length(axis) == pytest.approx(10)
    assert pixel.width(width, axis) == pytest.approx(2)
    assert width * pixel.across(np.arctan2(end[1], end[0])) == pytest.approx(2)
    assert pixel.area * width * np.hypot(*end) == pytest.approx(20)
