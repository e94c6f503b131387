"""Beliefs about the links among a table's edgelets, whose unit, spacing and noise must be estimated."""

from heapq import nlargest
from itertools import product

import numpy as np
from scipy.linalg import block_diag

from grouper.affinity.contours.clutter import local_density, orientation_excess
from grouper.affinity.contours.competition import Beliefs, Prior, compete
from grouper.affinity.contours.links import LinkModel, Links, find_links, step_densities
from grouper.geometry.neighbours import nearest, rough_spacing
from grouper.model import Edgelets, Floats

# Links and density look at the nearer count of neighbours, and texture at the wider.
NEIGHBOURS, SURROUNDINGS = 64, 192
SWEEPS = 20
# In each round, this many of the best models are fitted again.
SURVIVORS = (2, 1)
# Straight, gently bent and wiggly steps, and corners.
SHARES = np.array([0.325, 0.36, 0.3, 0.015])
# Spacing (over the rough guess), position noise, angle noise and evenness to start from: a table that
# was computed, one that was measured well, and one that was measured roughly.
GUESSES = ((0.67, 0.01, 0.01, 0.8), (1.1, 0.045, 0.035, 0.0), (1.0, 0.15, 0.12, 0.0))
# The starting model counts as this many observed links.
PRIOR_LINKS = 10.0
# How much likelier than by chance it is that two of those kinds of step follow each other on an outline.
FOLLOWS = np.array([[2.2, 0.65, 0.1, 1], [0.65, 1.7, 0.45, 1], [0.1, 0.45, 2.6, 1], [1, 1, 1, 1]])
# The steps of a texture's strands: straight, and sparse.
STRAND = LinkModel(np.array([[0, 0, 0, 0.001]]), np.array([1.0, 0.0]), 1.0, 0.06, 0.017, gap=4.5)
# The weight of stopping: tiny for a contour, which favours closure, and large for a strand.
OPEN_END, STRAND_OPEN_END = 1e-3, 0.25


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet.

    Beliefs and the model that they imply are found in turn, from the guesses with the most evidence.
    """
    xy, n = edgelets.xy, len(edgelets)
    around, unit = nearest(xy, SURROUNDINGS), rough_spacing(xy)
    neighbours = np.ascontiguousarray(around[:, :NEIGHBOURS])
    density = local_density(xy, neighbours, unit)
    excess = orientation_excess(xy, np.cos(edgelets.angle), np.sin(edgelets.angle), around, unit)
    del around

    def believe(model: LinkModel, before: Beliefs | None = None) -> tuple[Beliefs, LinkModel]:
        clutter = density
        if before:
            # Where most neighbours are figure, they are not the clutter that a link must stand out from.
            clutter = density * np.clip(2 - 2 * before.figure.astype(np.float32)[neighbours].mean(axis=1), 0.1, 1)
        links = _with_texture(find_links(model, edgelets, unit, neighbours, clutter), clutter * unit**2)
        prior = _prior(edgelets, excess, model, before.evidence if before else np.zeros(n))
        return compete(links, prior, SWEEPS), model

    def evidence(fit: tuple[Beliefs, LinkModel]) -> float:
        return float(fit[0].evidence.sum())

    fits = [believe(LinkModel(bends, SHARES, *guess)) for guess in GUESSES]
    for survivors in SURVIVORS:
        fits = [believe(_refit(model, beliefs), beliefs) for beliefs, model in nlargest(survivors, fits, evidence)]
    beliefs, model = max(fits, key=evidence)
    return beliefs, model.spacing * unit


def _with_texture(links: Links, clutter: Floats) -> Links:
    """Allow for clutter that lines up: in tiny fragments, which explain the shortest links, and in strands."""
    fragments = 1 + 3 * np.exp(-links.geometry[:, :1] / 0.3)
    strand = step_densities(STRAND, links.geometry)[:, 0] / np.sqrt(clutter[links.ends // 2].prod(axis=1))
    return links._replace(ratio=np.c_[links.ratio / fragments, strand])


def _prior(edgelets: Edgelets, excess: Floats, model: LinkModel, evidence: Floats) -> Prior:
    """The prior for the kinds of `model` and, last, for strands."""
    positive = edgelets.strength[edgelets.strength > 0]
    relative = edgelets.strength / np.median(positive) if len(positive) else np.ones(len(edgelets))
    # Odds below 1 let chance chains in clutter die out. Strands run only along a texture's own orientation.
    odds = 0.98 * np.clip(np.sqrt(relative), 0.001, 3) / np.minimum(excess, excess**0.75)
    strand_odds = 0.14 * np.maximum(excess - 1.3, 0) ** 0.6
    # An open contour should stop at its last good edgelet, and not stray on into the clutter.
    open_end = OPEN_END * np.exp(np.clip(2 * evidence, 0, 3))

    # Scale FOLLOWS so that, after any kind, the chances of the next add up to 1.
    scale = np.ones(len(FOLLOWS))
    for _ in range(20):
        scale = np.sqrt(scale / (FOLLOWS @ (scale * model.shares)))
    return Prior(
        np.c_[np.outer(odds, np.ones(len(FOLLOWS))), strand_odds],
        np.c_[np.outer(open_end, model.shares), np.full(len(odds), STRAND_OPEN_END)],
        block_diag(FOLLOWS * np.outer(scale, scale), 1),
        len(FOLLOWS),
    )


def _refit(model: LinkModel, beliefs: Beliefs) -> LinkModel:
    """One step of expectation maximisation for the spacing, its evenness, the noise and the shares."""
    likely = np.flatnonzero(beliefs.probability > 0.1)
    likely = likely[:: 1 + len(likely) // 4000]
    geometry, weight = beliefs.geometry[likely], beliefs.probability[likely]
    seen = weight.sum() + PRIOR_LINKS

    def best(candidates: list[tuple[LinkModel, float]]) -> LinkModel:
        """The candidate with the greatest log likelihood, less its penalty."""
        fits = [weight @ np.log(step_densities(m, geometry).sum(axis=1) + 1e-6) - cost for m, cost in candidates]
        return candidates[int(np.argmax(fits))][0]

    mean = float(weight @ geometry[:, 0] + PRIOR_LINKS * model.spacing) / seen
    model = best(
        [(model._replace(spacing=float(mean), even=0.0), 0.0), (model._replace(spacing=float(mean), even=0.8), 3.0)]
    )
    noisier = []
    for position, angle in product((0.5, 0.7, 1.0, 1.4, 2.0), repeat=2):
        candidate = model._replace(
            position_noise=min(max(model.position_noise * position, 0.01), 0.5),
            angle_noise=min(max(model.angle_noise * angle, 0.01), 0.3),
        )
        noisier.append((candidate, 4 * (np.log(position) ** 2 + np.log(angle) ** 2)))
    model = best(noisier)
    parts = step_densities(model, geometry) + 1e-9 * SHARES
    return model._replace(shares=(weight @ (parts / parts.sum(axis=1, keepdims=True)) + PRIOR_LINKS * SHARES) / seen)
