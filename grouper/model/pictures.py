"""One page of an image file, with what the file says about it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.model.units import PixelSize


@dataclass(frozen=True, eq=False)
class Picture:
    """One page of an image file. It serves wherever an image array does.

    Attributes
    ----------
    values : (height, width) or (height, width, channels)
        The file's own values, upright.
    channels
        The name of each channel: the file's, or red, green and blue, or else its number from 1.
    pixel
        The size of a pixel, if the file states it.
    page, pages
        Its number from 1, and how many the file has.
    place
        Where it lies in a stack, as in "t=2 z=5", if the file names its axes.
    """

    values: np.ndarray
    channels: tuple[str, ...]
    pixel: PixelSize | None = None
    page: int = 1
    pages: int = 1
    place: str = ""

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)

    def channel(self, which: int | str) -> np.ndarray:
        """The (height, width) values of one channel, by its number from 1 or by its name in any case."""
        wanted = str(which).strip().casefold()
        numbers = [str(number) for number in range(1, len(self.channels) + 1)]
        names = numbers if wanted in numbers else [name.casefold() for name in self.channels]
        if wanted not in names:
            raise GrouperError(f"there is no channel {which!r}; the file has {', '.join(self.channels)}")
        return np.atleast_3d(self.values)[..., names.index(wanted)]
