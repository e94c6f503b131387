"""Measure how well default settings tell a figure's edgelets from clutter.

Usage: python scripts/measure_clutter.py [BSDS500_FOLDER]. The folder adds real silhouettes on textures.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import bsds
import clutter
import numpy as np
from skimage import data, filters, measure, segmentation

import grouper

SHAPES = ((360, (80,)), (4, (92,)), (3, (96,)), (10, (100, 44)))


def silhouettes(root: Path, split: str) -> Iterator[np.ndarray]:
    """From each photograph that has one, the largest compact region that lies clear of the frame."""
    for regions in bsds.segmentations(root, split):
        inner = measure.regionprops(segmentation.clear_border(measure.label(regions), buffer_size=3))
        if compact := [region for region in inner if region.area > 5000 and region.solidity > 0.8]:
            filled = np.pad(max(compact, key=lambda region: region.area).image_filled, 15)
            line = max(measure.find_contours(filters.gaussian(filled, 3), 0.5), key=len)
            line = (line - line.min(axis=0) - np.ptp(line, axis=0) / 2) * 192 / np.ptp(line, axis=0).max()
            yield clutter.CENTRE + line @ [1j, 1]


def report(name: str, scenes: list[tuple[np.ndarray, np.ndarray]]) -> None:
    kept, missed = [], []
    for figure, ground in scenes:
        rows = np.r_[figure, ground]
        labels = grouper.find_contours(grouper.Edgelets.from_arrays(rows[:, :2], rows[:, 2] % np.pi)).labels
        kept += list(labels[len(figure) :] > 0)
        missed += list(labels[: len(figure)] == 0)
    lost = f", {np.mean(missed):.1%} of the figure missed" if missed else ""
    print(f"{name}, {len(scenes)} scenes: {np.mean(kept):.1%} of the clutter kept{lost}")


def main() -> None:
    rng = np.random.default_rng(0)

    def on(outline: np.ndarray) -> np.ndarray:
        return clutter.sample(outline, rng.random(70), rng)

    outlines = [clutter.polygon(*shape, rng.uniform(0, 2 * np.pi)) for shape in SHAPES * 25]
    report("shapes", [(on(outline), clutter.scatter(300, rng)) for outline in outlines])
    report("clutter alone", [(np.zeros((0, 3)), clutter.scatter(370, rng)) for _ in range(100)])
    textures = data.brick(), data.grass(), data.gravel()
    for split in ("train", "val") if sys.argv[1:] else ():
        outlines = list(silhouettes(Path(sys.argv[1]), split))
        report(f"{split} silhouettes", [(on(o), clutter.grain(t, 300, rng)) for o in outlines for t in textures])


if __name__ == "__main__":
    main()
