"""Structures of any size: an image is read at several scales, and each curve is kept from the one that shows it best.

A scale is how many times smaller the image is read. The reading at one scale is a level.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from grouper.elements.crests import Crests, along_chains
from grouper.elements.walking import SPACING
from grouper.model import Bools, Edgelets, Floats, Ints

# No level but the first has a side of fewer pixels than this.
SHORTEST_SIDE = 48
# Edgelets of two levels stand for the same curve within this many pixels of the coarser one.
SAME_CURVE = 2.0
# A coarser level must be this much stronger, on average over this many edgelets each way, to take a curve over.
MARGIN, STRETCH = 0.15, 12


class Level(NamedTuple):
    """The edgelets found at one scale, in the image's own pixels, and the `Crests.chain` of each."""

    edgelets: Edgelets
    chain: Ints


def scales_of(shape: tuple[int, ...], ratio: float = 2.0) -> list[float]:
    """The scales at which to read an image of this height and width, from 1 up."""
    scales = [1.0]
    while min(shape[:2]) / (scales[-1] * ratio) >= SHORTEST_SIDE:
        scales.append(scales[-1] * ratio)
    return scales


def reduced(planes: np.ndarray, ratio: float) -> Floats:
    """A stack of planes, `ratio` times smaller."""
    height, width = (max(1, round(side / ratio)) for side in planes.shape[1:])
    return resized(planes, (height, width))


def resized(planes: np.ndarray, cells: tuple[int, ...]) -> Floats:
    """A stack of planes, brought to this height and width."""
    if planes.shape[1:] == tuple(cells):
        return np.asarray(planes, np.float32)
    method = Image.Resampling.BICUBIC if cells[0] > planes.shape[1] else Image.Resampling.HAMMING
    pictures = (Image.fromarray(np.asarray(plane, np.float32)) for plane in planes)
    return np.array([picture.resize((cells[1], cells[0]), method) for picture in pictures])


def placed(crests: Crests, cells: tuple[int, ...], shape: tuple[int, ...], scale: float) -> Edgelets:
    """The crests of a map of the shape `cells` as edgelets without polarity in an image of `shape`."""
    stretch = np.array([shape[1] / cells[1], shape[0] / cells[0]])
    plain = Edgelets.from_arrays((crests.xy + 0.5) * stretch - 0.5, crests.angle, crests.strength)
    scales = np.full(len(plain), float(scale))
    return replace(plain, spacing=SPACING, scale=scales, shape=(shape[0], shape[1]), kind="boundaries")


def merged(levels: Sequence[Level], margin: float = MARGIN) -> Edgelets:
    """One set of edgelets from levels in order of rising scale. Finer ones keep a curve unless clearly weaker."""
    kept = levels[0].edgelets
    for coarse in levels[1:]:
        wins, loses = _contest(coarse, kept, margin)
        kept = kept.subset(~loses).followed_by(coarse.edgelets.subset(wins))
    return kept


def _contest(coarse: Level, fine: Edgelets, margin: float) -> tuple[Bools, Bools]:
    """Which edgelets of a coarser level are taken, and which finer ones give way to them."""
    edgelets = coarse.edgelets
    radius = SAME_CURVE * edgelets.spacings.max(initial=0) / SPACING
    pairs = KDTree(edgelets.xy).sparse_distance_matrix(KDTree(fine.xy), radius, output_type="ndarray")
    own, other = pairs["i"], pairs["j"]

    rival = _greatest(fine.strength[other], own, len(edgelets))
    lead = along_chains(edgelets.strength - rival, coarse.chain, STRETCH)
    wins = lead > margin
    # A finer edgelet that is the stronger belongs to some small thing that lies on the curve.
    winner = _greatest((wins * edgelets.strength)[own], other, len(fine))
    return wins, fine.strength < winner


def _greatest(values: Floats, owner: Ints, count: int) -> Floats:
    greatest = np.zeros(count)
    np.maximum.at(greatest, owner, values)
    return greatest
