"""The default method with one part at a time taken out. Each stand-in has a number to tune."""

from unittest.mock import patch

import numpy as np
from scipy import sparse

import grouper
from grouper.affinity.contours import from_table, wt
from grouper.affinity.contours.competition import Beliefs
from grouper.affinity.contours.links import find_links


def _default(edgelets: grouper.Edgelets, _: None = None) -> np.ndarray:
    return grouper.find_contours(edgelets).labels > 0


def _without_links(edgelets: grouper.Edgelets, gain: float) -> np.ndarray:
    """The paper's bare walk in the place of the likelihood ratio: no noise, corners, or estimate of the clutter."""

    def bare(model, *scene):
        links = find_links(model, *scene)
        r, a, b = links.geometry.T
        return links._replace(ratio=np.outer(gain * wt.transition(r.clip(0.25), a, b, 0.03, 4) + 1e-9, model.shares))

    with patch.object(from_table, "find_links", bare):
        return _default(edgelets)


def _without_competition(edgelets: grouper.Edgelets, doubt: float) -> np.ndarray:
    """Each link is judged by its own ratio, against odds of `doubt` to 1."""

    def alone(links, prior, _):
        ratio = links.ratio[:, : prior.figure_kinds]
        chance = ratio.sum(axis=1) / (ratio.sum(axis=1) + doubt)
        kept, figure = chance > 0.005, np.zeros(len(prior.odds))
        np.maximum.at(figure, links.ends // 2, chance[:, None])
        evidence = figure * np.log(doubt * figure / (1 - figure) + 1e-9).clip(0)
        return Beliefs(links.ends[kept], chance[kept], figure, evidence, links.geometry[kept])

    with patch.object(from_table, "compete", alone):
        return _default(edgelets)


def _without_reach(edgelets: grouper.Edgelets, alpha: float) -> np.ndarray:
    """The game is played on the links' probabilities, and peeled for as long as it pays."""
    affinity = grouper.edgelet_affinity(edgelets)
    links = sparse.coo_array((affinity.link_weight, tuple(affinity.link_ends.T // 2)), shape=(len(edgelets),) * 2)
    return grouper.ess_groups(links + links.T, alpha=alpha).labels > 0


def _without_ess(edgelets: grouper.Edgelets, least: float) -> np.ndarray:
    """A threshold on each edgelet's probability after competition, which gives a figure but no groups."""
    return from_table.infer(edgelets, wt.BENDS)[0].figure > least


VARIANTS = {
    "Everything": (_default, (None,)),
    "Without links": (_without_links, (1, 2, 3, 5, 10)),
    "Without competition": (_without_competition, (3, 6, 10, 20, 40)),
    "Without reach": (_without_reach, (0, 0.25, 0.5, 1, 1.5)),
    "Without the ESS step": (_without_ess, (0.1, 0.3, 0.5, 0.7, 0.9)),
}
