"""The maps that superpixels are made from: colour, and the network's evidence at several sizes."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from grouper.elements.levels import reduced, resized
from grouper.imaging.network import ModelLike, evidence
from grouper.imaging.planes import OPPONENTS
from grouper.model import Floats

# The picture as a whole is judged at this many pixels or fewer, which is about how the network learnt photographs.
PICTURE_PIXELS = 200_000
# A larger image is also searched for small things: at its own size, and then this many times smaller, and so on.
STEP = 3
# A reading that is less than this many times finer than the picture's would add nothing to it.
LEAST_ZOOM = 1.3


class RegionMaps(NamedTuple):
    """`colour` and `gradient` have the image's size. The others have the size that they were read at.

    Attributes
    ----------
    colour : (1 or 3, h, w)
        Light and, unless the image is grey, red-green and yellow-blue.
    gradient
        How fast the colour changes.
    boundary, edge, front_x, front_y, figure
        The network's maps of the picture as a whole.
    broad
        Its `boundary` at half of that size, where texture counts for less.
    detail
        The greatest `boundary` at any size from the picture's up to the image's own.
    """

    colour: Floats
    gradient: Floats
    boundary: Floats
    edge: Floats
    front_x: Floats
    front_y: Floats
    figure: Floats
    broad: Floats
    detail: Floats

    def full(self, plane: Floats) -> Floats:
        """One of the maps at the image's size."""
        return resized(plane[None], self.gradient.shape)[0]


def read_maps(planes: Floats, model: ModelLike = None) -> RegionMaps:
    """The maps of an image's `normalised` planes."""
    zoom = max(1.0, math.sqrt(planes[0].size / PICTURE_PIXELS))
    picture = reduced(planes, zoom)
    whole = evidence(picture, ["boundary", "edge", "front_x", "front_y"], model)
    broad = evidence(reduced(picture, 2), ["boundary"], model)["boundary"]

    detail = resized(whole["boundary"][None], planes.shape[1:])[0]
    scale = 1
    while scale * LEAST_ZOOM <= zoom:
        finer = evidence(reduced(planes, scale), ["boundary"], model)["boundary"]
        detail = np.maximum(detail, resized(finer[None], detail.shape)[0])
        scale *= STEP

    colour = planes if len(planes) == 1 else np.tensordot(np.array(OPPONENTS, np.float32), planes, axes=1)
    return RegionMaps(colour, _gradient(colour), figure=_figure(picture, model), broad=broad, detail=detail, **whole)


def _gradient(colour: Floats) -> Floats:
    squared = sum(ndimage.gaussian_gradient_magnitude(plane, 0.8) ** 2 for plane in colour)
    return np.asarray(np.sqrt(squared))


def _figure(picture: Floats, model: ModelLike) -> Floats:
    """The mean of the network's `figure` for the picture and for its mirror image."""
    plain = evidence(picture, ["figure"], model)["figure"]
    mirrored = evidence(picture[:, :, ::-1], ["figure"], model)["figure"]
    return (plain + mirrored[:, ::-1]) / 2
