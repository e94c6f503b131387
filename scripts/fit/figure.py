"""Fit the networks that judge figure and ground, on the BSDS500 training photographs and on generated shapes.

Usage: python -m scripts.fit.figure PATH_TO_BSDS500. Rewrites grouper/imaging/fitted/figure*.json.
BSDS500 has no object masks, so a rule picks the figure from each person's regions.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import ndimage

import grouper
from grouper.affinity.relations.figure_features import context, describe
from scripts.datasets import photographs
from scripts.fit.perceptrons import BSDS500, fit, store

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


def variants(root: Path, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Images with their figures, and how many examples each is to give."""
    for image, mask in scenes(root):
        yield from ((image, mask, 1500), (image.mean(axis=2), mask, 300))
        for _ in range(3):
            (top, bottom), (left, right) = (rng.integers(1, side // 8, 2) for side in mask.shape)
            crop = np.s_[top:-bottom, left:-right]
            yield image[crop][:, ::-1], mask[crop][:, ::-1], 700
    for name in ("layers", "blob", "discs") * 15:
        image, labels = grouper.synthesize(name, rng=rng)
        yield image, labels < labels.max(), 400


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng, drawn, shares = np.random.default_rng(0), [], []
    for image, mask, count in variants(parser.parse_args().bsds, rng):
        regions = grouper.extract_regions(image)
        chosen = rng.choice(len(regions), count, p=regions.area / regions.area.sum())
        drawn.append((regions, describe(regions), chosen))
        shares.append((np.bincount(regions.tiles.ravel(), mask.ravel()) / regions.area)[chosen])
    targets, data = np.concatenate(shares), f"generated shapes and on figures picked by rule from {BSDS500}"
    first = fit(np.vstack([own.T[chosen] for _, own, chosen in drawn]), targets, 24, rng, decay=6e-3)
    around = np.vstack([context(regions, first(own)).T[chosen] for regions, own, chosen in drawn])
    store("figure", first, data)
    store("figure.context", fit(around, targets, 8, rng, decay=1e-3), data)


if __name__ == "__main__":
    main()
