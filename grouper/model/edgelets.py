"""The elements of contours."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from grouper.errors import GrouperError
from grouper.model.arrays import Bools, Floats, Ints, as_floats
from grouper.model.limits import MAX_EDGELETS
from grouper.model.units import PixelSize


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
        The even spacing of an image's edgelets, in pixels at the `scale` of each. None for a table.
    shape
        The image's height and width. None for a table.
    length : (n,)
        Sizes, if the edgelets are bars that have them.
    width : (n,)
        For ridges, the curve's full width at half its contrast, in pixels.
    shade
        For ridges, "dark" or "bright".
    pixel
        The physical size of a pixel, or of a table's unit, if it is known.
    kind
        "table" for a user's own edgelets. From an image: "boundaries", "ridges" or "bars".
    scale : (n,)
        How many times smaller the image was read where each was found. By default, 1.
    front : (n,)
        For the boundaries in a picture, the probability that the side at `angle` + 90 degrees is the nearer.
    """

    xy: Floats
    angle: Floats
    strength: Floats
    polarity: Ints
    contrast: Floats
    spacing: float | None = None
    shape: tuple[int, int] | None = None
    length: Floats | None = None
    width: Floats | None = None
    shade: str | None = None
    pixel: PixelSize | None = None
    kind: str = "table"
    scale: Floats | None = None
    front: Floats | None = None

    stage: ClassVar[str] = "edgelets"

    def __post_init__(self) -> None:
        n = self.angle.size
        if n > MAX_EDGELETS:
            raise GrouperError(f"{n:,} edgelets is past the limit of {MAX_EDGELETS:,}")
        for name, values in self._arrays().items():
            shape = {"xy": (n, 2), "contrast": (n, 3)}.get(name, (n,))
            if values.shape != shape:
                raise GrouperError(f"{name} has shape {values.shape}, but {n} edgelets need {shape}")
            if not np.isfinite(values).all():
                raise GrouperError(f"{name} holds NaN or infinite values")
        if (self.strength < 0).any():
            raise GrouperError("strength must not be negative")
        if self.scale is not None and (self.scale <= 0).any():
            raise GrouperError("scale must be positive")
        if self.from_image != (self.shape is not None) or (self.kind == "ridges") != (self.width is not None):
            raise GrouperError("edgelets have a shape unless their kind is table, and widths if it is ridges")

    def __len__(self) -> int:
        return len(self.angle)

    @property
    def from_image(self) -> bool:
        """Whether they were found in an image, and so have its `shape` and an even `spacing`."""
        return self.kind != "table"

    @property
    def spacings(self) -> Floats:
        """For each of an image's edgelets, the distance to the next on its contour, in the image's own pixels."""
        return (self.spacing or 1.0) * (np.ones(len(self)) if self.scale is None else self.scale)

    @property
    def elements(self) -> Self:
        """What the result is about."""
        return self

    def with_elements(self, elements: Self) -> Self:
        """A changed copy takes the place of the whole result."""
        return elements

    def subset(self, chosen: Ints | Bools) -> Edgelets:
        """The edgelets that an index or a mask picks."""
        return replace(self, **{name: values[chosen] for name, values in self._arrays().items()})

    def followed_by(self, others: Edgelets) -> Edgelets:
        """These edgelets, and then others of the same kind from the same image."""
        theirs = others._arrays()
        arrays: dict[str, Any] = {name: np.concatenate([own, theirs[name]]) for name, own in self._arrays().items()}
        return replace(self, **arrays)

    def group_widths(self, labels: Ints, groups: int) -> list[float | None]:
        """The median width in each group from 1, if these are ridges."""
        if self.width is None:
            return [None] * groups
        sizes = np.bincount(labels, minlength=groups + 1)
        ranked = self.width[np.lexsort((self.width, labels))]
        middles = sizes.cumsum() - (sizes + 1) // 2
        return list(ranked[middles[1:]].tolist())

    def _arrays(self) -> dict[str, Any]:
        given = (name for name in ("length", "width", "scale", "front") if getattr(self, name) is not None)
        return {name: getattr(self, name) for name in ("xy", "angle", "strength", "polarity", "contrast", *given)}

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
        """Make edgelets from your own arrays.

        Parameters
        ----------
        xy : (n, 2)
            Positions, in any unit.
        angle : (n,)
            Tangents, in radians from +x toward +y.
        strength : (n,)
            Weights; 0 leaves an edgelet out. By default all are 1.
        polarity : (n,)
            Positive if the side at `angle` + 90 degrees is the brighter, negative if it is the darker.
        length : (n,)
            Sizes, for popout.

        Examples
        --------
        >>> len(grouper.Edgelets.from_arrays([[0, 0], [5, 0]], [0.0, 0.1]))
        2
        """
        angle = as_floats(angle, "angle")
        strength = np.ones(angle.size) if strength is None else as_floats(strength, "strength")
        sign = np.zeros(angle.size) if polarity is None else np.sign(np.nan_to_num(as_floats(polarity, "polarity")))
        contrast = np.outer(sign, [1.0, 0.0, 0.0])
        sizes = None if length is None else as_floats(length, "length")
        return cls(as_floats(xy, "xy"), angle, strength, sign.astype(np.int8), contrast, length=sizes)
