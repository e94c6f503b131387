"""Beliefs about the links among a table's edgelets, whose unit, spacing and noise must be estimated."""

from itertools import product

import numpy as np

from grouper.affinity.clutter import local_density, texture_discount
from grouper.affinity.competition import Beliefs, compete
from grouper.affinity.links import LinkModel, find_links, step_densities
from grouper.affinity.neighbours import nearest, rough_spacing
from grouper.model import Edgelets, Floats

# Links and density look at the nearer count of neighbours, and texture at the wider.
NEIGHBOURS, SURROUNDINGS = 64, 192
SWEEPS = 30
REFITS = 2
# Straight, gently bent and wiggly steps, and corners.
SHARES = np.array([0.3, 0.35, 0.29, 0.06])
# Spacing (over the rough guess), position noise, angle noise and evenness to start from: a table that
# was computed, one that was measured well, and one that was measured roughly.
GUESSES = ((0.67, 0.01, 0.01, 0.8), (1.0, 0.035, 0.035, 0.0), (1.0, 0.15, 0.12, 0.0))
# The starting model counts as this many observed links.
PRIOR_LINKS = 10.0
# An edgelet's prior odds of being figure. Below 1, so that chance chains in clutter die out.
ODDS = 0.9
OPEN_END = 1e-4


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet.

    Beliefs and the model that they imply are found in turn, from the guess with the most evidence.
    """
    xy, n = edgelets.xy, len(edgelets)
    around, unit = nearest(xy, SURROUNDINGS), rough_spacing(xy)
    neighbours = np.ascontiguousarray(around[:, :NEIGHBOURS])
    density = local_density(xy, neighbours, unit)
    density *= texture_discount(xy, np.cos(edgelets.angle), np.sin(edgelets.angle), around, unit)
    del around
    positive = edgelets.strength[edgelets.strength > 0]
    relative = edgelets.strength / np.median(positive) if len(positive) else np.ones(n)
    odds = ODDS * np.clip(np.sqrt(relative), 0.001, 3)

    def believe(model: LinkModel, before: Beliefs | None = None) -> tuple[Beliefs, LinkModel]:
        clutter, open_end = density, np.full(n, OPEN_END)
        if before:
            # Where most neighbours are figure, they are not the clutter that a link must stand out from.
            clutter = density * np.clip(2 - 2 * before.figure.astype(np.float32)[neighbours].mean(axis=1), 0.1, 1)
            # An open contour should stop at its last good edgelet, and not stray on into the clutter.
            open_end *= np.exp(np.clip(2 * before.evidence, 0, 4))
        return compete(find_links(model, edgelets, unit, neighbours, clutter), odds, open_end, SWEEPS), model

    starts = (believe(LinkModel(bends, SHARES, *guess)) for guess in GUESSES)
    beliefs, model = max(starts, key=lambda start: start[0].evidence.sum())
    for _ in range(REFITS):
        beliefs, model = believe(_refit(model, beliefs), beliefs)
    return beliefs, model.spacing * unit


def _refit(model: LinkModel, beliefs: Beliefs) -> LinkModel:
    """One step of expectation maximisation for the spacing, its evenness, the noise and the shares."""
    likely = np.flatnonzero(beliefs.probability > 0.1)
    likely = likely[:: 1 + len(likely) // 4000]
    geometry, weight = beliefs.links.geometry[likely], beliefs.probability[likely]
    seen = weight.sum() + PRIOR_LINKS

    def best(candidates: list[tuple[LinkModel, float]]) -> LinkModel:
        """The candidate with the greatest log likelihood, less its penalty."""
        fits = [weight @ np.log(step_densities(m, geometry).sum(axis=1) + 1e-6) - cost for m, cost in candidates]
        return candidates[int(np.argmax(fits))][0]

    mean = float(weight @ geometry[:, 0] + PRIOR_LINKS * model.spacing) / seen
    model = best([(model._replace(spacing=mean, even=0.0), 0.0), (model._replace(spacing=mean, even=0.8), 3.0)])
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
