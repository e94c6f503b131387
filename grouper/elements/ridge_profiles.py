"""What the image itself shows across a ridge. Where that is plain, it is more exact than the network's maps."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from grouper.elements.crests import Crests, along_chains, sample
from grouper.elements.walking import SPACING
from grouper.model import Bools, Floats

# A profile runs to each side in this many steps, as far as the estimated width and this many pixels more.
STEPS, BEYOND = 12, 2.5
# Its last steps are the bank.
BANK = 4
# Profiles are averaged over the first number of edgelets each way, and a bank's roughness over the second.
AVERAGED, STRETCH = 2, 5
# No bank is taken to be smoother than this share of the image's range.
LEAST_ROUGHNESS = 0.01
# Measurements count if a ridge's contrast is this many times the roughness of its banks.
CLEAR = 6.0
# The image's blur widens lines that are thinner than this, for which the network allows.
THINNEST = 2.5


class Measured(NamedTuple):
    """For each crest, in the pixels of its level.

    Attributes
    ----------
    xy, width
        The middle of the ridge, and its full width at half its contrast.
    clarity
        Its contrast with the less distinct of its banks, over that bank's roughness.
    absent
        Whether the crest runs on past the end of a clear ridge.
    """

    xy: Floats
    width: Floats
    clarity: Floats
    absent: Bools


def measured(planes: Floats, sign: int, crests: Crests, estimate: Floats) -> Measured:
    """Measure the bright (`sign` 1) or dark (-1) ridges in some planes, near an `estimate` of their widths."""
    step = (estimate + BEYOND) / STEPS
    single = sign * np.array([_profile(planes, crests, way * step) for way in (1, -1)])
    sides = along_chains(single, crests.chain, AVERAGED)
    top = sides[:, :2].mean(axis=1).max(axis=0)
    contrast = top - sides[:, -BANK:].mean(axis=1)
    clarity = contrast / _roughness(single[:, -BANK:].mean(axis=1), crests)

    one, other = step * _steps_down_to(top - contrast / 2, sides)
    clear = (clarity.min(axis=0) > CLEAR) & (estimate > THINNEST)
    shift = along_chains(clear * (one - other) / 2, crests.chain, AVERAGED)
    xy = crests.xy + shift[:, None] * crests.normal
    return Measured(xy, np.where(clear, one + other, estimate), clarity.min(axis=0), _absent(single, clarity, crests))


def _profile(planes: Floats, crests: Crests, step: Floats) -> Floats:
    """(STEPS + 1, n) brightnesses, from each crest outward along its normal."""
    stride = step[:, None] * crests.normal
    return np.array([sample(planes, crests.xy + count * stride).mean(axis=0) for count in range(STEPS + 1)])


def _roughness(banks: Floats, crests: Crests) -> Floats:
    """The standard deviation along each bank."""
    variance = along_chains(banks**2, crests.chain, STRETCH) - along_chains(banks, crests.chain, STRETCH) ** 2
    return np.sqrt(variance.clip(0) + LEAST_ROUGHNESS**2)


def _steps_down_to(levels: Floats, sides: Floats) -> Floats:
    """Where the profile on each side first falls below its level, to a fraction of a step."""
    first = 1 + (sides[:, 1:] < levels[:, None]).argmax(axis=1)
    above, below = (np.take_along_axis(sides, place[:, None], axis=1)[:, 0] for place in (first - 1, first))
    share = (above - levels) / np.maximum(above - below, 1e-9)
    return np.asarray(first - 1 + share.clip(0, 1))


def _absent(single: Floats, clarity: Floats, crests: Crests) -> Bools:
    """Which crests have under half the contrast of the clear ridge that they belong to."""
    own = (single[:, :2].max(axis=(0, 1)) - single[:, -BANK:].mean(axis=1).min(axis=0)).clip(1e-6)
    usual = along_chains(own**2, crests.chain, STRETCH) / along_chains(own, crests.chain, STRETCH)
    clear = along_chains(clarity.max(axis=0), crests.chain, STRETCH) > 2 * CLEAR
    needed = clear * usual / 2

    # A scrap belongs to the ridge beside it.
    scrap = np.bincount(crests.chain)[crests.chain] < STRETCH
    nearest = KDTree(crests.xy[~scrap]).query(crests.xy[scrap], distance_upper_bound=3 * SPACING)[1]
    needed[scrap] = np.append(needed[~scrap], 0)[nearest]
    return np.asarray(own < needed)
