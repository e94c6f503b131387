"""Competition: an edgelet is ground, or has one predecessor and one successor.

Belief propagation over that constraint turns the links' likelihood ratios into probabilities. A link
is of one of several kinds (straight, wiggly, part of a texture), and kinds tend to follow their like.
"""

import math
from typing import NamedTuple

import numpy as np

from grouper.affinity.contours.links import Links
from grouper.jit import kernel
from grouper.model import Floats, Ints


class Prior(NamedTuple):
    """What is expected of edgelets before their links are seen.

    Attributes
    ----------
    odds : (n, kinds)
        Each edgelet's odds of lying between links of each kind, against being ground.
    open_end : (n, kinds)
        The weight of stopping at each edgelet, in the place of a link's ratio.
    follows : (kinds, kinds)
        Symmetric: how much likelier than by chance it is that two kinds meet at an edgelet.
    figure_kinds
        The first so many kinds are contours. The rest compete with them, but are clutter.
    """

    odds: Floats
    open_end: Floats
    follows: Floats
    figure_kinds: int


class Beliefs(NamedTuple):
    """The links that survive competition with their probabilities, and what they say about each edgelet.

    `figure` is the probability of lying on a contour, and `evidence` the expected log likelihood
    ratio, in nats, that the edgelet adds to it.
    `geometry` is as in `Links`, for as long as the links are those that competed.
    """

    ends: Ints
    probability: Floats
    figure: Floats
    evidence: Floats
    geometry: Floats = np.zeros((0, 3))


def compete(links: Links, prior: Prior, sweeps: int) -> Beliefs:
    """Let links compete for the ends of edgelets."""
    link_odds, totals = _propagate(links.ends, links.ratio, prior.odds, prior.open_end, prior.follows, sweeps)

    def chance_of_figure(odds: Floats) -> Floats:
        return odds[:, : prior.figure_kinds].sum(axis=1) / (1 + odds.sum(axis=1))

    probability = chance_of_figure(link_odds)
    figure = chance_of_figure(prior.odds * np.einsum("nk,kj,nj->nk", totals[::2], prior.follows, totals[1::2]))
    kept = np.flatnonzero(probability > 0.005)
    links = Links(links.ends[kept], links.geometry[kept], links.ratio[kept, : prior.figure_kinds])
    halves = np.repeat(probability[kept] * np.log(links.ratio.sum(axis=1)) / 2, 2)
    evidence = np.bincount(links.ends.ravel() // 2, halves, len(figure)) + figure * np.log(prior.odds[:, 0])
    return Beliefs(links.ends, probability[kept], figure, evidence, links.geometry)


@kernel
def _propagate(
    ends: Ints, ratio: Floats, odds: Floats, open_end: Floats, follows: Floats, sweeps: int
) -> tuple[Floats, Floats]:
    """The odds of each link, and each end's total S of what its links and `open_end` offer, by kind.

    A link offers one end mu = ratio * message, where the message comes from its other end and is
    w / (1 + (S - mu) . w), with w = odds * (follows S') and S' the total at that edgelet's opposite end.
    Updates are damped by a geometric mean.
    """
    count, kinds = ratio.shape
    messages, totals, onward = np.empty((count, 2, kinds)), np.zeros((2 * len(odds), kinds)), np.zeros(kinds)
    for k in range(kinds):
        for end in range(len(totals)):
            totals[end, k] = open_end[end >> 1, k]
        for link in range(count):
            for side in range(2):
                messages[link, side, k] = 1.0
                totals[ends[link, side], k] += ratio[link, k]
    for sweep in range(sweeps):
        for step in range(count):
            link = count - 1 - step if sweep % 2 else step
            for side in range(2):
                near, far = ends[link, side], ends[link, 1 - side]
                rivals = 1.0
                for k in range(kinds):
                    beyond = 0.0
                    for j in range(kinds):
                        beyond += follows[k, j] * totals[far ^ 1, j]
                    onward[k] = odds[far >> 1, k] * beyond
                    others = totals[far, k] - ratio[link, k] * messages[link, 1 - side, k]
                    rivals += max(others, open_end[far >> 1, k]) * onward[k]
                for k in range(kinds):
                    message = math.sqrt(messages[link, side, k] * onward[k] / rivals)
                    change = ratio[link, k] * (message - messages[link, side, k])
                    totals[near, k] = max(totals[near, k] + change, open_end[near >> 1, k])
                    messages[link, side, k] = message
    link_odds = np.zeros((count, kinds))
    for link in range(count):
        for k in range(kinds):
            link_odds[link, k] = ratio[link, k] * messages[link, 0, k] * messages[link, 1, k]
    return link_odds, totals
