"""The elements of regions."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from grouper.errors import GrouperError
from grouper.model.arrays import Bools, Floats, Ints, pieces
from grouper.model.units import PixelSize

# Boundaries from this level up separate the regions that a person would draw.
PARTING = 0.47


@dataclass(frozen=True, eq=False)
class Regions:
    """Pixels or superpixels that tile an image. Lengths and areas are in cells of `tiles`.

    Attributes
    ----------
    tiles : (h, w)
        The element in each cell, from 0. An image that was reduced has fewer cells than pixels.
    shape
        The image's own height and width.
    colour : (n, 3)
        Mean light, red-green and yellow-blue, where the image's range is about 1.
    grain : (n,)
        The mean gradient of the colour inside the element.
    enclosure : (n,)
        The level up to which a closed boundary keeps the element from the frame, or 0.
    pairs, border : (m, 2), (m,)
        Elements that touch, the lower number first, and the length that they share.
    boundary : (m,)
        From 0 to 1, the level up to which a boundary keeps the pair apart. Those above any level are closed.
    front : (m,)
        The network's log odds that the first of the pair is the nearer. NaN in files from grouper 0.2.
    figure : (n,)
        Its probability that the element belongs to the main object. NaN in files from grouper 0.2.
    pixel
        The physical size of one of the image's pixels, if it is known.
    """

    tiles: Ints
    shape: tuple[int, int]
    colour: Floats
    grain: Floats
    enclosure: Floats
    pairs: Ints
    border: Floats
    boundary: Floats
    front: Floats
    figure: Floats
    pixel: PixelSize | None = None

    stage: ClassVar[str] = "regions"
    kind: ClassVar[str] = "tiles"
    from_image: ClassVar[bool] = True

    def __len__(self) -> int:
        return len(self.colour)

    @property
    def elements(self) -> Self:
        """What the result is about."""
        return self

    def with_elements(self, elements: Self) -> Self:
        """A changed copy takes the place of the whole result."""
        return elements

    @cached_property
    def area(self) -> Floats:
        """The number of cells in each element."""
        return np.bincount(self.tiles.ravel()).astype(float)

    @cached_property
    def centres(self) -> Floats:
        """Each element's mean column and row."""
        rows, columns = np.indices(self.tiles.shape).reshape(2, -1)
        return np.column_stack([np.bincount(self.tiles.ravel(), place) / self.area for place in (columns, rows)])

    @cached_property
    def frame(self) -> Floats:
        """How much of the top, bottom, left and right side of the image each element holds, as (n, 4) lengths."""
        sides = self.tiles[0], self.tiles[-1], self.tiles[:, 0], self.tiles[:, -1]
        return np.column_stack([np.bincount(side, minlength=len(self)) for side in sides]).astype(float)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, top, width and height of the image."""
        return -0.5, -0.5, self.shape[1], self.shape[0]

    def paint(self, values: np.ndarray, shape: tuple[int, ...] | None = None) -> np.ndarray:
        """One value for each element, as an array of the image's size or of another `shape`."""
        sides = zip(shape or self.shape, self.tiles.shape, strict=True)
        rows, columns = ((2 * np.arange(pixels) + 1) * cells // (2 * pixels) for pixels, cells in sides)
        return values[self.tiles].take(columns, axis=1).take(rows, axis=0)

    def require_evidence(self) -> None:
        """Refuse regions that lack `front` and `figure`."""
        if np.isnan(self.figure).any():
            raise GrouperError("these regions are from grouper 0.2, and say nothing of depth; extract them again")

    def joined(self, chosen: Bools) -> Ints:
        """Labels from 0 for the pieces that the `chosen` pairs join the elements into."""
        return pieces(len(self), *self.pairs[chosen].T)
