"""Fit the network that judges borders between patches, on the BSDS500 training photographs and random drawings.

Usage: python -m scripts.fit.borders PATH_TO_BSDS500. Rewrites grouper/imaging/fitted/borders.json.
Each pass merges with the network so far, and adds the borders that it meets to the examples.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

from grouper.elements.basins import sums
from grouper.elements.hierarchy import Judge, rounds
from grouper.elements.patches import AREA, Patches
from grouper.evaluation.stimuli import synthesize
from grouper.grouping.superpixels import first_patches
from grouper.imaging.planes import opponent_planes
from scripts.datasets import photographs
from scripts.fit.drawings import drawing
from scripts.fit.perceptrons import BSDS500, fit, store

HIDDEN = 32
DRAWINGS = 400
PASSES = 3
# The borders taken from each round. Those between large patches matter most, and are taken most often.
TAKEN = 60


def scenes(root: Path, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
    for index, (image, truths) in enumerate(photographs(root, "train", "Segmentation")):
        yield image, truths
        yield (image.mean(axis=2) if index % 2 else image)[:, ::-1], [truth[:, ::-1] for truth in truths]
    for _ in range(DRAWINGS):
        image, outlines = drawing(rng)
        nearest = ndimage.distance_transform_edt(outlines, return_distances=False, return_indices=True)
        yield image, [ndimage.label(~outlines)[0][tuple(nearest)]]
    for _ in range(DRAWINGS):
        image, layers = synthesize("layers", rng=rng)
        step = rng.choice([1, 1, 2])
        yield image[::step, ::step], [layers[::step, ::step]]


def prepare(image: np.ndarray, truths: list[np.ndarray]) -> tuple[Patches, np.ndarray]:
    """The first patches, and each one's overlap with every person's regions, scaled for a mean over people."""
    basin, patches, *_ = first_patches(opponent_planes(image))
    overlaps = [np.zeros((basin.max() + 1, truth.max() + 1), np.float32) for truth in truths]
    for overlap, truth in zip(overlaps, truths, strict=True):
        np.add.at(overlap, (basin, truth), np.float32(len(truths) ** -0.5))
    return patches, np.hstack(overlaps)


def examples(first: Patches, overlap: np.ndarray, judge: Judge, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Rows of features, then the chance that people put a pixel from each side in different regions."""
    for _, patches, parent in rounds(first, judge):
        area = patches.inside[:, AREA]
        weight = area[patches.pairs].min(axis=1) ** 0.75
        chosen = rng.choice(len(weight), min(TAKEN, 2 * len(weight)), p=weight / weight.sum())
        a, b = (overlap[side] / area[side, None] for side in patches.pairs[chosen].T)
        # Patches that are mixed already are not blamed for it.
        same = (a * b).sum(axis=1) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
        yield np.c_[patches.features().T[chosen], 1 - same].astype(np.float32)
        overlap = sums(parent, overlap, parent.max() + 1)


def by_edges(features: np.ndarray) -> np.ndarray:
    """A judge to start from."""
    return np.minimum(features[2] + 0.1 * features[6], 1).astype(float)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng = np.random.default_rng(0)
    prepared = [prepare(*scene) for scene in scenes(parser.parse_args().bsds, rng)]
    judge, rows = by_edges, []
    for _ in range(PASSES):
        rows.append(np.vstack([block for scene in prepared for block in examples(*scene, judge, rng)]))
        table = np.vstack(rows[-2:])
        judge = fit(table[:, :-1], table[:, -1], HIDDEN, rng)
    store("borders", judge, f"generated drawings and on {BSDS500}")


if __name__ == "__main__":
    main()
