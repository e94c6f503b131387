"""Beliefs about the links among a table's edgelets, whose unit, spacing and noise must be estimated."""

from heapq import nlargest
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from grouper.affinity.contours.clutter import local_density, orientation_excess
from grouper.affinity.contours.competition import Beliefs, Prior, compete
from grouper.affinity.contours.links import LinkModel, Links, find_links, step_densities
from grouper.affinity.contours.screening import promising, surroundings
from grouper.geometry.neighbours import nearest, rough_spacing
from grouper.model import Edgelets, Floats, Ints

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
# A larger table is screened first, with this one of the guesses.
SMALL, SCREENING_GUESS = 1500, 1
# The model is fitted on about this many edgelets at most.
SAMPLE = 4000


class Fit(NamedTuple):
    """A model, and the beliefs under it."""

    model: LinkModel
    beliefs: Beliefs

    def evidence(self) -> float:
        """How much speaks for its contours, in nats."""
        return float(self.beliefs.evidence.sum())


class Scene:
    """Some of a table's edgelets, with what the clutter is like around each."""

    def __init__(self, table: Edgelets, unit: Floats, odds: Floats, chosen: Ints) -> None:
        self.edgelets, self.unit, self.odds = table.subset(chosen), unit[chosen], odds[chosen]
        xy, angle = self.edgelets.xy, self.edgelets.angle
        around = nearest(xy, SURROUNDINGS)
        self.neighbours = np.ascontiguousarray(around[:, :NEIGHBOURS])
        self.density = local_density(xy, self.neighbours, self.unit)
        self.excess = orientation_excess(xy, np.cos(angle), np.sin(angle), around, self.unit)

    def believe(self, model: LinkModel, before: Beliefs | None = None) -> Fit:
        """The beliefs under a model, given those of an earlier round."""
        clutter = self.density
        evidence: Floats = np.zeros(len(self.unit))
        if before:
            # Where most neighbours are figure, they are not the clutter that a link must stand out from.
            figure_around = before.figure.astype(np.float32)[self.neighbours].mean(axis=1)
            clutter, evidence = clutter * np.clip(2 - 2 * figure_around, 0.1, 1), before.evidence
        links = find_links(model, self.edgelets, self.unit, self.neighbours, clutter)
        links = _with_texture(links, clutter * self.unit**2)
        return Fit(model, compete(links, _prior(self.odds, self.excess, model, evidence), SWEEPS))

    def best_fit(self, guesses: list[LinkModel]) -> Fit:
        """Beliefs and the model that they imply are found in turn, from the guesses with the most evidence."""
        fits = [self.believe(guess) for guess in guesses]
        for survivors in SURVIVORS:
            best = nlargest(survivors, fits, Fit.evidence)
            fits = [self.believe(_refit(*fit), fit.beliefs) for fit in best]
        return max(fits, key=Fit.evidence)


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, Floats]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours at each edgelet."""
    n, xy = len(edgelets), edgelets.xy
    unit, odds = rough_spacing(xy), _odds(edgelets.strength)
    guesses = [LinkModel(bends, SHARES, *guess) for guess in GUESSES]
    seeds: Ints = np.arange(n)
    chosen = seeds
    if n > SMALL:
        seeds = promising(edgelets, unit, odds, guesses[SCREENING_GUESS])
        chosen = surroundings(xy, seeds, SURROUNDINGS)
    if not len(chosen):
        return Beliefs(np.zeros((0, 2), np.int64), np.zeros(0), np.zeros(n), np.zeros(n)), unit

    scene = Scene(edgelets, unit, odds, chosen)
    if len(chosen) <= 2 * SAMPLE:
        fit = scene.best_fit(guesses)
    else:
        some = np.random.default_rng(0).choice(seeds, SAMPLE // SURROUNDINGS)
        model = Scene(edgelets, unit, odds, surroundings(xy, some, SURROUNDINGS)).best_fit(guesses).model
        fit = scene.believe(model, scene.believe(model).beliefs)
    return _of_whole_table(fit.beliefs, chosen, n), fit.model.spacing * unit


def _of_whole_table(beliefs: Beliefs, chosen: Ints, count: int) -> Beliefs:
    """Beliefs about some edgelets as beliefs about all, of which the others are ground."""
    figure, evidence = np.zeros((2, count))
    figure[chosen], evidence[chosen] = beliefs.figure, beliefs.evidence
    ends = 2 * chosen[beliefs.ends // 2] + beliefs.ends % 2
    return beliefs._replace(ends=ends, figure=figure, evidence=evidence)


def _odds(strength: Floats) -> Floats:
    """Each edgelet's odds of being figure, by its strength. Odds below 1 let chance chains in clutter die out."""
    positive = strength[strength > 0]
    relative = strength / np.median(positive) if len(positive) else np.ones(len(strength))
    return np.asarray(0.98 * np.clip(np.sqrt(relative), 0.001, 3))


def _with_texture(links: Links, clutter: Floats) -> Links:
    """Allow for clutter that lines up: in tiny fragments, which explain the shortest links, and in strands."""
    fragments = 1 + 3 * np.exp(-links.geometry[:, :1] / 0.3)
    strand = step_densities(STRAND, links.geometry)[:, 0] / np.sqrt(clutter[links.ends // 2].prod(axis=1))
    return links._replace(ratio=np.c_[links.ratio / fragments, strand])


def _prior(odds: Floats, excess: Floats, model: LinkModel, evidence: Floats) -> Prior:
    """The prior for the kinds of `model` and, last, for strands."""
    odds = odds / np.minimum(excess, excess**0.75)
    # Strands run only along a texture's own orientation.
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
