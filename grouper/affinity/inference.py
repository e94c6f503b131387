"""From edgelets to beliefs about their links, with the link model known (images) or estimated (tables)."""

from itertools import product

import numpy as np

from grouper.affinity.competition import Beliefs, compete
from grouper.affinity.links import LinkModel, find_links, step_densities
from grouper.affinity.neighbours import local_density, nearest, rough_spacing, texture_discount
from grouper.model import Edgelets, Floats

# Straight, gently bent and wiggly steps, and corners.
SHARES = np.array([0.3, 0.35, 0.29, 0.06])
# Position and angle noise to start from: a precise table, and a rough one such as a list of edge pixels.
NOISE_GUESSES = ((0.035, 0.035), (0.15, 0.12))
# The starting model counts as this many observed links.
PRIOR_LINKS = 10.0
P = dict(rho=0.9, tg=1.0, ka=192, eps=1e-4, rounds=2, sweeps=30, isw=12, ieps=0.1, ic=1.0, ig=1.0, io=1.0, k=16, even=0.9, gap=3.0, sp=0.05, sa=0.08, s0=.1,s1=.4,s2=.4,s3=.1,bs=1.5)


def infer(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, float]:
    """Beliefs under the smooth steps `bends`, and the spacing along contours."""
    if edgelets.spacing is None and len(edgelets) > 1:
        return _infer_table(edgelets, bends)
    spacing = edgelets.spacing or 1.0
    return _infer_image(edgelets, bends, spacing), spacing


def _infer_image(edgelets: Edgelets, bends: Floats, spacing: float) -> Beliefs:
    """An image's clutter lines up as well as its contours do, so here the boundary odds carry the evidence."""
    model = LinkModel(bends * P["bs"], np.array([P["s0"], P["s1"], P["s2"], P["s3"]]) / (P["s0"] + P["s1"] + P["s2"] + P["s3"]), spacing, P["sp"], P["sa"], even=P["even"], gap=P["gap"])
    clutter = np.full(len(edgelets), P["ic"] / spacing**2)
    strength = np.clip(edgelets.strength, 0.001, 0.97)
    links = find_links(model, edgelets, nearest(edgelets.xy, P["k"]), clutter)
    return compete(links, P["io"] * (strength / (1 - strength)) ** P["ig"], P["ieps"], P["isw"])


def _infer_table(edgelets: Edgelets, bends: Floats) -> tuple[Beliefs, float]:
    """Alternate between beliefs and the model that they imply, from the better of two guesses at the noise."""
    xy = edgelets.xy
    around = nearest(xy, P['ka'])
    neighbours = np.ascontiguousarray(around[:, :64])
    spacing = rough_spacing(xy)
    density = local_density(xy, neighbours, spacing) * texture_discount(xy, edgelets.angle, around, spacing)
    # Below 1, so that chance chains in clutter die out.
    odds = P["rho"] * np.clip(np.sqrt(relative_strength(edgelets)), 0.01, 3)

    def believe(model: LinkModel, figure: Floats) -> tuple[Beliefs, LinkModel]:
        # Where most neighbours are figure, they are not the clutter that a link must stand out from.
        clutter = density * np.clip(2 - 2 * figure.astype(np.float32)[neighbours].mean(axis=1), 0.1, 1)
        return compete(find_links(model, edgelets, neighbours, clutter), odds, P["eps"], P["sweeps"]), model

    starts = [believe(LinkModel(bends, SHARES, spacing, *noise, gap=P['tg']), np.zeros(len(xy))) for noise in NOISE_GUESSES]
    beliefs, model = max(starts, key=lambda start: start[0].evidence.sum())
    for _ in range(P["rounds"]):
        beliefs, model = believe(_refit(model, beliefs), beliefs.figure)
    return beliefs, model.spacing


def relative_strength(edgelets: Edgelets) -> Floats:
    """A table's strengths over their median."""
    positive = edgelets.strength[edgelets.strength > 0]
    return edgelets.strength / np.median(positive) if len(positive) else np.ones(len(edgelets))


def _refit(model: LinkModel, beliefs: Beliefs) -> LinkModel:
    """One step of expectation maximisation for the spacing, the noise and the shares."""
    likely = np.flatnonzero(beliefs.probability > 0.1)
    likely = likely[:: 1 + len(likely) // 4000]
    geometry, weight = beliefs.links.geometry[likely], beliefs.probability[likely]
    seen = weight.sum() + PRIOR_LINKS
    spacing = float(weight @ geometry[:, 0] + PRIOR_LINKS * model.spacing) / seen

    def noisier(position: float, angle: float) -> LinkModel:
        return model._replace(
            spacing=spacing,
            position_noise=min(max(model.position_noise * position, 0.02), 0.5),
            angle_noise=min(max(model.angle_noise * angle, 0.02), 0.3),
        )

    def fit(factors: tuple[float, float]) -> float:
        density = step_densities(noisier(*factors), geometry).sum(axis=1) * spacing**2
        return float(weight @ np.log(density + 1e-6) - 4 * np.square(np.log(factors)).sum())

    model = noisier(*max(product((0.5, 0.7, 1.0, 1.4, 2.0), repeat=2), key=fit))
    parts = step_densities(model, geometry) + 1e-9 * SHARES / spacing**2
    return model._replace(shares=(weight @ (parts / parts.sum(axis=1, keepdims=True)) + PRIOR_LINKS * SHARES) / seen)
