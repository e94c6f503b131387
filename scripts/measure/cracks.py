"""Measure the ridges preset on photographs of cracks, beside scikit-image's Sato filter at its best.

Usage: python -m scripts.measure.cracks PATH_TO_CRACKFOREST, which holds images/ and masks/.
A pixel of either centre line counts if the other passes within 3 px. The halves are those of fit_ridges.py.
"""

import argparse
import time
from itertools import product
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import color, filters, morphology

import grouper
from grouper.evaluation.totals import boundary_figures
from grouper.geometry.rasters import contour_boundary
from scripts.datasets import with_masks

AROUND = np.ones((3, 3))


def ours(image: np.ndarray) -> np.ndarray:
    ridges = grouper.extract_ridges(image)
    return contour_boundary(grouper.find_contours(ridges)) > 0


def sato(response: np.ndarray, high: float, least: int) -> np.ndarray:
    """Hysteresis at `high` times the median response and 0.6 of that, without pieces of under `least` pixels."""
    level = high * np.median(response)
    pieces = ndimage.label(
        morphology.skeletonize(filters.apply_hysteresis_threshold(response, 0.6 * level, level)), AROUND
    )[0]
    return (pieces > 0) & (np.bincount(pieces.ravel())[pieces] >= least)


def f_measure(maps: list[np.ndarray], truths: list[np.ndarray]) -> float:
    counts = np.zeros(4)
    for found, true in zip(maps, truths, strict=True):
        near = [ndimage.binary_dilation(lines, morphology.disk(3)) for lines in (true, found)]
        counts += near[0][found].sum(), found.sum(), near[1][true].sum(), true.sum()
    return boundary_figures(counts)["f"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cracks", type=Path)
    images, masks = zip(*with_masks(parser.parse_args().cracks), strict=True)
    truths = [morphology.skeletonize(mask > 0) for mask in masks]

    def respond(image: np.ndarray) -> np.ndarray:
        return filters.sato(color.rgb2gray(image), sigmas=(1, 2, 3))

    responses = [respond(image) for image in images[::2]]
    grid = product((3, 4, 5, 6, 7), (20, 40, 80))
    best = max(grid, key=lambda values: f_measure([sato(one, *values) for one in responses], truths[::2]))
    for name, find in (("grouper", ours), (f"Sato {best}", lambda image: sato(respond(image), *best))):
        find(images[0])
        start, maps = time.process_time(), [find(image) for image in images]
        seconds, pieces = (time.process_time() - start) / len(maps), [ndimage.label(one, AROUND)[1] for one in maps]
        fitted, unseen, every = (f_measure(maps[part], truths[part]) for part in np.s_[::2, 1::2, :])
        print(f"{name}: F {every:.3f} ({fitted:.3f} on the fitted half, {unseen:.3f} on the other),", end=" ")
        print(f"a median of {np.median(pieces):g} pieces, {seconds:.3f} s each")


if __name__ == "__main__":
    main()
