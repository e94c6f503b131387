"""Physical units."""

import re
from typing import Any, NamedTuple

from grouper.errors import GrouperError


class PixelSize(NamedTuple):
    """The side of a pixel, in a unit that may go unnamed."""

    size: float
    unit: str = ""

    @classmethod
    def parse(cls, text: str) -> PixelSize:
        """Read "0.25", "0.25um" or "2e-3 mm"."""
        match = re.fullmatch(r"\s*([\d.]+(?:[eE][-+]?\d+)?)\s*([^\W\d_]{0,20})\s*", text)
        if not match or match[1].count(".") > 1 or match[1].strip(".") == "" or not 1e-30 < float(match[1]) < 1e30:
            raise GrouperError("a pixel's size is a positive number with or without a unit, as in 0.25um")
        return cls(float(match[1]), match[2])


def pixel_of(elements: Any) -> PixelSize:
    """The size of a pixel of any elements: 1 without a unit, if it is not known."""
    return elements.pixel or PixelSize(1)
