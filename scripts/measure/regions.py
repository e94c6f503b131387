"""Measure the presets `regions`, `object` and `depth` against people's labels.

Usage: python -m scripts.measure.regions covering PATH_TO_BSDS500, which takes its `val` part; or `object` or `depth`
with a folder that holds images/ and masks/.
"""

import argparse
from pathlib import Path

import numpy as np

import grouper
from grouper.evaluation.overlaps import covering
from grouper.geometry.rasters import region_mask
from scripts.datasets import owned_borders, photographs, with_masks


def partitioned(image: np.ndarray, measure: str) -> grouper.Segmentation:
    return grouper.partition(grouper.relate(grouper.extract_regions(image), measure=measure))


def mean_covering(root: Path) -> str:
    scores = []
    for image, people in photographs(root, "val", "Segmentation"):
        labels = partitioned(image, "boundary").labels.ravel()
        scores.append(np.mean([covering(labels, person.ravel()) for person in people]))
    return f"covering {np.mean(scores):.3f}"


def mean_overlap(root: Path) -> str:
    """Grey pixels of a mask are uncertain, and are left out."""
    scores = []
    for image, mask in with_masks(root):
        found = (region_mask(partitioned(image, "figure")) > 0) & np.isin(mask, (0, 255))
        scores.append((found & (mask == 255)).sum() / max((found | (mask == 255)).sum(), 1))
    return f"IoU {np.mean(scores):.3f}"


def depth_order(root: Path) -> str:
    leads = []
    for image, near, far in owned_borders(root):
        labels = partitioned(image, "occlusion").labels.astype(int)
        leads.append(labels[*far] - labels[*near])
    lead = np.concatenate(leads)
    return f"{np.mean(lead != 0):.1%} of border points part two regions; {np.mean(lead[lead != 0] > 0):.1%} in order"


def main() -> None:
    jobs = {"covering": mean_covering, "object": mean_overlap, "depth": depth_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    print(jobs[args.job](args.folder))


if __name__ == "__main__":
    main()
