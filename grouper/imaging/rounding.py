"""Rounding to whole numbers leaves steps and JPEG blocks in a smooth image. They are sharp, but they are nothing."""

import numpy as np

from grouper.imaging.ranges import LEAST_STEPS
from grouper.model import Floats

# What spans the first number of steps counts for nothing, and what spans the second counts in full.
NOTHING, SOMETHING = 2.0, 5.0
# The span is taken over these pixels, as rows and columns from the one in question.
AROUND = ((0, 0), (0, 3), (3, 0), (0, -3), (-3, 0), (2, 2), (2, -2), (-2, 2), (-2, -2))


def rounding_step(planes: Floats) -> float:
    """The least difference between neighbours in `normalised` planes, or 0 if that is as large as a mask's."""
    differences = np.abs(np.diff(planes[:, :: 1 + planes[0].size // 100_000]))
    step = float(differences.min(where=differences > 0, initial=np.inf))
    return step if step < 1.5 / LEAST_STEPS else 0.0


def beyond_rounding(planes: Floats, rows: np.ndarray, columns: np.ndarray, step: float) -> Floats:
    """From 0 to 1, how surely the contrast round each of some pixels is more than a `step` of rounding explains."""
    if step == 0:
        return np.ones(len(rows))
    height, width = planes.shape[1:]
    values = [planes[:, (rows + y).clip(0, height - 1), (columns + x).clip(0, width - 1)] for y, x in AROUND]
    return np.interp(np.ptp(values, axis=0).max(axis=0) / step, (NOTHING, SOMETHING), (0, 1))
