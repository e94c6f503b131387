"""Fit the weights of the cues that judge borders between patches, on the BSDS500 training photographs.

Usage: python -m scripts.fit.borders PATH_TO_BSDS500. Prints the WEIGHTS of grouper/elements/borders.py.
A logistic regression on the borders that merging meets gives their ratios. Then the bias is set so that the regions
at the level PARTING cover those that people drew as well as they can.
"""

import argparse
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse
from scipy.special import logit

from grouper.elements.basins import sums
from grouper.elements.borders import WEIGHTS, belief, cues
from grouper.elements.hierarchy import LEVELS, rounds
from grouper.elements.patches import AREA, Patches, describe
from grouper.elements.region_maps import read_maps
from grouper.elements.superpixels import first_tiles
from grouper.imaging.intensity import normalised
from grouper.model.regions import PARTING
from scripts.datasets import photographs
from scripts.fit.regression import Cues, regression

# The borders taken from each round. Those between large patches matter most, and are taken most often.
TAKEN = 40

type Weights = Mapping[str, float]


class Scene(NamedTuple):
    """A photograph's first patches, and the pixels that each shares with every region of every person."""

    patches: Patches
    overlap: np.ndarray


def prepare(image: np.ndarray, truths: list[np.ndarray]) -> Scene:
    maps = read_maps(normalised(image))
    tiles = first_tiles(maps)
    ones = np.ones(tiles.size, np.float32)
    overlaps = [sparse.coo_array((ones, (tiles.ravel(), truth.ravel()))).toarray() for truth in truths]
    return Scene(describe(tiles, maps), np.hstack(overlaps))


def merging(scene: Scene, weights: Weights) -> Iterator[Scene]:
    """The scene before each round."""
    overlap = scene.overlap
    for _, patches, parent in rounds(scene.patches, partial(belief, weights=weights)):
        yield Scene(patches, overlap)
        overlap = sums(parent, overlap, parent.max() + 1)


def examples(scene: Scene, rng: np.random.Generator) -> tuple[Cues, np.ndarray, np.ndarray]:
    """The cues at some borders, and the chance that people put a pixel from each side in different regions."""
    patches = scene.patches
    weight = patches.inside[:, AREA][patches.pairs].min(axis=1) ** 0.75
    chosen = rng.choice(len(weight), min(TAKEN, 2 * len(weight)), p=weight / weight.sum())
    first, second = scene.overlap[patches.pairs[chosen].T]
    # A cosine does not blame patches for being mixed already.
    same = (first * second).sum(axis=1) / np.linalg.norm(first, axis=1) / np.linalg.norm(second, axis=1)
    return {name: cue[chosen] for name, cue in cues(patches).items()}, 1 - same, np.ones(len(chosen))


def coverings(scene: Scene, weights: Weights) -> np.ndarray:
    """The covering of people's regions before each round."""
    found = np.zeros(len(LEVELS))
    true_area = scene.overlap.sum(axis=0)
    for index, (patches, overlap) in enumerate(merging(scene, weights)):
        fit = overlap / (true_area + patches.inside[:, [AREA]] - overlap)
        found[index:] = true_area @ fit.max(axis=0) / true_area.sum()
    return found


def fitted(scenes: list[Scene]) -> dict[str, float]:
    rng = np.random.default_rng(0)
    weights = regression([examples(step, rng) for scene in scenes for step in merging(scene, WEIGHTS)])
    covering = np.mean([coverings(scene, weights) for scene in scenes], axis=0)
    best = ndimage.uniform_filter1d(covering, 5).argmax()
    print(f"covering {covering[best]:.3f}")
    weights["bias"] += float(logit(PARTING) - logit(LEVELS[best - 1 : best + 1].mean()))
    return {name: round(weight, 2) for name, weight in weights.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--count", type=int, default=110, help="how many photographs to take")
    args = parser.parse_args()
    labelled = islice(photographs(args.bsds, "train", "Segmentation"), args.count)
    print(fitted([prepare(image, truths) for image, truths in labelled]))


if __name__ == "__main__":
    main()
