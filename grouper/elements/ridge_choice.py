"""Which of the network's ridges to believe, at which scale, and in which shade."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from scipy.special import expit, logit

from grouper.elements.crests import along_chains, sample
from grouper.elements.levels import Level, merged
from grouper.model import Bools, Edgelets, Floats, Ints

# Crests down to this height become edgelets, since faint ones carry a crack through its gaps.
FAINTEST = 0.05
# Heights and widths are averaged over this many edgelets each way.
STRETCH = 6
# Sure ridges keep others company within about this many spacings.
NEIGHBOURHOOD = 60
# From the first clarity to the second, a ridge's odds rise to this factor: what is plain to see needs no network.
PLAIN, PLAIN_ODDS = (10.0, 25.0), 12.0
# A hairline is thinner than this many pixels. Fewer edgelets on them than the second figure may be chance.
HAIRLINE, HAIRLINES = 3.0, 30
# A ridge is doubtful between these heights.
DOUBTFUL = (0.25, 0.6)


class Reading(NamedTuple):
    """A `Level` whose strengths are the network's heights, with the `Measured.clarity` of each edgelet."""

    edgelets: Edgelets
    chain: Ints
    clarity: Floats


class Rules(NamedTuple):
    """How the network's heights become strengths. `scripts/fit/ridges.py` searches for the numbers.

    Attributes
    ----------
    sure
        A stretch of ridge is sure by as much as its height passes this.
    alone, accompanied
        The factor on an edgelet's odds where nothing near it is sure, and where much is.
    company
        The sum of sureness nearby that takes it half of the way from the one to the other.
    coarse, enlarged
        Further factors on the odds where the image was reduced after a finer reading, and where it was enlarged.
    thin, wide
        A ridge is left to a finer scale below the first width, and to a coarser from the second, in a level's pixels.
    margin
        How much stronger a coarser level must be to take a ridge over.
    """

    sure: float
    alone: float
    accompanied: float
    company: float
    coarse: float
    enlarged: float
    thin: float
    wide: float
    margin: float


RULES = Rules(
    sure=0.6, alone=0.08, accompanied=1.0, company=6.0, coarse=1.0, enlarged=0.7, thin=3.2, wide=10.0, margin=0.05
)


def chosen(shades: list[list[Reading]], rules: Rules = RULES) -> Edgelets:
    """One set of edgelets from the levels of each shade: that of the shade with the most evidence."""
    found = []
    for levels in shades:
        judged = [_judged(level, rules, level is levels[0], level is levels[-1]) for level in levels]
        edgelets = merged(judged, rules.margin)
        found.append(edgelets.subset(~_inside_broader(edgelets)))
    return max(found, key=_evidence)


def has_hairlines(level: Reading) -> bool:
    """Whether a level has fine ridges, and so many doubtful hairlines that a closer look should pay."""
    edgelets, chain, _ = level
    assert edgelets.width is not None
    height = along_chains(edgelets.strength, chain, STRETCH)
    sure = np.count_nonzero((height > DOUBTFUL[1]) & (edgelets.width < 2 * HAIRLINE))
    doubtful = np.count_nonzero((height > DOUBTFUL[0]) & (height < DOUBTFUL[1]) & (edgelets.width < HAIRLINE))
    return bool(min(sure, doubtful) > HAIRLINES and doubtful > sure / 5)


def _judged(level: Reading, rules: Rules, finest: bool, coarsest: bool) -> Level:
    """A level with strengths in the place of the network's heights."""
    edgelets, chain, clarity = level
    assert edgelets.width is not None and edgelets.scale is not None
    if not len(edgelets):
        return Level(edgelets, chain)
    scale = edgelets.scale[0]
    width = along_chains(edgelets.width / scale, chain, STRETCH)
    plainness = np.interp(along_chains(clarity, chain, STRETCH), PLAIN, (0, 1))
    height = _with_odds(edgelets.strength, PLAIN_ODDS**plainness)
    too_wide = np.interp(width / rules.wide, (0.5, 1), (0, 1)) * (not coarsest)
    if scale < 1:
        height = _with_odds(height, rules.enlarged)
    if not finest:
        height = _with_odds(height, rules.coarse if scale > 1 else 1) * np.interp(width / rules.thin, (0.7, 1), (0, 1))

    sureness = (along_chains(height, chain, STRETCH) - rules.sure).clip(0) * (1 - too_wide)
    nearby = _nearby(edgelets, sureness)
    share = nearby / (nearby + rules.company)
    strength = _with_odds(height, rules.alone ** (1 - share) * rules.accompanied**share)
    strength *= 1 - too_wide / 4

    kept = strength > FAINTEST
    return Level(replace(edgelets, strength=strength).subset(kept), chain[kept])


def _with_odds(probability: Floats, factor: Floats | float) -> Floats:
    return np.asarray(expit(logit(probability) + np.log(factor)))


def _nearby(edgelets: Edgelets, values: Floats) -> Floats:
    """For each edgelet of a level, the sum of all values, weighted by a Gaussian of their distance that starts at 1."""
    sigma = 3
    xy = (edgelets.xy + 0.5) * sigma / (NEIGHBOURHOOD * edgelets.spacings[0])
    column, row = np.rint(xy).astype(np.int64).T
    grid = np.zeros((row.max() + 2, column.max() + 2))
    np.add.at(grid, (row, column), values)
    return 2 * np.pi * sigma**2 * sample(ndimage.gaussian_filter(grid, sigma, mode="constant"), xy)


def _inside_broader(edgelets: Edgelets) -> Bools:
    """Which edgelets are grain inside a stronger ridge that was found at a coarser scale."""
    assert edgelets.width is not None
    spacing = edgelets.spacings
    broad = np.flatnonzero((spacing > spacing.min(initial=np.inf)) & (edgelets.strength > 0.5))
    if not len(broad):
        return np.zeros(len(edgelets), bool)
    distance, nearest = KDTree(edgelets.xy[broad]).query(edgelets.xy, distance_upper_bound=edgelets.width.max())
    other = broad[nearest % len(broad)]
    lesser = (spacing < spacing[other]) & (edgelets.strength < edgelets.strength[other])
    return np.asarray(lesser & (distance < edgelets.width[other] / 2))


def _evidence(edgelets: Edgelets) -> float:
    """The length of ridge, in which sure stretches count far more than doubtful ones."""
    return float(edgelets.strength**4 @ edgelets.spacings)
