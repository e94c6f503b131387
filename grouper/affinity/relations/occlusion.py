"""Directed repulsion from what hides what, as the network and the shapes of the outlines tell it."""

import logging
import math
from dataclasses import replace

import numpy as np

from grouper.affinity.relations.intervening import STEEPNESS, intervening_contours
from grouper.affinity.relations.outline_cues import lead
from grouper.affinity.relations.pieces import Pieces
from grouper.affinity.relations.ties import one_way
from grouper.errors import GrouperError
from grouper.model import MAX_GROUPS, Floats, Regions, Relations
from grouper.model.regions import PARTING

# What each of the `cues` adds to the log odds that one piece is in front of another. scripts/fit/depth.py fits them.
WEIGHTS = frozendict(network=0.91, outline=-0.08, drawn_network=-0.78, drawn_outline=0.85)
# The shapes of outlines are judged at no more cells than this.
OUTLINE_CELLS = 250_000


def occlusion(regions: Regions) -> Relations:
    """Intervening contours, with a weak repulsion across each strong boundary from the side that owns it."""
    regions.require_evidence()
    level = _parting_level(regions)
    pieces = Pieces(regions, level)
    between_pieces = np.sum([WEIGHTS[name] * cue for name, cue in cues(regions, pieces).items()], axis=0)
    log_odds = between_pieces[tuple(pieces.labels[regions.pairs.T])]
    front, back = np.where(log_odds > 0, regions.pairs.T, regions.pairs.T[::-1])
    weights = np.exp(-STEEPNESS * level) / 2 * regions.border * np.tanh(np.abs(log_odds) / 2)
    return replace(intervening_contours(regions, level), repulsion=one_way(len(regions), front, back, weights))


def _parting_level(regions: Regions) -> float:
    """The least boundary level from `PARTING` up that leaves no more pieces than can be put in order."""
    count = len(Pieces(regions))
    if count <= MAX_GROUPS:
        return PARTING
    for level in np.unique(regions.boundary[regions.boundary > PARTING]).tolist():
        if (fewer := len(Pieces(regions, level))) <= MAX_GROUPS:
            logging.getLogger("grouper").warning(
                f"of {count:,} regions, only the {fewer} most distinct are put in order"
            )
            return float(level)
    raise GrouperError(f"{count:,} regions is past the limit of {MAX_GROUPS} that depth can order")


def cues(regions: Regions, pieces: Pieces) -> dict[str, Floats]:
    """Antisymmetric matrices of the evidence that piece i is in front of piece j, for those that touch.

    Outlines are exact in a drawing and ragged in a photograph, so each cue has a second weight for drawings.
    """
    network = _vote(regions, pieces)
    step = math.ceil(math.sqrt(regions.tiles.size / OUTLINE_CELLS))
    seen = lead(pieces.labels[regions.tiles[::step, ::step]])
    outline = np.pad(seen, (0, len(pieces) - len(seen)))
    drawn = _flatness(pieces)
    return {"network": network, "outline": outline, "drawn_network": drawn * network, "drawn_outline": drawn * outline}


def _vote(regions: Regions, pieces: Pieces) -> Floats:
    """The network's mean log odds along the border of each two pieces."""
    sides = tuple(pieces.labels[regions.pairs.T])
    votes, length = np.zeros((2, len(pieces), len(pieces)))
    np.add.at(votes, sides, regions.front * regions.border)
    np.add.at(length, sides, regions.border)
    return np.asarray((votes - votes.T) / np.maximum(length + length.T, 1))


def _flatness(pieces: Pieces) -> float:
    """Near 1 if every piece has one colour, and near 0 if a fifth of the colour's variance lies within pieces."""
    share = pieces.area / pieces.area.sum()
    between = share @ ((pieces.colour - share @ pieces.colour) ** 2).sum(axis=1)
    within = share @ pieces.spread**2
    return float((between / (between + within + 1e-12)) ** 12)
