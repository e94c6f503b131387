"""Edgelets from another detector's map of edges."""

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.crests import find_crests
from grouper.elements.levels import placed, reduced
from grouper.errors import GrouperError
from grouper.imaging.scales import checked
from grouper.model import MAX_PIXELS, Edgelets, Floats

# Lower crests are dropped.
LEAST = 0.18
# A map with edges thicker than this many pixels is reduced until they are not.
THICKEST = 4.0
# Enough blur to round off a staircase of pixels, or the flat top of a saturated edge.
SMOOTHING = 1.1


@checks_arguments
def extract_edge_map(probability: ArrayLike, *, scale: float | None = None) -> Edgelets:
    """Edgelets along the crests of a map of edge probabilities, each as strong as the map is there.

    Parameters
    ----------
    probability : (height, width)
        From 0 to 1, or the whole range of 8 or 16 bits. Edges may be thick or thin, and dark on white.
    scale
        Read the map this many times smaller. By default it is reduced only if its edges are over 4 px thick.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> probability = np.zeros((60, 120))
    >>> probability[30, 10:110] = 0.9
    >>> len(grouper.find_contours(grouper.extract_edge_map(probability)))
    1
    """
    pixels, _ = checked(probability, scale, MAX_PIXELS)
    chances = _chances(pixels)
    scale = scale or max(1.0, _thickness(chances) / THICKEST)
    heights = reduced(chances[None], scale)[0]
    return placed(find_crests(heights, LEAST, SMOOTHING), heights.shape, pixels.shape, scale)


def _chances(pixels: np.ndarray) -> Floats:
    """A map as probabilities, with 0 off the edges and where there is no data."""
    channels = np.atleast_3d(pixels)
    low, high = float(np.fmin.reduce(pixels, axis=None)), float(np.fmax.reduce(pixels, axis=None))
    whole = pixels.dtype.kind == "u" and pixels.itemsize <= 2 and high > 1
    full = float(np.iinfo(pixels.dtype).max) if whole else 1.0
    if low < -1e-3 or high > 1.001 * full:
        raise GrouperError(f"an edge map of {pixels.dtype} must run from 0 to 1, not from {low:g} to {high:g}")
    if (np.ptp(channels[::3, ::3].astype(np.float32), axis=2) > 0.1 * full).any():
        raise GrouperError("an edge map must be grey, but this is in colour")
    chances = (channels[..., 0] / np.float32(full)).astype(np.float32).clip(0, 1)
    dark_on_white = np.count_nonzero(chances > 0.5) > np.count_nonzero(chances <= 0.5)
    return np.nan_to_num(1 - chances if dark_on_white else chances)


def _thickness(chances: Floats) -> float:
    """The mean width of the edges at half the map's height: twice their area over the length of their outline."""
    marked = chances > chances.max() / 2
    crossings = np.count_nonzero(marked[1:] != marked[:-1]) + np.count_nonzero(marked[:, 1:] != marked[:, :-1])
    return 2 * int(np.count_nonzero(marked)) / (np.pi / 4 * int(crossings)) if crossings else 0.0
