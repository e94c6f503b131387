"""Physical units."""

import math
import re
from typing import Any, NamedTuple

import numpy as np

from grouper.errors import GrouperError
from grouper.model.arrays import Floats

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
UNIT = r"[^\W\d_]{0,20}"
SIZE = re.compile(rf"\s*({NUMBER})\s*(?:[x\N{{MULTIPLICATION SIGN}}]\s*({NUMBER})\s*)?({UNIT})\s*")


class PixelSize(NamedTuple):
    """The size of a pixel, which need not be square.

    Attributes
    ----------
    size
        Its width.
    unit
        The unit of that, which may go unnamed.
    aspect
        Its height over its width.
    """

    size: float
    unit: str = ""
    aspect: float = 1.0

    @classmethod
    def parse(cls, text: str, aspect: float = 1.0) -> PixelSize:
        """Read a width and a height, as in "0.5x1um"; or a width alone, as in "2e-3 mm", to go with `aspect`."""
        sides, unit = _sides_and_unit(text)
        return cls(sides[0], unit, sides[1] / sides[0] if len(sides) == 2 else aspect)

    def __str__(self) -> str:
        sides = f"{self.size:g}" if self.aspect == 1 else "{:g} x {:g}".format(*self.sides)
        return f"{sides} {self.unit}".strip()

    @property
    def sides(self) -> tuple[float, float]:
        """Width and height. Multiply (n, 2) points by them for physical coordinates."""
        return self.size, self.size * self.aspect

    @property
    def area(self) -> float:
        """The area of one pixel. Multiply any area in pixels by it."""
        return self.size**2 * self.aspect

    def steps(self, points: Floats) -> Floats:
        """The physical length of each segment of a polyline."""
        return np.linalg.norm(np.diff(points, axis=0) * self.sides, axis=1)

    def length(self, points: Floats) -> float:
        """The physical length of a polyline."""
        return float(self.steps(points).sum())

    def across(self, angles: Floats) -> Floats:
        """The physical widths of lines that are one pixel wide and run at these angles."""
        return np.asarray(self.size * self.aspect / np.hypot(np.cos(angles), self.aspect * np.sin(angles)))

    def width(self, width: float, points: Floats) -> float:
        """The physical width of a band along a polyline, from its width in pixels: its area over its length."""
        length = self.length(points)
        if self.aspect == 1 or length == 0:
            return width * self.size * math.sqrt(self.aspect)
        return width * PixelSize(1).length(points) * self.area / length


def pixel_of(elements: Any) -> PixelSize:
    """The size of a pixel of any elements: 1 without a unit, if it is not known."""
    return elements.pixel or PixelSize(1)


def unit_of(elements: Any) -> str:
    """The unit of their lengths. It is "" for a table's own, and for a pixel's size that was given without one."""
    if elements.pixel and elements.pixel != PixelSize(1, aspect=elements.pixel.aspect):
        return str(elements.pixel.unit)
    return "px" if elements.from_image else ""


def plainly(text: str) -> str:
    """One spelling for all that state the same size."""
    sides, unit = _sides_and_unit(text)
    return "x".join(f"{side:.12g}" for side in sides) + unit


def _sides_and_unit(text: str) -> tuple[list[float], str]:
    match = SIZE.fullmatch(text)
    sides = [float(side) for side in match.group(1, 2) if side] if match else []
    if not match or not all(1e-30 < side < 1e30 for side in sides):
        raise GrouperError("a pixel's size is a positive number with or without a unit, as in 0.25um or 0.5x1um")
    return sides, match[3]
