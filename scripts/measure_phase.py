"""Measure the phase method against known groups: on generated stimuli, and on any data sets that are named."""

import argparse
from itertools import combinations
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from bsds import photographs
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

import grouper

SEEDS = range(1_000, 1_100)


def segment(image, measure):
    return grouper.partition(grouper.relate(grouper.extract_regions(image), measure=measure)).labels


def overlaps(truth, labels):
    """Each true group's size, and its intersection over union with each found one."""
    shared = np.zeros((truth.max() + 1, labels.max() + 1))
    np.add.at(shared, (truth, labels), 1)
    sizes = shared.sum(axis=1)
    return sizes, shared / np.maximum(sizes[:, None] + shared.sum(axis=0) - shared, 1)


def layered_rightly(truth, labels):
    fit = overlaps(truth, labels)[1][1:]
    pairs = combinations(range(len(fit)), 2)
    touching = [(a, b) for a, b in pairs if (ndimage.binary_dilation(truth == a + 1) & (truth == b + 1)).sum() > 12]
    return fit.max(axis=1).min() > 0.85 and all(fit[a].argmax() < fit[b].argmax() for a, b in touching)


def stimuli():
    scenes = (grouper.synthesize("layers", rng=seed) for seed in SEEDS)
    print(f"layers: {np.mean([layered_rightly(truth, segment(image, 'occlusion')) for image, truth in scenes]):.0%}")
    for name in ("singleton", "coherent", "incoherent-figure", "incoherent-ground", "scattered", "size", "uniform"):
        displays = (grouper.synthesize(name, rng=seed) for seed in SEEDS)
        right = [
            (grouper.partition(grouper.relate(bars, measure="contrast")).labels == t).all() for bars, t in displays
        ]
        print(f"{name}: {np.mean(right):.0%}")


def regions(root):
    scores = []
    for image, truths in photographs(root, "val", "Segmentation"):
        labels = segment(image, "boundary")
        fits = (overlaps(truth, labels) for truth in truths)
        scores.append(np.mean([sizes @ fit.max(axis=1) / labels.size for sizes, fit in fits]))
    print(f"{len(scores)} photographs: covering {np.mean(scores):.3f}")


def objects(root):
    scores = []
    for path in sorted((root / "images").iterdir()):
        mask = iio.imread(next((root / "masks").glob(f"{path.stem}.*")), mode="L")
        certain, labels = np.isin(mask, (0, 255)), segment(grouper.read_image(path), "figure")
        scores.append(overlaps(mask[certain] // 255, labels[certain])[1][1, 1])
    print(f"{len(scores)} objects: intersection over union {np.mean(scores):.3f}")


def network(edges, classes):
    from sklearn.metrics import adjusted_rand_score

    whole, rows = grouper.read_matrix(edges), classes.read_text().replace(",", " ").splitlines()
    part = connected_components(whole.matrix, directed=False)[1]
    kept = np.flatnonzero(part == np.bincount(part).argmax())
    known = dict(row.split() for row in rows)
    truth = [known[name] for name in whole.names[kept]]
    found = grouper.partition_network(grouper.Network(whole.matrix[kept][:, kept]), n_groups=len(set(truth)))
    print(f"{edges.name}, {len(found)} groups: adjusted Rand index {adjusted_rand_score(truth, found.labels):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bsds", type=Path, help="BSDS500")
    parser.add_argument("--objects", type=Path, help="holds images/ and masks/; a mask's grey pixels do not count")
    parser.add_argument("--network", type=Path, nargs=2, action="append", default=[], metavar=("EDGES", "CLASSES"))
    args = parser.parse_args()
    stimuli()
    if args.bsds:
        regions(args.bsds)
    if args.objects:
        objects(args.objects)
    for edges, classes in args.network:
        network(edges, classes)


if __name__ == "__main__":
    main()
