"""Edgelets of a known outline among clutter, in a square of side 256, as in Torsello, Rota Bulò and Pelillo.

Outlines are closed arrays of complex points, and edgelets are rows of x, y and angle.
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
lazy from skimage import data, feature, measure, util

from grouper.errors import GrouperError
from grouper.imaging.planes import light, opponent_planes
from grouper.imaging.scales import checked
from grouper.model import Complexes, Edgelets, Floats, Ints

SIDE = 256
CENTRE = SIDE / 2 * (1 + 1j)
# Each shape's corners, the radii that they take in turn, and its edgelets in the paper.
SHAPES = frozendict(
    {
        "circle": (360, (80,), 50),
        "square": (4, (92,), 50),
        "triangle": (3, (96,), 50),
        "star": (10, (100, 44), 70),
    }
)
TEXTURES = ("brick", "grass", "gravel")


def scene(
    shape: str,
    rng: np.random.Generator,
    edgelets: int | None = None,
    clutter: int = 300,
    silhouette: ArrayLike | None = None,
    texture: ArrayLike | str | None = None,
) -> tuple[Edgelets, Ints]:
    """A table in random order, and 1 for each edgelet of the figure and 0 for the clutter."""
    if shape == "silhouette":
        outline, usual = traced(data.horse() if silhouette is None else silhouette), 70
        texture = "grass" if texture is None else texture
    elif silhouette is None:
        corners, radii, usual = SHAPES[shape]
        outline = polygon(corners, radii, rng.uniform(0, 2 * np.pi))
    else:
        raise GrouperError(f"a {shape} has an outline of its own; a picture's is for the stimulus silhouette")
    figure = sample(outline, rng.random(usual if edgelets is None else edgelets), rng)
    ground = rng.random((clutter, 3)) * [SIDE, SIDE, np.pi] if texture is None else grain(texture, clutter, rng)
    order = rng.permutation(len(figure) + clutter)
    rows = np.r_[figure, ground][order]
    return Edgelets.from_arrays(rows[:, :2], rows[:, 2] % np.pi), (order < len(figure)).astype(np.int64)


def polygon(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> Complexes:
    """An outline whose corners take `radii` in turn."""
    return CENTRE + np.resize(radii, corners + 1) * np.exp(1j * (np.linspace(0, 2 * np.pi, corners + 1) + turn))


def traced(silhouette: ArrayLike) -> Complexes:
    """The smoothed outline of the largest shape that differs from a picture's frame, 192 across."""
    grey = _grey(silhouette)
    inside = np.asarray(grey > (grey.min() + grey.max()) / 2)
    if np.r_[inside[0], inside[-1], inside[:, 0], inside[:, -1]].mean() > 0.5:
        inside = ~inside
    pieces = ndimage.label(inside)[0]
    if not pieces.any():
        raise GrouperError("the silhouette's picture shows no shape")
    largest = pieces == np.bincount(pieces[pieces > 0]).argmax()
    shape = ndimage.binary_fill_holes(largest[ndimage.find_objects(largest.astype(int))[0]])
    sigma = max(shape.shape) / 100
    smooth = ndimage.gaussian_filter(np.pad(shape * 1.0, int(4 * sigma) + 2), sigma)
    line = max(measure.find_contours(smooth, smooth.max() / 2), key=len)
    span = np.ptp(line, axis=0)
    return np.asarray(CENTRE + (line - line.min(axis=0) - span / 2) @ [1j, 1] * 192 / span.max())


def sample(outline: Complexes, places: Floats, rng: np.random.Generator) -> Floats:
    """Edgelets at `places` from 0 to 1 along an outline, with errors of 0.3 and of 0.03 radians."""
    sides = np.diff(outline)
    passed = np.r_[0, abs(sides).cumsum()] / abs(sides).sum()
    z, tangent = np.interp(places, passed, outline), sides[np.digitize(places, passed[:-1]) - 1]
    return np.c_[z.real, z.imag, np.angle(tangent)] + rng.normal(0, [0.3, 0.3, 0.03], (len(z), 3))


def grain(texture: ArrayLike | str, count: int, rng: np.random.Generator) -> Floats:
    """Edgelets drawn from the Canny edges of a random square of a picture, or of one of `TEXTURES`."""
    if isinstance(texture, str) and texture not in TEXTURES:
        raise GrouperError(f"unknown texture {texture!r}; give a picture, or one of {', '.join(TEXTURES)}")
    grey = ndimage.gaussian_filter(_grey(getattr(data, texture)() if isinstance(texture, str) else texture), 2)
    side = min(SIDE, *grey.shape)
    row, column = rng.integers(0, np.subtract(grey.shape, side), endpoint=True)
    part = grey[row : row + side, column : column + side]
    # scikit-image announces a new default mode in skimage2, which it does not ship yet. The mode is stated here.
    with warnings.catch_warnings(action="ignore", category=util.PendingSkimage2Change):
        pixels = np.argwhere(feature.canny(part, 0, 0.6, 0.8, use_quantiles=True, mode="constant"))
    if len(pixels) < max(count, 1):
        raise GrouperError(f"the texture has {len(pixels):,} edge pixels, too few for {count:,} edgelets")
    pixels = rng.permutation(pixels)[:count]
    down, across = (slope[tuple(pixels.T)] for slope in np.gradient(part))
    return np.c_[pixels[:, ::-1] * SIDE / side, np.arctan2(across, -down)]


def _grey(image: ArrayLike) -> Floats:
    """A picture's brightness, at no more than half a megapixel."""
    return light(opponent_planes(*checked(image, None, 500_000)))[0]
