"""Cutting a labelled image into a part to learn from and a part to keep aside."""

from typing import NamedTuple

import numpy as np

from grouper.model import Bools

ASIDE = 0.2
"""The share of an image's targets that is kept aside."""

NARROWEST = 16
"""Neither part is narrower than this many pixels."""

type Window = tuple[slice, slice]


class Parts(NamedTuple):
    """Two windows on one image. `aside` is empty if the image is too small to share."""

    learnt: Window
    aside: Window


def parts_of(targets: Bools, *, from_the_end: bool) -> Parts:
    """Cut across the longer side, so that a strip at one end holds a fifth of the `targets`, or of an image without."""
    axis = int(targets.shape[1] >= targets.shape[0])
    length = targets.shape[axis]
    if length < 2 * NARROWEST:
        return Parts(np.s_[:, :], np.s_[:0, :0])

    counts = targets.sum(axis=1 - axis) if targets.any() else np.ones(length)
    share = 1 - ASIDE if from_the_end else ASIDE
    cut = int(np.searchsorted(counts.cumsum(), share * counts.sum()))
    cut = min(max(cut, NARROWEST), length - NARROWEST)
    before, after = (np.s_[:, part] if axis else np.s_[part, :] for part in (slice(cut), slice(cut, None)))
    return Parts(before, after) if from_the_end else Parts(after, before)
