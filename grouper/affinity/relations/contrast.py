"""Popout: bars attract their like and repel the rest, by orientation and length."""

import numpy as np
from scipy import sparse

from grouper.affinity.relations.ties import MOST_PAIRS, check_reach, mutual
from grouper.errors import GrouperError
from grouper.geometry.neighbours import nearest
from grouper.model import Edgelets, Floats, Ints, Relations

# A ratio of lengths that counts as much as the default `sigma` in orientation.
LENGTH_RATIO = 1.15
# Between unlike bars, the repulsion if one is in a coherent texture and the attraction if neither is.
REPULSION, FLOOR = 0.3, 0.1
# A perfect split earns 2. Below this figure nothing pops out.
LEAST_CRITERION = 1.92


def contrast(bars: Edgelets, radius: float = 6.0, sigma: float = 10.0) -> Relations:
    """Feature contrast within `radius` spacings, where `sigma` degrees are just alike.

    Only a bar that belongs to a coherent texture repels, and bars that belong to none hold weakly together.
    So a coherent patch stands out from a random ground as well as the reverse.
    """
    check_reach(radius, sigma)
    n = len(bars)
    count = min(n - 1, max(4, round(np.pi * radius**2)))
    if n * count > MOST_PAIRS:
        raise GrouperError(f"a radius of {radius:g} makes more than {MOST_PAIRS:,} pairs; lower it")
    if n < 3:
        return Relations(sparse.csr_array((n, n)), sparse.csr_array((n, n)), bars)
    other, place = nearest(bars.xy, count), bars.xy @ [1, 1j]
    distance = np.abs(place[other] - place[:, None])
    near = np.exp(-((distance / (radius * np.median(distance[:, :4].mean(axis=1)) or 1)) ** 2)) + 1e-3
    alike = _alike(bars, other, sigma)
    # How like its nearest neighbours a bar is, averaged over the bars like it.
    coherence = alike[:, :4].mean(axis=1)
    coherence = (coherence + (near * alike * coherence[other]).sum(axis=1)) / (1 + (near * alike).sum(axis=1))
    order = (np.maximum(coherence[:, None], coherence[other]) / (coherence.max() or 1)) ** 2
    weights = (near * (alike + (1 - alike) * (FLOOR - (REPULSION + FLOOR) * order))).ravel()
    pairs = np.c_[np.arange(n).repeat(count), other.ravel()]
    return Relations(mutual(n, pairs, weights), mutual(n, pairs, -weights), bars, 0.0, 2, LEAST_CRITERION)


def _alike(bars: Edgelets, other: Ints, sigma: float) -> Floats:
    """From 0 to 1, how like each bar is to each of its `other`s."""
    squared = (np.degrees((bars.angle[:, None] - bars.angle[other] + np.pi / 2) % np.pi - np.pi / 2) / sigma) ** 2
    if bars.length is not None:
        if bars.length.min() <= 0:
            raise GrouperError("every length must be positive")
        squared += (np.log(bars.length[:, None] / bars.length[other]) / np.log(LENGTH_RATIO)) ** 2
    return np.asarray(np.exp(-squared / 2))
