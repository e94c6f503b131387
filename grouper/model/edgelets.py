"""The elements of contours."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from grouper.errors import GrouperError
from grouper.model.arrays import Bools, Floats, Ints

MAX_EDGELETS = 500_000


@dataclass(frozen=True, eq=False)
class Edgelets:
    """Short oriented pieces of edge. Use `from_arrays` to make them from your own data.

    Attributes
    ----------
    xy : (n, 2)
        Column and row, from the centre of the first pixel; or a table's own units.
    angle : (n,)
        The tangent, in radians from +x toward +y.
    strength : (n,)
        From an image, the probability of lying on a boundary. From a table, any non-negative weight.
    polarity : (n,)
        +1 if the side at `angle` + 90 degrees is the brighter, -1 if the darker, 0 for a thin line or unknown.
    contrast : (n, 3)
        Unit direction of the colour change toward that side (light, red-green, yellow-blue), or zeros.
    spacing
        The even spacing of an image's edgelets, in pixels. None for a table.
    shape
        The image's height and width. None for a table.
    length : (n,)
        Sizes, if the edgelets are bars that have them.
    """

    xy: Floats
    angle: Floats
    strength: Floats
    polarity: Ints
    contrast: Floats
    spacing: float | None = None
    shape: tuple[int, int] | None = None
    length: Floats | None = None

    def __post_init__(self) -> None:
        n = self.angle.size
        if n > MAX_EDGELETS:
            raise GrouperError(f"{n:,} edgelets is past the limit of {MAX_EDGELETS:,}")
        shapes = {"xy": (n, 2), "angle": (n,), "strength": (n,), "polarity": (n,), "contrast": (n, 3)}
        for name, shape in (shapes if self.length is None else shapes | {"length": (n,)}).items():
            values = getattr(self, name)
            if values.shape != shape:
                raise GrouperError(f"{name} has shape {values.shape}, but {n} edgelets need {shape}")
            if not np.isfinite(values).all():
                raise GrouperError(f"{name} holds NaN or infinite values")
        if (self.strength < 0).any():
            raise GrouperError("strength must not be negative")

    def __len__(self) -> int:
        return len(self.angle)

    def subset(self, chosen: Ints | Bools) -> Edgelets:
        """The edgelets that an index or a mask picks."""
        arrays: tuple[np.ndarray, ...] = self.xy, self.angle, self.strength, self.polarity, self.contrast
        xy, angle, strength, polarity, contrast = (array[chosen] for array in arrays)
        length = None if self.length is None else self.length[chosen]
        return Edgelets(xy, angle, strength, polarity, contrast, self.spacing, self.shape, length)

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, top, width and height of the image, or of a table's edgelets with a margin."""
        if self.shape is not None:
            return -0.5, -0.5, self.shape[1], self.shape[0]
        xy = self.xy if len(self) else np.zeros((1, 2))
        span = np.ptp(xy, axis=0)
        margin = np.maximum((span.max() or 1) * 0.04, (span.max() / 5 - span) / 2)
        left, top, width, height = np.r_[xy.min(axis=0) - margin, span + 2 * margin].tolist()
        return left, top, width, height

    @classmethod
    def from_arrays(
        cls,
        xy: ArrayLike,
        angle: ArrayLike,
        strength: ArrayLike | None = None,
        polarity: ArrayLike | None = None,
        length: ArrayLike | None = None,
    ) -> Edgelets:
        """Edgelets at `xy`, in any unit, with tangents `angle` in radians."""
        angle = np.array(angle, float)
        strength = np.ones(angle.size) if strength is None else np.array(strength, float)
        sign = np.zeros(angle.size) if polarity is None else np.sign(np.nan_to_num(np.array(polarity, float)))
        contrast = np.outer(sign, [1.0, 0.0, 0.0])
        sizes = None if length is None else np.array(length, float)
        return cls(np.array(xy, float, order="C"), angle, strength, sign.astype(np.int8), contrast, length=sizes)
