"""Fit the weights of the cues to the main object, on photographs whose objects people have masked.

Usage: python -m scripts.fit.figure FITTED, the folder that held_out.py lays out.
Prints the WEIGHTS of grouper/affinity/relations/figure_belief.py.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np

import grouper
from grouper.affinity.relations.figure_belief import cues
from scripts.datasets import with_masks
from scripts.fit.regression import Cues, regression

# Of each set, one picture in this many is taken.
SETS = frozendict({"ecssd": 8, "objects-extra": 20})


def example(image: np.ndarray, mask: np.ndarray) -> tuple[Cues, np.ndarray, np.ndarray]:
    """A superpixel counts by its area over the object's, as it does in the overlap of two masks."""
    regions = grouper.extract_regions(image)
    inside = np.bincount(regions.tiles.ravel(), mask.ravel() > 127)
    return cues(regions), inside / regions.area, regions.area / inside.sum()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fitted", type=Path)
    fitted = parser.parse_args().fitted
    pictures = (pair for name, step in SETS.items() for pair in islice(with_masks(fitted / name), 0, None, step))
    print(regression([example(image, mask) for image, mask in pictures if mask.any()]))


if __name__ == "__main__":
    main()
