"""Beliefs about the links among an image's edgelets, whose spacing and noise are known.

An image's texture lines up as well as its outlines do, so here the edgelets' strengths carry most of the evidence.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grouper.affinity.contours.competition import Beliefs, Prior, compete
from grouper.affinity.contours.crossings import across_crossings
from grouper.affinity.contours.forks import without_forks
from grouper.affinity.contours.gaps import in_line_across_gaps
from grouper.affinity.contours.links import LinkModel, Links, find_links
from grouper.geometry.neighbours import nearest
from grouper.geometry.tracing import GAP
from grouper.model import Edgelets, Floats

NEIGHBOURS = 16
SWEEPS = 12
# Edgelets per squared spacing and radian against which a link is weighed.
CLUTTER = 0.2
# The ceiling on an edgelet's odds keeps a contour from curling round to collect one strong edgelet.
GREATEST_ODDS = 50
# A turn of this many radians from one edgelet to the next is no corner.
GENTLE_TURN = 0.1


class Curves(NamedTuple):
    """What is expected of one kind of curve. `scripts/fit/links.py` searches for the numbers of boundaries.

    Attributes
    ----------
    odds, power
        An edgelet's odds of being figure are `odds` times the odds of its strength to this `power`.
    open_end
        The weight of stopping, in the place of a link's likelihood ratio.
    least_bridge
        The likelihood ratio that a link across a gap needs. Ends that are merely near do not reach it.
    straight, bent, wiggly, corner
        How common each kind of step is.
    same_contrast, same_front
        From 0 to 1: how surely a contour keeps its change of colour, and its nearer side, from one edgelet to the next.
    concave
        The cost, in nats a radian, of a sharp turn away from the nearer side.
    position_noise, angle_noise, even, gap
        As in `LinkModel`.
    """

    odds: float
    power: float
    open_end: float
    least_bridge: float
    straight: float
    bent: float
    wiggly: float
    corner: float
    position_noise: float
    angle_noise: float
    even: float
    gap: float
    same_contrast: float = 0.0
    same_front: float = 0.0
    concave: float = 0.0


BOUNDARIES = Curves(
    odds=3.0,
    power=3.24,
    open_end=0.02,
    least_bridge=0.03,
    straight=0.2,
    bent=0.4,
    wiggly=0.4,
    corner=0.13,
    position_noise=0.252,
    angle_noise=0.13,
    even=0.65,
    gap=9.0,
    same_contrast=0.3,
    same_front=0.9,
    concave=6.0,
)
RIDGES = Curves(
    odds=2.14,
    power=3.24,
    open_end=0.02,
    least_bridge=0.0,
    straight=0.032,
    bent=0.4,
    wiggly=0.8,
    corner=0.13,
    position_noise=0.18,
    angle_noise=0.182,
    even=0.542,
    gap=5.62,
)


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet."""
    curves = RIDGES if edgelets.kind == "ridges" else BOUNDARIES
    links, prior = _links(edgelets, curves, bends), _prior(edgelets, curves)
    if edgelets.kind == "ridges":
        beliefs = across_crossings(compete(in_line_across_gaps(links), prior, SWEEPS), edgelets)
    else:
        beliefs = compete(links, prior, SWEEPS)
    # A spur could tie two ridges into one group, of which only the longer would be traced.
    return without_forks(beliefs, spurs=edgelets.kind != "ridges"), edgelets.spacings


def _links(edgelets: Edgelets, curves: Curves, bends: Floats) -> Links:
    shares = np.array([curves.straight, curves.bent, curves.wiggly, curves.corner])
    noise = curves.position_noise, curves.angle_noise
    model = LinkModel(bends, shares / shares.sum(), 1.0, *noise, even=curves.even, gap=curves.gap)
    spacing = edgelets.spacings
    softened = replace(edgelets, contrast=edgelets.contrast * np.sqrt(curves.same_contrast))
    links = find_links(model, softened, spacing, nearest(edgelets.xy, NEIGHBOURS), CLUTTER / spacing**2)

    ratio = links.ratio.sum(axis=1) * _by_front(edgelets, links, curves)
    kept = (links.geometry[:, 0] <= GAP) | (ratio > curves.least_bridge)
    return Links(links.ends[kept], links.geometry[kept], ratio[kept, None])


def _by_front(edgelets: Edgelets, links: Links, curves: Curves) -> Floats:
    """How much likelier each link is for what it does with the nearer side, which gives an edgelet a direction.

    An outline keeps the nearer side on the same hand, and its corners mostly turn toward that side. So at a T-junction
    the front object's outline runs on, and does not turn into the outline that it hides.
    """
    if edgelets.front is None:
        return np.ones(len(links.ends))
    on_right = 2 * edgelets.front - 1
    # Seen by one who leaves by each end, and so negated for one who enters by it.
    leaving = np.c_[on_right, -on_right].ravel()
    before, after = leaving[links.ends[:, 0]], -leaving[links.ends[:, 1]]
    turn_right = links.geometry[:, 2] - links.geometry[:, 1]
    turn_away = np.maximum(-turn_right * (before + after) / 2 - GENTLE_TURN, 0)
    return np.asarray((1 + curves.same_front * before * after) * np.exp(-curves.concave * turn_away))


def _prior(edgelets: Edgelets, curves: Curves) -> Prior:
    strength = np.clip(edgelets.strength, 0.001, 0.975)[:, None]
    odds = np.minimum(curves.odds * (strength / (1 - strength)) ** curves.power, GREATEST_ODDS)
    # The surer a boundary is, the less likely it is to stop.
    open_end = curves.open_end * (1 - strength) ** 0.7
    return Prior(odds, open_end, follows=np.ones((1, 1)), figure_kinds=1)
