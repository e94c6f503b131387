"""How likely each element is to belong to the main object: the network's guess, mended by the image's own parts."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, logit

from grouper.affinity.relations.pieces import Pieces
from grouper.model import Floats, Regions

# What each of the `cues` adds to the log odds. scripts/fit/figure.py fits them.
WEIGHTS = frozendict(bias=-0.28, own=0.61, part=0.19, likeness=0.52, stray=-0.56)
# A part is what boundaries of this level enclose.
PART = 0.35
# Elements are alike within these differences of light and the two hues, and this share of the image's side.
ALIKE, NEAR = (0.08, 0.046, 0.046), 0.2
NEIGHBOURS = 32
# Two even pieces are the same surface if their colours and spreads come to less than about this.
SAME_COLOUR = 0.06
# What being the same surface as the backdrop takes from the log odds.
HOLE = 6.0
# Below this the network sees no object. One may be too small for it, and then is whatever the level PLAIN encloses.
UNSEEN, PLAIN = 0.3, 0.8


def figure_belief(regions: Regions) -> Floats:
    """From 0 to 1 for each element."""
    regions.require_evidence()
    if regions.figure.max() < UNSEEN and regions.enclosure.max() >= PLAIN:
        log_odds = _log_odds(1.0 * (regions.enclosure >= PLAIN))
    else:
        log_odds = np.sum([WEIGHTS[name] * cue for name, cue in cues(regions).items()], axis=0)
    return np.asarray(expit(log_odds - HOLE * _like_the_backdrop(regions)))


def cues(regions: Regions) -> dict[str, Floats]:
    """The network's guess at each element, over its part and over those like it; and whether it strays."""
    parts = Pieces(regions, PART)
    return {
        "bias": np.ones(len(regions)),
        "own": _log_odds(regions.figure),
        "part": _log_odds(parts.mean(regions.figure)[parts.labels]),
        "likeness": _log_odds(_among_the_like(regions)),
        "stray": _straying(regions),
    }


def _log_odds(probability: Floats) -> Floats:
    return np.asarray(logit(probability.clip(0.01, 0.99)))


def _among_the_like(regions: Regions) -> Floats:
    """The mean guess over the elements that are nearest in colour and place."""
    places = np.c_[regions.colour / ALIKE, regions.centres / (NEAR * np.sqrt(regions.tiles.size))]
    tree = KDTree(places)
    means = []
    for some in np.array_split(places, 1 + len(places) // 100_000):
        distance, other = tree.query(some, range(1, min(NEIGHBOURS, len(places)) + 1))
        weights = regions.area[other] * np.exp(-(distance**2) / 2)
        means.append(np.average(regions.figure[other], axis=1, weights=weights))
    return np.concatenate(means)


def _straying(regions: Regions) -> Floats:
    """Near 1 in a likely patch that is apart from the main one and far smaller."""
    likely = regions.figure > 0.4 * regions.figure.max()
    patch = regions.joined(likely[regions.pairs].all(axis=1))
    mass = np.bincount(patch, likely * regions.figure * regions.area)
    return np.asarray(likely * (1 - mass[patch] / (mass.max() or 1)))


def _like_the_backdrop(regions: Regions) -> Floats:
    """Near 1 where an even backdrop shows, as it does through a hole."""
    pieces = Pieces(regions)
    backdrop = np.argmax(pieces.area * (1 - 2 * pieces.mean(regions.figure)))
    apart = np.linalg.norm(pieces.colour - pieces.colour[backdrop], axis=1) + pieces.spread + pieces.spread[backdrop]
    like = np.exp(-((apart / SAME_COLOUR) ** 4))
    like[backdrop] = 0
    return np.asarray(like[pieces.labels])
