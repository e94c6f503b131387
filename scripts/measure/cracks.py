"""Measure the ridges preset against people's masks, beside scikit-image's Sato filter at its best.

Usage: python -m scripts.measure.cracks FOLDER..., each with images/ and masks/. A folder without masks/ holds sound
surfaces. The filter is given each set's polarity, and the thresholds that suit that very set best.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from scipy import ndimage
from skimage import filters, morphology

import grouper
from grouper.geometry.rasters import contour_boundary
from scripts.centre_lines import CentreLines, f_measure
from scripts.datasets import ridge_pictures


def thresholded(response: np.ndarray, high: float, least: int) -> np.ndarray:
    """Hysteresis at `high` times the median response and 0.6 of that, without pieces of under `least` pixels."""
    level = high * np.median(response[response > 0])
    lines = morphology.skeletonize(filters.apply_hysteresis_threshold(response, 0.6 * level, level))
    pieces = ndimage.label(lines, np.ones((3, 3)))[0]
    return (pieces > 0) & (np.bincount(pieces.ravel())[pieces] >= least)


def best_of_sato(pictures: list[tuple[np.ndarray, ...]], truths: list[CentreLines]) -> float:
    greys = [np.atleast_3d(image).mean(axis=2) for image, _, _ in pictures]
    responses = []
    for grey, (_, mask, _) in zip(greys, pictures, strict=True):
        dark = (grey - ndimage.uniform_filter(grey, 31))[mask].sum() < 0
        responses.append(filters.sato(grey, sigmas=(1, 2, 3), black_ridges=dark))
    return max(
        f_measure([truth.counts(thresholded(one, *setting)) for one, truth in zip(responses, truths, strict=True)])
        for setting in product((2, 3, 5, 8), (20, 80))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    for folder in parser.parse_args().folders:
        pictures = list(ridge_pictures(folder))
        found = [grouper.find_contours(grouper.extract_ridges(image)) for image, _, _ in pictures]
        if not (folder / "masks").exists():
            print(f"{folder.name}: something found in {np.count_nonzero([len(one) for one in found])} of {len(found)}")
            continue
        truths = [CentreLines(mask, field) for _, mask, field in pictures]
        ours = f_measure([truth.counts(contour_boundary(one)) for one, truth in zip(found, truths, strict=True)])
        print(f"{folder.name}, {len(found)} pictures: F {ours:.3f}; Sato {best_of_sato(pictures, truths):.3f}")


if __name__ == "__main__":
    main()
