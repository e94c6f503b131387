"""Measure how well default settings tell a figure's edgelets from clutter.

Usage: python -m scripts.measure.clutter [BSDS500_FOLDER]. The folder adds real silhouettes on textures.
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from skimage import measure, segmentation

import grouper
from grouper.evaluation.stimuli.clutter import SHAPES, TEXTURES
from grouper.evaluation.totals import pooled
from scripts import datasets


def silhouettes(root: Path, split: str) -> Iterator[np.ndarray]:
    """From each photograph that has one, the largest compact region that lies clear of the frame."""
    for regions in datasets.segmentations(root, split):
        inner = measure.regionprops(segmentation.clear_border(measure.label(regions), buffer_size=3))
        if compact := [region for region in inner if region.area > 5000 and region.solidity > 0.8]:
            yield np.pad(max(compact, key=lambda region: region.area).image_filled, 1)


def report(name: str, scenes: list[tuple[grouper.Edgelets, np.ndarray]]) -> None:
    scores = [grouper.score(grouper.find_contours(edgelets), truth) for edgelets, truth in scenes]
    print(f"{name}, {len(scenes)} scenes: {pooled(scores)}")


def main() -> None:
    rng = np.random.default_rng(0)
    report("shapes", [grouper.synthesize(shape, rng=rng) for shape in [*SHAPES] * 25])
    report("clutter alone", [grouper.synthesize("circle", rng=rng, edgelets=0, clutter=370) for _ in range(100)])
    for split in ("train", "val") if sys.argv[1:] else ():
        pairs = product(silhouettes(Path(sys.argv[1]), split), TEXTURES)
        report(split, [grouper.synthesize("silhouette", rng=rng, silhouette=s, texture=t) for s, t in pairs])


if __name__ == "__main__":
    main()
