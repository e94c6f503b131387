"""Beliefs about the links among an image's edgelets, whose spacing and noise are known.

An image's texture lines up as well as its outlines do, so here the boundary cue carries most of the
evidence. The constants were chosen on the BSDS500 training photographs and on drawings.
"""

import numpy as np

from grouper.affinity.competition import Beliefs, Prior, compete
from grouper.affinity.links import LinkModel, find_links
from grouper.affinity.neighbours import nearest
from grouper.model import Edgelets, Floats

NEIGHBOURS = 16
SWEEPS = 12
# Straight, gently bent and wiggly steps, and corners.
SHARES = np.array([0.08, 0.4, 0.39, 0.13])
# Edgelets per squared spacing and radian against which a link is weighed.
CLUTTER = 0.2


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet."""
    spacing = np.full(len(edgelets), edgelets.spacing or 1.0)
    model = LinkModel(bends, SHARES, 1.0, position_noise=0.18, angle_noise=0.13, even=0.65, gap=9.0)
    links = find_links(model, edgelets, spacing, nearest(edgelets.xy, NEIGHBOURS), CLUTTER / spacing**2)
    strength = np.clip(edgelets.strength, 0.001, 0.975)[:, None]
    # The ceiling keeps a contour from curling round to collect one strong edgelet.
    odds = np.minimum(4.2 * (strength / (1 - strength)) ** 2.7, 50)
    # The surer a boundary is, the less likely it is to stop.
    prior = Prior(odds, 0.04 * (1 - strength) ** 0.7, follows=np.ones((1, 1)), figure_kinds=1)
    return compete(links._replace(ratio=links.ratio.sum(axis=1, keepdims=True)), prior, SWEEPS), spacing
