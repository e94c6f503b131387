"""Beliefs about the links among an image's edgelets, whose spacing and noise are known.

An image's texture lines up as well as its outlines do, so here the cue carries most of the evidence.
`scripts/fit/links.py` fits the steps of boundaries and of ridges, which are in `fitted/links.json`.
"""

import numpy as np

from grouper.affinity.contours.competition import Beliefs, Prior, compete
from grouper.affinity.contours.crossings import across_crossings
from grouper.affinity.contours.forks import without_forks
from grouper.affinity.contours.links import LinkModel, find_links
from grouper.geometry.neighbours import nearest
from grouper.imaging.perceptron import numbers
from grouper.model import Edgelets, Floats

NEIGHBOURS = 16
SWEEPS = 12
# Edgelets per squared spacing and radian against which a link is weighed.
CLUTTER = 0.2


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet."""
    fit = numbers("links")["ridges" if edgelets.kind == "ridges" else "boundaries"]
    spacing = edgelets.spacings
    links = find_links(
        _link_model(bends, fit), edgelets, spacing, nearest(edgelets.xy, NEIGHBOURS), CLUTTER / spacing**2
    )
    strength = np.clip(edgelets.strength, 0.001, 0.975)[:, None]
    # The ceiling keeps a contour from curling round to collect one strong edgelet.
    odds = np.minimum(fit["odds"] * (strength / (1 - strength)) ** fit["power"], 50)
    # The surer a boundary is, the less likely it is to stop.
    prior = Prior(odds, fit["open_end"] * (1 - strength) ** 0.7, follows=np.ones((1, 1)), figure_kinds=1)
    beliefs = compete(links._replace(ratio=links.ratio.sum(axis=1, keepdims=True)), prior, SWEEPS)
    if edgelets.kind == "ridges":
        beliefs = across_crossings(beliefs, edgelets)
    return without_forks(beliefs), spacing


def _link_model(bends: Floats, fit: dict[str, float]) -> LinkModel:
    shares = np.array([fit[kind] for kind in ("straight", "bent", "wiggly", "corner")])
    noise = fit["position_noise"], fit["angle_noise"]
    return LinkModel(bends, shares / shares.sum(), 1.0, *noise, even=fit["even"], gap=fit["gap"])
