"""Fit the network that judges figure and ground, on the BSDS500 training photographs and on generated shapes.

Usage: python scripts/fit_figure.py PATH_TO_BSDS500. Rewrites grouper/fitted/figure.json.
BSDS500 has no object masks, so a rule picks the figure from each person's regions.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bsds import photographs
from fitting import BSDS500, fit, store
from scipy import ndimage

import grouper
from grouper.cues.figure import describe

HIDDEN = 24
# These photographs are also in the GrabCut database, whose masks are kept for measuring.
KEPT_OUT = ["65019", "124084", "153077", "153093", "181079", "209070", "271008", "326038", "388016"]


def figure_of(regions: np.ndarray) -> np.ndarray:
    """The largest connected set of regions that hardly touch the frame, favouring the middle."""
    area = np.bincount(regions.ravel())
    sides = zip((regions[0], regions[-1], regions[:, 0], regions[:, -1]), (1, 0.5, 1, 1), strict=True)
    leaning = sum(weight * np.bincount(side, minlength=len(area)) for side, weight in sides)
    parts = ndimage.label((leaning < 0.55 * np.sqrt(area))[regions])[0]
    rows, columns = (np.hanning(side) for side in regions.shape)
    merit = np.bincount(parts.ravel(), np.outer(rows, columns).ravel() * (parts.ravel() > 0))
    return (parts > 0) & (merit[parts] > 0.5 * merit.max())


def scenes(root: Path, split: str = "train") -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The photographs in which people agree on one figure of a fair size, and that figure."""
    for image, truths in photographs(root, split, "Segmentation", KEPT_OUT):
        votes = np.mean([figure_of(truth) for truth in truths], axis=0)
        if 0.04 < np.mean(votes > 0.5) < 0.5 and np.mean(votes > 0.5) > 0.7 * votes.mean():
            yield image, votes > 0.5


def examples(image: np.ndarray, mask: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Rows of features and the share of figure, for superpixels drawn by their area."""
    regions = grouper.extract_regions(image)
    table = np.c_[describe(regions).T, np.bincount(regions.tiles.ravel(), mask.ravel()) / regions.area]
    return rng.choice(table, count, p=regions.area / regions.area.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng, rows = np.random.default_rng(0), []
    for image, mask in scenes(parser.parse_args().bsds):
        rows += [examples(image, mask, 1500, rng), examples(image.mean(axis=2), mask, 300, rng)]
        for _ in range(3):
            (top, bottom), (left, right) = (rng.integers(1, side // 8, 2) for side in mask.shape)
            crop = np.s_[top:-bottom, left:-right]
            rows.append(examples(image[crop][:, ::-1], mask[crop][:, ::-1], 700, rng))
    for name in ("layers", "blob", "discs") * 15:
        image, labels = grouper.synthesize(name, rng=rng)
        rows.append(examples(image, labels < labels.max(), 400, rng))
    table = np.vstack(rows)
    network = fit(table[:, :-1], table[:, -1], HIDDEN, rng, decay=8e-3)
    store("figure", network, f"generated shapes and on figures picked by rule from {BSDS500}")


if __name__ == "__main__":
    main()
