"""Edgelets from images."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements import cue, edges
from grouper.elements.context import reconsider
from grouper.elements.scales import CROWDED, coarse_to_fine, placed
from grouper.elements.spacing import SPACING, space_evenly
from grouper.elements.strokes import centre_strokes
from grouper.imaging.perceptron import fitted
from grouper.imaging.planes import blur, opponent_planes
from grouper.imaging.scales import checked
from grouper.model import Edgelets, Floats

SMOOTHING = 1.2
# Edgelets that are less likely than this to lie on a boundary are dropped.
LEAST_STRENGTH = 0.18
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


@checks_arguments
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

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> y, x = np.mgrid[-40:40, -40:40]
    >>> disc = np.hypot(x, y) < 25
    >>> grouper.extract_edgelets(disc).kind
    'boundaries'
    """
    pixels, finest = checked(image, scale)
    scales = coarse_to_fine(pixels, scale, finest)
    edgelets, _ = _at_scale(pixels, next(scales))
    for scale in scales:
        if len(edgelets) >= CROWDED:
            break
        finer, purity = _at_scale(pixels, scale)
        if purity < CLEAN and np.count_nonzero(edgelets.strength > 0.5) > 20:
            break
        edgelets = finer
    return edgelets


def _at_scale(image: np.ndarray, scale: float) -> tuple[Edgelets, float]:
    """The edgelets, and the share of edge energy that lies on boundaries."""
    candidates = find_candidates(opponent_planes(image, scale))
    strength, energy = judge(candidates), candidates.points[:, edges.MAGNITUDE].astype(float) ** 2
    purity = float((strength * energy).sum() / energy.sum()) if len(energy) else 1.0
    return select(candidates, strength, (image.shape[0], image.shape[1]), scale), purity


def judge(candidates: Candidates) -> Floats:
    """Each candidate's probability of lying on a boundary."""
    points, features = candidates.points, candidates.features
    return reconsider(fitted("cue.context"), points, features, fitted("cue")(features))


def select(candidates: Candidates, strength: Floats, shape: tuple[int, int], scale: float) -> Edgelets:
    """The likely edgelets, placed in an image of `shape`."""
    points, strength = candidates.points[strength > LEAST_STRENGTH], strength[strength > LEAST_STRENGTH]
    contrast = edges.colour_steps(candidates.planes, points) * (points[:, [edges.WIDTH]] == 0)
    polarity = np.where(contrast[:, 0] < 0, -1, contrast.any(axis=1)).astype(np.int8)
    xy, angle = placed(points, candidates.planes.shape[1:], shape)
    return Edgelets(xy, angle, strength, polarity, contrast, SPACING * scale, shape, kind="boundaries")
