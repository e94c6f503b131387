"""How likely the border between two patches is to part two regions."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from grouper.elements.patches import (
    AREA,
    BOUNDARY,
    BROAD,
    COLOUR,
    DETAIL,
    EDGE,
    FIGURE,
    GRADIENT,
    SLOPE,
    SQUARE,
    Patches,
)
from grouper.model import Floats
from grouper.model.regions import PARTING

# What each of the `cues` adds to the log odds. scripts/fit/borders.py fits them.
WEIGHTS = frozendict(
    bias=-3.6,
    boundary=4.0,
    broad=1.2,
    edge=0.81,
    light=0.6,
    hue=2.3,
    grain=0.44,
    figure=1.48,
    size=0.29,
)

# However small a patch is, a border parts it from its neighbour if the network is this sure of it at some size...
SURE = 0.65
# ...or if it sees a trace of it, and the colours differ by this many times their spread.
TRACE, CRISP = 0.25, 3.5
# No patch is taken to be more even than this, so that rounding makes no crisp steps.
LEAST_SPREAD = 0.01
# A patch of fewer cells than this is a speck or a part of a blurred edge.
LEAST_AREA = 20
# A border needs a steeper gradient than rounding to whole numbers leaves in a smooth image.
LEAST_SLOPE = 0.01
# A reduced reading sees a small thing as one blot of boundary. So where a patch has under this share of the image,
# its border must also be steeper than the inside of one of the two patches.
SMALL = 0.001


def belief(patches: Patches, weights: Mapping[str, float] = WEIGHTS) -> Floats:
    """For each pair of patches, from 0 to 1. From `PARTING` up, they are two regions."""
    log_odds = sum(weights[name] * cue for name, cue in cues(patches).items())
    return np.maximum(expit(log_odds), _plainness(patches)) * _visibility(patches)


def cues(patches: Patches) -> dict[str, Floats]:
    """What makes people part two patches of a picture, with a number for each pair."""
    first, second = patches.pairs.T
    along = patches.along / patches.along[:, :1]
    mean = (patches.inside / patches.inside[:, :1]).astype(np.float32)
    step = mean[first, COLOUR] - mean[second, COLOUR]
    grain = np.log(mean[:, GRADIENT] + 0.003)
    size = np.log(patches.inside[:, AREA] / patches.inside[:, AREA].sum())
    return {
        "bias": np.ones(len(first), np.float32),
        "boundary": np.sqrt(along[:, BOUNDARY]),
        "broad": np.sqrt(along[:, BROAD]),
        "edge": np.sqrt(along[:, EDGE]),
        "light": np.sqrt(np.abs(step[:, 0])),
        "hue": np.sqrt(np.linalg.norm(step[:, 1:], axis=1)),
        "grain": np.abs(grain[first] - grain[second]),
        "figure": np.abs(mean[first, FIGURE] - mean[second, FIGURE]),
        "size": np.minimum(size[first], size[second]),
    }


def _plainness(patches: Patches) -> Floats:
    """A belief in borders that are plain to see, which does not ask how much of the picture they enclose."""
    first, second = patches.pairs.T
    area = patches.inside[:, AREA]
    colour = patches.inside[:, COLOUR] / area[:, None]
    variance = patches.inside[:, SQUARE] / area - (colour**2).sum(axis=1)
    spread = np.sqrt(np.maximum(variance, LEAST_SPREAD**2))
    contrast = np.linalg.norm(colour[first] - colour[second], axis=1) / (spread[first] + spread[second])

    along = patches.along / patches.along[:, :1]
    trace = np.maximum(along[:, DETAIL], along[:, EDGE])
    crisp = np.minimum(contrast / CRISP, trace / TRACE)
    # Each of these ratios is 1 where the border is just plain enough.
    ratio = np.maximum(along[:, DETAIL] / SURE, crisp)
    odds = PARTING / (1 - PARTING) * ratio**3
    return np.asarray(odds / (1 + odds))


def _visibility(patches: Patches) -> Floats:
    """A factor that is 1 for most borders, and just too low for one round a speck or where the image hardly changes."""
    area = patches.inside[patches.pairs, AREA].min(axis=1)
    slope = patches.along[:, SLOPE] / patches.along[:, 0]
    grain = (patches.inside[:, GRADIENT] / patches.inside[:, AREA])[patches.pairs].min(axis=1)
    small = area < SMALL * patches.inside[:, AREA].sum()
    ratio = np.minimum(area / LEAST_AREA, slope / np.maximum(small * grain, LEAST_SLOPE))
    return np.interp(ratio, [1, 2], [0.9 * PARTING, 1])
