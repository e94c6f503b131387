"""Transparent images, laid on a ground from which all that is drawn stands out."""

from collections.abc import Iterator

import numpy as np

from grouper.model import Floats

# The greys to try, from 0 to 1, if neither black nor white will do.
GREYS = (0.5, 0.25, 0.75)
# A colour that differs from the ground by less than this starts to fade into it.
DISTINCT = 0.25
# Images are worked on in strips of about this many pixels, and each gives at most this many of the drawing's rim.
STRIP = 1 << 20
RIM_SAMPLE = 20_000


def full_scale(pixels: np.ndarray) -> float:
    """The value of white, going by the type."""
    return float(np.iinfo(pixels.dtype).max) if pixels.dtype.kind in "iu" else 1.0


def is_like_alpha(sample: np.ndarray) -> bool:
    """Libraries call any fourth sample alpha. A true one is mostly flat, and is somewhere opaque or free of noise."""
    rows = sample[:: 1 + len(sample) // 500]
    changes = rows[:, 1:] != rows[:, :-1]
    if 2 * changes.sum() > changes.size:
        return False
    lit = changes[rows[:, 1:] != 0]
    return float(sample.max()) in (full_scale(sample), 255) or bool(2 * lit.sum() <= lit.size)


def laid_on_ground(colours: np.ndarray, alpha: np.ndarray, premultiplied: bool = False) -> np.ndarray:
    """(height, width, channels) colours with their (height, width) alpha resolved. Opaque pixels keep their values."""
    opaque = float(alpha.max())
    if not alpha.min() < opaque:
        return colours
    white = max(full_scale(colours), float(np.fmax.reduce(colours, axis=None)))
    ground = white * _ground(*_rim(colours, alpha, opaque, white))
    laid = np.empty_like(colours)
    for rows in _strips(alpha):
        opacity = alpha[rows, :, None].astype(np.float32) / opaque
        drawn = colours[rows] if premultiplied else np.where(opacity > 0, opacity * colours[rows], 0)
        mixed = drawn + (1 - opacity) * ground
        laid[rows] = mixed if colours.dtype.kind == "f" else mixed.round().clip(max=white)
    return laid


def _strips(alpha: np.ndarray) -> Iterator[slice]:
    step = 1 + STRIP // alpha.shape[1]
    return (slice(top, top + step) for top in range(0, len(alpha), step))


def _rim(colours: np.ndarray, alpha: np.ndarray, opaque: float, white: float) -> tuple[Floats, Floats]:
    """Colours from 0 to 1 of pixels that are more opaque than a neighbour, each weighted by how much more."""
    shades, weights = [], []
    for rows in _strips(alpha):
        here = alpha[rows]
        above = alpha[max(rows.start - 1, 0)]
        below = alpha[min(rows.stop, len(alpha) - 1)]
        around = np.pad(np.vstack([above, here, below]), ((0, 0), (1, 1)), "edge")
        least = np.minimum.reduce([around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:]])
        places = np.flatnonzero(here > least)
        step = 1 + len(places) // RIM_SAMPLE
        chosen = np.unravel_index(places[::step], here.shape)
        shades.append(np.nan_to_num(colours[rows][chosen] / white))
        weights.append(step * (here[chosen].astype(float) - least[chosen]) / opaque)
    return np.concatenate(shades), np.concatenate(weights)


def _ground(shades: Floats, weights: Floats) -> float:
    """The grey into which least of the rim fades. White behind a dark drawing, or black behind another, wins a tie."""
    is_dark = weights @ shades.mean(axis=1) < weights.sum() / 2
    greys = (1.0, 0.0, *GREYS) if is_dark else (0.0, 1.0, *GREYS)

    def faded(grey: float) -> float:
        distances = np.abs(shades - grey).max(axis=1)
        return float(weights @ (1 - distances / DISTINCT).clip(min=0) ** 2)

    return min(greys, key=faded)
