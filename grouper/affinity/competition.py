"""Competition: an edgelet is ground, or has one predecessor and one successor.

Belief propagation over that constraint turns the links' likelihood ratios into probabilities.
"""

import math
from typing import NamedTuple

import numpy as np

from grouper.affinity.links import Links
from grouper.jit import kernel
from grouper.model import Floats, Ints


class Beliefs(NamedTuple):
    """The links that survive competition, and what they say about each edgelet.

    `figure` is the probability of lying on a contour, and `evidence` the expected log likelihood
    ratio, in nats, that the edgelet adds to it.
    """

    links: Links
    probability: Floats
    figure: Floats
    evidence: Floats


def compete(links: Links, odds: Floats, open_end: Floats, sweeps: int) -> Beliefs:
    """Let links compete for ends, given each edgelet's prior odds of being figure and the weight of stopping there."""
    offers, totals = _propagate(links.ends, links.ratio, odds, open_end, sweeps)
    link_odds = offers[:, 0] * offers[:, 1] / links.ratio
    kept = np.flatnonzero(link_odds > 0.005)
    links = Links(links.ends[kept], links.geometry[kept], links.ratio[kept])
    probability = link_odds[kept] / (1 + link_odds[kept])
    figure = 1 - 1 / (1 + odds * totals[::2] * totals[1::2])
    halves = np.repeat(probability * np.log(links.ratio) / 2, 2)
    evidence = np.bincount(links.ends.ravel() // 2, halves, len(odds)) + figure * np.log(odds)
    return Beliefs(links, probability, figure, evidence)


@kernel
def _propagate(ends: Ints, ratio: Floats, odds: Floats, open_end: Floats, sweeps: int) -> tuple[Floats, Floats]:
    """What each link offers its two ends, and each end's total S of offers and `open_end`.

    Through a link that offers it mu, an end passes on odds S' / (1 + odds (S - mu) S'), where S' is
    the total at the edgelet's other end. Updates are damped by a geometric mean.
    """
    offers, totals = np.empty((len(ratio), 2)), np.zeros(2 * len(odds))
    for end in range(len(totals)):
        totals[end] = open_end[end >> 1]
    for link in range(len(ratio)):
        for side in range(2):
            offers[link, side] = ratio[link]
            totals[ends[link, side]] += ratio[link]
    for sweep in range(sweeps):
        for step in range(len(ratio)):
            link = len(ratio) - 1 - step if sweep % 2 else step
            for side in range(2):
                near, far = ends[link, side], ends[link, 1 - side]
                onward = odds[far >> 1] * totals[far ^ 1]
                rivals = max(totals[far] - offers[link, 1 - side], open_end[far >> 1])
                offer = math.sqrt(offers[link, side] * ratio[link] * onward / (1 + rivals * onward))
                totals[near] = max(totals[near] + offer - offers[link, side], open_end[near >> 1])
                offers[link, side] = offer
    return offers, totals
