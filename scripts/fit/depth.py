"""Fit the weights of the cues to depth, on photographs whose nearer sides people marked and on generated layers.

Usage: python -m scripts.fit.depth FITTED, the folder that held_out.py lays out.
Prints the WEIGHTS of grouper/affinity/relations/occlusion.py.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np

import grouper
from grouper.affinity.relations.occlusion import cues
from grouper.affinity.relations.pieces import Pieces
from grouper.elements.basins import seams
from scripts.datasets import owned_borders
from scripts.fit.regression import Cues, regression

DRAWINGS = 80


def example(image: np.ndarray, near: np.ndarray, far: np.ndarray) -> tuple[Cues, np.ndarray, np.ndarray]:
    """The cues for each pair of pieces, of which the first holds points `near` and the second their points `far`."""
    regions = grouper.extract_regions(image)
    pieces = Pieces(regions)
    labels = regions.paint(pieces.labels)
    (front, back), points = np.unique([labels[*near], labels[*far]], axis=1, return_counts=True)
    chosen = {name: cue[front, back] for name, cue in cues(regions, pieces).items()}
    return chosen, np.ones(len(points)), np.sqrt(points) * (front != back)


def drawing(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Overlapping shapes, with the pixels on the near and on the far side of their borders."""
    image, layer = grouper.synthesize("layers", rng=seed)
    cells = seams(layer).cells
    near, far = np.take_along_axis(cells, layer.take(cells).argsort(axis=0), axis=0)
    return image, np.array(np.unravel_index(near, layer.shape)), np.array(np.unravel_index(far, layer.shape))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fitted", type=Path)
    photographs = islice(owned_borders(parser.parse_args().fitted / "bsds-ownership"), 0, None, 2)
    print(regression([example(*scene) for scene in (*photographs, *map(drawing, range(DRAWINGS)))]))


if __name__ == "__main__":
    main()
