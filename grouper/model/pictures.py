"""One page of an image file, with what the file says about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.model.units import PixelSize

COLOURS = ("red", "green", "blue")


@dataclass(frozen=True, eq=False)
class Picture:
    """One page of an image file. It serves wherever an image array does, as its chosen channel or else as all.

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
    chosen
        The index of the channel to find things in.
    """

    values: np.ndarray
    channels: tuple[str, ...]
    pixel: PixelSize | None = None
    page: int = 1
    pages: int = 1
    place: str = ""
    chosen: int | None = None

    @classmethod
    def of(cls, values: np.ndarray, names: Sequence[str] = (), pixel: PixelSize | None = None) -> Picture:
        """A picture whose first channels have these names. The others go by their numbers, and so do twins."""
        count = np.atleast_3d(values).shape[2]
        names = [*names, *map(str, range(len(names) + 1, count + 1))]
        folded = [name.casefold() for name in names]
        distinct = (
            name if folded.count(name.casefold()) == 1 else f"{name}_{number}" for number, name in enumerate(names, 1)
        )
        return cls(values[..., 0] if values.shape[2:] == (1,) else values, tuple(distinct), pixel)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        values = self.values if self.chosen is None else np.atleast_3d(self.values)[..., self.chosen]
        return np.array(values, dtype, copy=copy)

    def channel_index(self, which: int | str) -> int:
        """The index of a channel that is given by its name in any case, or by its number from 1."""
        wanted = str(which).strip().casefold()
        numbers = [str(number) for number in range(1, len(self.channels) + 1)]
        names = numbers if wanted in numbers else [name.casefold() for name in self.channels]
        if wanted not in names:
            raise GrouperError(f"there is no channel {which!r}; the file has {', '.join(self.channels)[:200]}")
        return names.index(wanted)
