"""The range of a channel's values that holds the picture, judged by its noise and its bulk and not by its extremes.

The channel is sampled in small tiles. Those with more contrast than the quiet ones show how much contrast things have
in this picture. Values far past that, in few pixels or all alike, are specks, glare, scale bars or borders.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from grouper.imaging.missing import is_missing

TILE = 16
MOST_TILES = 1200
# This share of a tile's pixels is ignored at each end of its range, which discounts hot pixels.
TRIM = 0.02
# A tile shows something if it has this many times the contrast of a quiet tile.
BUSY = 1.4
# Outliers lie this many typical contrasts past the bulk of the values.
REACH = 5
# A range is at least this many standard deviations of the noise, and this many steps of whole-number values.
LEAST_NOISES = 10
LEAST_STEPS = 40


class Range(NamedTuple):
    """What was learnt of a channel, in its own values."""

    low: float
    high: float
    ground: float
    noise: float
    eight_bit: bool = False

    @property
    def span(self) -> float:
        return self.high - self.low

    def widened(self, span: float) -> Range:
        """The range about the same middle, if it is narrower than `span`."""
        margin = max(0, span - self.span) / 2
        return self._replace(low=self.low - margin, high=self.high + margin)


def channel_range(channel: np.ndarray) -> Range:
    """The range of a (height, width) array. Its span is 0 if the array is uniform."""
    tiles = _sample(channel)
    values = tiles[~np.isnan(tiles)]
    if values.size == 0 or values.min() == values.max():
        return _range_of_all(channel)

    step = 0 if channel.dtype == bool else _step(values)
    noise = _noise(tiles)
    low, high = _bulk(tiles, step)
    ground = np.median(_some(values[(values >= low) & (values <= high)])) if high > low else low
    found = Range(low, high, float(ground), noise)
    found = found.widened(LEAST_NOISES * noise)

    largest = float(np.abs(values).max())
    # Rounding leaves ripples in the last digits of a uniform float image.
    found = found.widened(1e3 * largest * np.finfo(channel.dtype).eps if channel.dtype.kind == "f" else 0)
    least = LEAST_STEPS * step
    found = found.widened(largest if largest < least and _is_drawn(tiles) else least)

    spread = float(np.ptp(values))
    if spread < 255.5 * step:
        # Eight bits have no room for a true outlier: a dark bird in a pale sky is the picture.
        found = found.widened(spread / 3)._replace(eight_bit=True)
    return found


def _sample(channel: np.ndarray) -> np.ndarray:
    """Tiles spread evenly over the channel, as (rows, columns, height, width) floats with NaN for no data."""
    shape = [min(TILE, side) for side in channel.shape]
    thinning = max(1, math.sqrt(channel.size / TILE**2 / MOST_TILES))
    counts = [math.ceil(side / TILE / thinning) for side in channel.shape]
    windows = sliding_window_view(channel, shape)
    rows = np.linspace(0, windows.shape[0] - 1, counts[0]).astype(int)
    columns = np.linspace(0, windows.shape[1] - 1, counts[1]).astype(int)
    is_small_whole = channel.dtype.kind in "biu" and channel.itemsize <= 2
    tiles = windows[rows[:, None], columns].astype(np.float32 if is_small_whole else np.float64)
    tiles[is_missing(tiles)] = np.nan
    return tiles


def _some(values: np.ndarray) -> np.ndarray:
    """Enough of the values that are not NaN for a quantile. The stride is odd, so that it meets every column."""
    values = values[~np.isnan(values)]
    return values[:: values.size // 10_000 | 1]


def _range_of_all(channel: np.ndarray) -> Range:
    """The range of a channel whose sample is uniform, so that whatever else it holds is small."""
    values = channel[~is_missing(channel)]
    if values.size == 0:
        return Range(0, 0, 0, 0)
    return Range(float(values.min()), float(values.max()), float(values[0]), 0)


def _step(values: np.ndarray) -> float:
    """The step to which the values were rounded, or 0. Eight bits may have been scaled to 16, or to 0 to 1."""
    some = np.append(_some(values), [values.min(), values.max()]).astype(float)
    for step, most in ((257, 255), (1, math.inf), (1 / 255, 255)):
        steps = some / step
        whole = steps.round()
        if np.abs(steps - whole).max() < 1e-3 and np.abs(whole).max() <= most and np.ptp(whole) > 0:
            return step
    return 0


def _noise(tiles: np.ndarray) -> float:
    """The standard deviation of the noise, from the median difference between neighbours outside flat fills."""
    rows = tiles.reshape(-1, tiles[0, 0].size)
    filled = (rows == rows[:, :1]).all(axis=1)
    differences = np.abs(_some(np.diff(rows[~filled])))
    return 1.05 * float(np.median(differences)) if differences.size else 0


def _is_drawn(tiles: np.ndarray) -> bool:
    """Whether the tiles hold flat shapes, as a mask does, and not sparse counts or rounded noise."""
    here = tiles[..., :-1, 1:-1]
    beside = here == tiles[..., :-1, 2:]
    below = tiles[..., 1:, :]
    continued = beside | (here == below[..., :-2]) | (here == below[..., 1:-1]) | (here == below[..., 2:])
    marked = here > np.nanmin(tiles)
    return bool(beside.mean() > 0.8 and continued[marked].sum() >= 0.8 * marked.sum())


def _bulk(tiles: np.ndarray, step: float) -> tuple[float, float]:
    """The lowest and the highest value that are no outliers."""
    least, most = float(np.nanmin(tiles)), float(np.nanmax(tiles))
    # Fills and saturation sit at the very ends, and may cover any share of the image, so they have no vote.
    inner = np.where((tiles > least) & (tiles < most), tiles, np.nan)
    lows, highs = _ends(inner)
    contrasts = highs - lows
    if not (contrasts > 0).any():
        return least, most

    threshold = max(BUSY * np.nanquantile(contrasts, 0.25), 4 * step)
    reach = REACH * _typical(np.nan_to_num(contrasts), threshold)
    bottom, top = np.quantile(_some(inner), [0.05, 0.95])
    outlying = (tiles < bottom - reach) | (tiles > top + reach)

    # A tile that holds much of an outlier holds its halo too.
    spoilt = outlying.mean(axis=(2, 3), keepdims=True) > TRIM
    kept = np.where(outlying | spoilt, np.nan, tiles)
    if np.isnan(kept).all():
        return float(bottom), float(top)
    low, high = np.quantile(_some(kept), [0.005, 0.995], method="nearest")

    # Sparse objects are too few pixels to move those quantiles.
    lows, highs = _ends(kept)
    busy = highs - lows > threshold
    if not busy.any():
        busy = highs > lows
    if busy.any():
        low = min(low, np.quantile(lows[busy], 0.1, method="lower"))
        high = max(high, np.quantile(highs[busy], 0.9, method="higher"))
    return (float(low), float(high)) if high > low else (least, most)


def _typical(contrasts: np.ndarray, threshold: float) -> float:
    """The median contrast of things: of the tiles that pass the threshold and all their neighbours in the grid."""
    around = sliding_window_view(np.pad(contrasts, 1), (3, 3)).max(axis=(2, 3))
    peaks = contrasts[(contrasts == around) & (contrasts > threshold)]
    return float(np.quantile(peaks, 0.5, method="lower")) if peaks.size else threshold


def _ends(tiles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The trimmed lowest and highest value of each tile, which are NaN if it has no data."""
    ordered = np.sort(tiles.reshape(*tiles.shape[:2], -1))
    counts = np.count_nonzero(~np.isnan(ordered), axis=2, keepdims=True)
    trimmed = (TRIM * counts).astype(int)
    lows = np.take_along_axis(ordered, trimmed, axis=2)
    highs = np.take_along_axis(ordered, counts - 1 - trimmed, axis=2)
    return lows[..., 0], highs[..., 0]
