"""Edgelets from images."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.elements import cue, edges
from grouper.elements.planes import blur, opponent_planes
from grouper.elements.spacing import SPACING, space_evenly
from grouper.elements.strokes import centre_strokes
from grouper.errors import GrouperError
from grouper.model import MAX_EDGELETS, Edgelets, Floats
from grouper.perceptron import fitted

SMOOTHING = 1.2
# Edgelets that are less likely than this to lie on a boundary are dropped.
LEAST_STRENGTH = 0.18
# A large image is first read at this many pixels, and never at more than the second figure.
COARSE_PIXELS = 250_000
FINE_PIXELS = 32_000_000
# An image is clean if boundaries hold this share of its edge energy.
CLEAN = 0.8


class Candidates(NamedTuple):
    """Every edgelet of an image before the cue judges them: rows as in `edges`, and the cue's inputs."""

    points: Floats
    features: Floats
    planes: Floats
    field: Floats


def find_candidates(planes: Floats) -> Candidates:
    """The candidate edgelets of an image's `opponent_planes`."""
    planes = blur(planes, SMOOTHING)
    field = edges.gradient_field(planes)
    points = centre_strokes(planes, edges.crests(field))
    points, chain = space_evenly(points, edges.point_grid(points, *planes.shape[1:]))
    return Candidates(points, cue.describe(planes, field, points, chain), planes, field)


def checked(image: ArrayLike, scale: float | None, most_pixels: int) -> tuple[np.ndarray, float]:
    """The image as an array, and the finest scale at which it has at most `most_pixels`."""
    pixels = np.asarray(image)
    if not (pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (1, 3))) or pixels.size == 0:
        raise GrouperError(f"an image must have shape (height, width) or (height, width, 3), not {pixels.shape}")
    if pixels.dtype.kind not in "biuf" or (pixels.dtype.kind == "f" and not np.isfinite(pixels).all()):
        raise GrouperError("the image holds NaN, infinite or complex values")
    finest = max(1.0, math.sqrt(pixels.shape[0] * pixels.shape[1] / most_pixels))
    if scale is not None and not finest <= scale < math.inf:
        raise GrouperError(f"the scale must be at least {math.ceil(100 * finest) / 100:g} for this image")
    return pixels, finest


def extract_edgelets(image: ArrayLike, *, scale: float | None = None) -> Edgelets:
    """Find sub-pixel, evenly spaced edgelets in a grey or colour image.

    Parameters
    ----------
    image : (height, width) or (height, width, 3)
        Any real type and range.
    scale
        Read the image this many times smaller; coordinates stay in its own pixels. By default a large
        image is reduced, and then read in more detail for as long as the detail is clean: a photograph
        gives its outlines and not its grain, and a drawing keeps its smallest parts.
    """
    pixels, finest = checked(image, scale, FINE_PIXELS)
    area = pixels.shape[0] * pixels.shape[1]
    if scale is not None:
        return _at_scale(pixels, scale)[0]

    def snapped(scale: float) -> float:
        return scale if scale > 1.4 * finest else finest

    scale = snapped(math.sqrt(area / COARSE_PIXELS))
    edgelets, _ = _at_scale(pixels, scale)
    while scale > finest and 4 * len(edgelets) < MAX_EDGELETS / 2:
        scale = snapped(scale / 2)
        finer, purity = _at_scale(pixels, scale)
        if purity < CLEAN and np.count_nonzero(edgelets.strength > 0.5) > 20:
            break
        edgelets = finer
    return edgelets


def _at_scale(image: np.ndarray, scale: float) -> tuple[Edgelets, float]:
    shape, candidates = (image.shape[0], image.shape[1]), find_candidates(opponent_planes(image, scale))
    return select(candidates, fitted("cue")(candidates.features), shape, scale)


def select(candidates: Candidates, strength: Floats, shape: tuple[int, int], scale: float) -> tuple[Edgelets, float]:
    """The likely edgelets, placed in an image of `shape`; and the share of edge energy that lies on boundaries."""
    points, planes, (height, width) = candidates.points, candidates.planes, candidates.planes.shape[1:]
    energy = points[:, edges.MAGNITUDE].astype(float) ** 2
    purity = float((strength * energy).sum() / energy.sum()) if len(points) else 1.0

    points, strength = points[strength > LEAST_STRENGTH], strength[strength > LEAST_STRENGTH]
    contrast = edges.colour_steps(planes, points) * (points[:, [edges.WIDTH]] == 0)
    polarity = np.where(contrast[:, 0] < 0, -1, contrast.any(axis=1)).astype(np.int8)
    xy = (points[:, [edges.X, edges.Y]] + 0.5) * [shape[1] / width, shape[0] / height] - 0.5
    angle = np.arctan2(points[:, edges.TY], points[:, edges.TX], dtype=float)
    return Edgelets(np.ascontiguousarray(xy), angle, strength, polarity, contrast, SPACING * scale, shape), purity
