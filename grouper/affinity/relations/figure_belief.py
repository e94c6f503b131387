"""How likely each element is to belong to the main object: the network's guess, mended by the image's own colours."""

import numpy as np
from scipy.special import expit, logit

from grouper.affinity.relations.pieces import Pieces
from grouper.model import Floats, Regions

# Two even pieces are the same surface if their colours and spreads come to less than about this.
SAME_COLOUR = 0.06
# What being the same surface as the backdrop takes from the log odds.
HOLE = 6.0
# A thing may be too small for the network to see. It has this belief if its outline is closed up to the level PLAIN.
ENCLOSED, PLAIN = 0.2, 0.8


def figure_belief(regions: Regions) -> Floats:
    """From 0 to 1 for each element."""
    regions.require_evidence()
    seen = np.maximum(regions.figure, ENCLOSED * (regions.enclosure >= PLAIN))
    log_odds = logit(seen.clip(0.002, 0.998))
    return np.asarray(expit(log_odds - HOLE * _like_the_backdrop(regions)))


def _like_the_backdrop(regions: Regions) -> Floats:
    """Near 1 where an even backdrop shows, as it does through a hole."""
    pieces = Pieces(regions)
    backdrop = np.argmax(pieces.area * (1 - 2 * pieces.mean(regions.figure)))
    apart = np.linalg.norm(pieces.colour - pieces.colour[backdrop], axis=1) + pieces.spread + pieces.spread[backdrop]
    like = np.exp(-((apart / SAME_COLOUR) ** 4))
    like[backdrop] = 0
    return np.asarray(like[pieces.labels])
