"""Measure the phase method against known groups: on generated stimuli, and on any data sets that are named."""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.sparse.csgraph import connected_components

import grouper
from grouper.evaluation.overlaps import adjusted_rand, covering
from scripts.datasets import owned_borders, photographs, with_masks

SEEDS = range(1_000, 1_100)


def segment(image, measure):
    return grouper.partition(grouper.relate(grouper.extract_regions(image), measure=measure))


def layered_rightly(truth, labels):
    true, found = (part.ravel() == np.arange(1, part.max() + 1)[:, None] for part in (truth, labels))
    shared = 1.0 * true @ found.T
    fit = shared / (true.sum(axis=1)[:, None] + found.sum(axis=1) - shared)
    pairs = combinations(range(len(fit)), 2)
    touching = [(a, b) for a, b in pairs if (ndimage.binary_dilation(truth == a + 1) & (truth == b + 1)).sum() > 12]
    return fit.max(axis=1).min() > 0.85 and all(fit[a].argmax() < fit[b].argmax() for a, b in touching)


def stimuli():
    scenes = (grouper.synthesize("layers", rng=seed) for seed in SEEDS)
    right = [layered_rightly(truth, segment(image, "occlusion").labels) for image, truth in scenes]
    print(f"layers: {np.mean(right):.0%}")
    for name in ("singleton", "coherent", "incoherent-figure", "incoherent-ground", "scattered", "size", "uniform"):
        displays = (grouper.synthesize(name, rng=seed) for seed in SEEDS)
        right = [
            (grouper.partition(grouper.relate(bars, measure="contrast")).labels == t).all() for bars, t in displays
        ]
        print(f"{name}: {np.mean(right):.0%}")


def regions(root):
    scores = []
    for image, truths in photographs(root, "val", "Segmentation"):
        labels = segment(image, "boundary").labels
        scores.append(np.mean([covering(labels, truth) for truth in truths]))
    print(f"{len(scores)} photographs: covering {np.mean(scores):.3f}")


def objects(root):
    scores = [grouper.score(segment(image, "figure"), mask).figures["iou"] for image, mask in with_masks(root)]
    print(f"{len(scores)} objects: intersection over union {np.mean(scores):.3f}")


def depth(root):
    leads = []
    for image, near, far in owned_borders(root):
        labels = segment(image, "occlusion").labels.astype(int)
        leads.append(labels[*far] - labels[*near])
    lead = np.concatenate(leads)
    print(f"border points between two regions: {np.mean(lead != 0):.1%}; in order: {np.mean(lead[lead != 0] > 0):.1%}")


def network(edges, classes):
    whole, rows = grouper.read_matrix(edges), classes.read_text().replace(",", " ").splitlines()
    part = connected_components(whole.matrix, directed=False)[1]
    kept = np.flatnonzero(part == np.bincount(part).argmax())
    known = dict(row.split() for row in rows)
    truth = [known[name] for name in whole.names[kept]]
    found = grouper.partition_network(grouper.Network(whole.matrix[kept][:, kept]), n_groups=len(set(truth)))
    print(f"{edges.name}, {len(found)} groups: adjusted Rand index {adjusted_rand(found.labels, np.array(truth)):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bsds", type=Path, help="BSDS500")
    parser.add_argument("--objects", type=Path, nargs="+", default=[], help="folders with images/ and masks/")
    parser.add_argument("--ownership", type=Path, help="photographs whose masks mark the nearer side of borders")
    parser.add_argument("--network", type=Path, nargs=2, action="append", default=[], metavar=("EDGES", "CLASSES"))
    args = parser.parse_args()
    stimuli()
    if args.bsds:
        regions(args.bsds)
    for folder in args.objects:
        objects(folder)
    if args.ownership:
        depth(args.ownership)
    for edges, classes in args.network:
        network(edges, classes)


if __name__ == "__main__":
    main()
