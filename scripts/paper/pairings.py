"""The five pairings of measure and method in Torsello, Rota Bulò and Pelillo, and the search for their parameters.

The paper gives none, so each pairing gets those with the least FPR + FNR on scenes that are not used again.
"""

from functools import cache, partial
from itertools import product

import numpy as np

import grouper
from grouper.affinity.contours import hh, wt
from grouper.affinity.contours.pairwise import directed_matrix, undirected

# Each pairing, under the paper's name: its measure, its method, and whether the measure is made symmetric.
PAIRINGS = {
    "WT": ("wt", "closed-walk", False),
    "WT ESS": ("wt", "ess", False),
    "WT SIMM": ("wt", "ess", True),
    "HH": ("hh", "mean-field", True),
    "HH ESS": ("hh", "ess", True),
}
# The paper does not say when its dynamics stop. These stop them early, before there is any equilibrium.
PAIRINGS |= {
    f"{name}, early": (own, "early", both) for name, (own, method, both) in PAIRINGS.items() if method == "ess"
}
# The unit of length in a generated scene, whose side is 256.
SPACING = 10.0
# The walk's diffusion, decay length and least distance; or the tolerance and the range. Lengths are in spacings.
MEASURES = {
    "wt": list(product((0.02, 0.1, 0.4), (1, 2, 8), (1.5, 3, 6, 12))),
    "hh": list(product((0.003, 0.01, 0.03, 0.1, 0.3, 1), (1, 2, 4, 8, 16, 64))),
}
THRESHOLDS = {
    "closed-walk": (1e-7, 1e-5, 1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.06, 0.1, 0.2),
    # Lambda itself, for a measure whose greatest value is 1.
    "mean-field": (0.002, 0.004, 0.007, 0.01, 0.014, 0.02, 0.03, 0.045, 0.07, 0.1, 0.2),
    "ess": (None,),
    # The number of generations, and the least share of the population over an even one.
    "early": list(product((2, 3, 5, 8, 15, 30), (1e-9, 1e-5, 1e-3, 0.01, 0.1, 0.5))),
}


def matrix(edgelets: grouper.Edgelets, measure: str, values: tuple[float, ...]):
    """The measure between every two directed edgelets, or between near ones if there are more than 400."""

    def walk(r, a, b):
        return wt.transition(np.maximum(r, values[2]), a, b, *values[:2])

    formula = walk if measure == "wt" else partial(hh.cocircularity, tolerance=values[0], reach=values[1])
    return directed_matrix(edgelets, formula, np.full(len(edgelets), edgelets.spacing or SPACING), 400)


def keep(directed, name: str, thresholds) -> list[np.ndarray]:
    """The edgelets that a pairing keeps at each threshold. An ESS is where the replicator dynamics lead."""
    _, method, symmetric = PAIRINGS[name]
    game = undirected(directed) if symmetric else directed
    if method == "ess":
        found = [grouper.ess_groups(game, n_groups=1, dynamics="replicator").labels > 0]
    elif method == "early":
        shares = [np.ones(game.shape[0])]
        for _ in range(max(steps for steps, _ in thresholds)):
            grown = shares[-1] * (game @ shares[-1])
            shares.append(grown / (grown.mean() or 1))
        found = [shares[steps] > least for steps, least in thresholds]
    elif method == "closed-walk":
        saliency = grouper.baseline_groups(game, method=method, threshold=min(thresholds)).weights
        found = [saliency > threshold * saliency.max() for threshold in thresholds]
    else:
        found = [
            grouper.baseline_groups(game, method=method, threshold=cut / game.mean()).labels > 0 for cut in thresholds
        ]
    return [kept if symmetric else kept[::2] | kept[1::2] for kept in found]


def rates(kept: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """FPR and FNR in percent."""
    return 100 * kept[truth == 0].sum() / max((truth == 0).sum(), 1), 100 * (~kept[truth > 0]).sum() / max(
        truth.sum(), 1
    )


def _errors(scene) -> dict:
    errors = {}
    for measure, values in ((measure, values) for measure, grid in MEASURES.items() for values in grid):
        directed = matrix(scene[0], measure, values)
        for name, (own, method, _) in PAIRINGS.items():
            if own == measure:
                for threshold, kept in zip(THRESHOLDS[method], keep(directed, name, THRESHOLDS[method]), strict=True):
                    errors[name, values, threshold] = sum(rates(kept, scene[1]))
    return errors


def tune(scenes, mapper=map) -> dict:
    """For each pairing, the best values of its measure and its threshold."""
    tables = list(mapper(_errors, scenes))
    ranked = sorted(tables[0], key=lambda choice: sum(table[choice] for table in tables))
    return {name: next(choice[1:] for choice in ranked if choice[0] == name) for name in PAIRINGS}


def figures(edgelets: grouper.Edgelets, tuned: dict) -> dict[str, np.ndarray]:
    """What each pairing keeps, and what grouper keeps by default."""
    measured = cache(partial(matrix, edgelets))
    kept = {
        name: keep(measured(PAIRINGS[name][0], values), name, [threshold])[0]
        for name, (values, threshold) in tuned.items()
    }
    return kept | {"grouper": grouper.find_contours(edgelets).labels > 0}
