"""Edgelets from images."""

from typing import NamedTuple

import numpy as np

from grouper.elements import cue, edges
from grouper.elements.context import reconsider
from grouper.elements.scales import placed
from grouper.elements.spacing import SPACING, space_evenly
from grouper.elements.strokes import centre_strokes
from grouper.imaging.perceptron import fitted
from grouper.imaging.planes import blur
from grouper.model import Edgelets, Floats

SMOOTHING = 1.2
# Edgelets that are less likely than this to lie on a boundary are dropped.
LEAST_STRENGTH = 0.18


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
