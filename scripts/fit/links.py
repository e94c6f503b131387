"""Fit the links between the edgelets of boundaries, on a third of BSDS500's training photographs.

Usage: python -m scripts.fit.links PATH_TO_BSDS500. Prints the BOUNDARIES of grouper/affinity/contours/from_image.py.
The numbers are searched for the best contours. Their likelihood is a poor guide: nearly all links are easy
steps along one edge, and a model fitted to those breaks at every gap.
"""

import argparse
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

import grouper
from grouper.affinity.contours import from_image
from grouper.evaluation.matching import marks, match_counts
from grouper.evaluation.totals import boundary_figures
from grouper.geometry.rasters import contour_boundary
from scripts.datasets import photographs
from scripts.fit.search import Numbers, climb
from scripts.fit.strands import strands, wholeness

# The factor by which each number is moved.
FACTORS = frozendict(
    odds=1.4,
    power=1.2,
    open_end=2.5,
    gap=1.6,
    position_noise=1.4,
    angle_noise=1.4,
    straight=2.5,
    wiggly=2.0,
    corner=1.8,
)
# Beside boundary F, this much counts against each contour in a thousand true pixels, and this much for wholeness.
TOLL, WHOLE = 0.001, 0.08
STRANDS, TOLERANCE = 100, 4.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    pictures = islice(photographs(args.bsds, "train"), 0, None, 3)
    scenes = [(grouper.extract_edgelets(image), [marks(truth, 1) for truth in truths]) for image, truths in pictures]
    length = sum(np.mean([tree.n for tree in people]) for _, people in scenes)
    rng = np.random.default_rng(1)
    crossing = [(grouper.extract_edgelets(image), curves) for image, curves in (strands(rng) for _ in range(STRANDS))]

    def worth(numbers: Numbers) -> float:
        with patch.object(from_image, "BOUNDARIES", from_image.Curves(**numbers)):
            found = [(grouper.find_contours(edgelets), people) for edgelets, people in scenes]
            whole = wholeness(crossing)
        counts = sum(np.array(match_counts(contour_boundary(one) > 0, true, TOLERANCE)) for one, true in found)
        return boundary_figures(counts)["f"] - TOLL * 1000 * sum(len(one) for one, _ in found) / length + WHOLE * whole

    print(from_image.Curves(**climb(worth, from_image.BOUNDARIES._asdict(), FACTORS, args.rounds)))


if __name__ == "__main__":
    main()
