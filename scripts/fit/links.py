"""Fit the link model of boundaries on BSDS500's training photographs, and that of ridges on the cracks that the
ridge cue was fitted on.

Usage: python -m scripts.fit.links PATH_TO_BSDS500 PATH_TO_CRACKFOREST. Rewrites grouper/imaging/fitted/links.json.
The numbers are searched for the best contours. Their likelihood is a poor guide: nearly all links are easy
steps along one edge, and a model fitted to those breaks at every gap.
"""

import argparse
from itertools import islice, product
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

import grouper
from grouper.affinity.contours import from_image
from grouper.evaluation.matching import marks, match_counts
from grouper.evaluation.overlaps import covering
from grouper.evaluation.totals import boundary_figures
from grouper.geometry.rasters import contour_boundary
from scripts.datasets import photographs, with_masks
from scripts.fit.curves import strands
from scripts.fit.perceptrons import BSDS500, CRACKFOREST, store_numbers

# Each number's start, and the factor by which it is moved. Gently bent steps keep a weight of 0.4.
NUMBERS = {
    "open_end": (0.02, 2.5),
    "odds": (4.2, 1.4),
    "power": (2.7, 1.2),
    "gap": (9.0, 1.6),
    "position_noise": (0.18, 1.4),
    "angle_noise": (0.13, 1.4),
    "even": (0.65, 1.2),
    "straight": (0.08, 2.5),
    "wiggly": (0.4, 2.0),
    "corner": (0.13, 1.8),
}
# Beside boundary F, this much counts against each contour in a thousand true pixels, and this much for wholeness.
TOLL, WHOLE = 0.001, 0.08
STRANDS, ROUNDS = 100, 4


def fit(extract, pictures: list[tuple[np.ndarray, list[np.ndarray]]], tolerance: float) -> dict[str, float]:
    """Move one number at a time while that pays, on people's lines and on generated curves that cross and have gaps."""
    scenes = [(extract(image), [marks(truth, 1) for truth in truths]) for image, truths in pictures]
    length = sum(np.mean([tree.n for tree in people]) for _, people in scenes)
    crossing, rng = [], np.random.default_rng(1)
    for image, curve in (strands(rng) for _ in range(STRANDS)):
        edgelets, (distance, nearest) = extract(image), ndimage.distance_transform_edt(curve == 0, return_indices=True)
        owner = ndimage.map_coordinates(curve[tuple(nearest)] * (distance < 1.5), edgelets.xy.T[::-1], order=0)
        crossing += [(edgelets, owner)] if owner.any() else []

    def worth(numbers: dict[str, float]) -> float:
        with patch.object(from_image, "numbers", lambda _: {"boundaries": numbers, "ridges": numbers}):
            found = [(grouper.find_contours(edgelets), people) for edgelets, people in scenes]
            held = [(grouper.find_contours(one).labels[owner > 0], owner[owner > 0]) for one, owner in crossing]
        counts = sum(np.array(match_counts(contour_boundary(one) > 0, true, tolerance)) for one, true in found)
        whole = np.mean([covering(np.where(labels, labels, -np.arange(len(labels))), owner) for labels, owner in held])
        return boundary_figures(counts)["f"] - TOLL * 1000 * sum(len(one) for one, _ in found) / length + WHOLE * whole

    numbers = {"bent": 0.4} | {name: start for name, (start, _) in NUMBERS.items()}
    best = worth(numbers)
    for _, (name, (_, factor)) in product(range(ROUNDS), NUMBERS.items()):
        for value in (numbers[name] / factor, numbers[name] * factor):
            trial = numbers | {name: float(f"{value:.3g}")}
            if trial["even"] < 1 and (gained := worth(trial)) > best + 5e-4:
                best, numbers = gained, trial
                break
    print(f"{best:.4f}", numbers, flush=True)
    return numbers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("cracks", type=Path)
    args = parser.parse_args()
    cracks = [(image, [skeletonize(mask > 0)]) for image, mask in islice(with_masks(args.cracks), 0, None, 2)]
    fits = {
        "ridges": fit(grouper.extract_ridges, cracks, 3.0),
        "boundaries": fit(grouper.extract_edgelets, list(islice(photographs(args.bsds, "train"), 0, None, 3)), 4.3),
    }
    store_numbers("links", fits, f"generated curves; boundaries on {BSDS500}; ridges on {CRACKFOREST}")


if __name__ == "__main__":
    main()
