"""Attraction and repulsion between nearby regions, from how alike their colours are."""

import numpy as np
from scipy.spatial import KDTree

from grouper.affinity.relations.ties import MOST_PAIRS, check_reach, inner, mutual
from grouper.errors import GrouperError
from grouper.model import Floats, Ints, Regions, Relations


def similarity(regions: Regions, radius: float = 1.0, sigma: float = 0.1) -> Relations:
    """Attraction alone: proximity times exp(-x^2 / 2), where x is the difference in colour over `sigma`."""
    pairs, near, squared = _neighbours(regions, radius, sigma)
    return _signed(regions, pairs, near * (np.exp(-squared / 2) + 1e-6))


def mexican_hat(regions: Regions, radius: float = 1.0, sigma: float = 0.2) -> Relations:
    """Proximity times exp(-x^2 / 2) - exp(-x^2 / 18) / 3, whose negative part is repulsion."""
    pairs, near, squared = _neighbours(regions, radius, sigma)
    return _signed(regions, pairs, near * (np.exp(-squared / 2) - np.exp(-squared / 18) / 3))


def _signed(regions: Regions, pairs: Ints, weights: Floats) -> Relations:
    n = len(regions)
    return Relations(mutual(n, pairs, weights) + inner(regions), mutual(n, pairs, -weights), regions)


def _neighbours(regions: Regions, radius: float, sigma: float) -> tuple[Ints, Floats, Floats]:
    """Pairs that touch or lie within `radius` mean spacings, their proximity, and x^2."""
    check_reach(radius, sigma)
    n, pairs, near = len(regions), regions.pairs, regions.border
    if n * min(n, np.pi * radius**2) / 2 > MOST_PAIRS:
        raise GrouperError(f"a radius of {radius:g} makes more than {MOST_PAIRS:,} pairs; lower it, or use --scale")
    if radius > 1:
        spacing = np.sqrt(regions.tiles.size / n)
        further = KDTree(regions.centres).query_pairs(radius * spacing, output_type="ndarray")
        further = further[~np.isin(further @ [n, 1], pairs @ [n, 1])]
        distance = np.linalg.norm(np.subtract(*regions.centres[further.T]), axis=1) / spacing
        side = np.sqrt(regions.area[further].min(axis=1))
        pairs, near = np.r_[pairs, further], np.r_[near, side * np.exp((1 - distance**2) / radius**2)]
    return pairs, near, (np.subtract(*regions.colour[pairs.T]) ** 2).sum(axis=1) / sigma**2
