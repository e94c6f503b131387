"""Any image as grey or red, green and blue planes that run from about 0 to 1."""

import numpy as np
from PIL import Image

from grouper.imaging.missing import filled, is_missing, no_data
from grouper.imaging.ranges import Range, channel_range
from grouper.model import Floats

__all__ = ["no_data", "normalised"]

# Outliers are cut off here: they still show, but hide nothing else.
LOWEST, HIGHEST = -1, 2
# A channel is not stretched so far that its noise drowns the other channels: its range is this many noises or more.
QUIET_NOISES = 20


def normalised(image: np.ndarray, scale: float = 1.0) -> Floats:
    """A (height, width) or (height, width, channels) image, `scale` times smaller, as (1 or 3, height, width) planes.

    Three channels are red, green and blue. Two, or more than three, are each given a hue and laid over each other.
    Gaps in the data are filled smoothly. A uniform image is 0.
    """
    channels = np.moveaxis(np.atleast_3d(image), 2, 0)
    height, width = (max(1, round(side / scale)) for side in image.shape[:2])
    ranges = _balanced([channel_range(channel) for channel in channels])
    if len(channels) not in (1, 3):
        return _composite(channels, ranges, (height, width))
    planes = np.empty((len(channels), height, width), np.float32)
    for index, channel in enumerate(channels):
        planes[index] = _plane(channel, ranges[index], (height, width))
    return planes


def _balanced(ranges: list[Range]) -> list[Range]:
    """One range for the colours of a photograph, and otherwise each channel's own, so that a dim one counts too."""
    low = min(each.low for each in ranges)
    high = max(each.high for each in ranges)
    alike = all(3 * each.span >= high - low for each in ranges)
    eight_bit = all(each.eight_bit or each.span == 0 for each in ranges)
    if len(ranges) == 3 and (alike or eight_bit) and any(each.span for each in ranges):
        return [each._replace(low=low, high=high) for each in ranges]
    widest = max(each.span for each in ranges)
    return [each.widened(min(widest, QUIET_NOISES * each.noise)) for each in ranges]


def _plane(channel: np.ndarray, levels: Range, shape: tuple[int, int]) -> Floats:
    """One channel in its range, at the size `shape`."""
    if levels.span == 0:
        return np.zeros(shape, np.float32)
    plane = np.empty(channel.shape, np.float32)
    # Strips keep the double precision, which a large offset needs, from costing memory.
    rows = 1 + 2**16 // channel.shape[1]
    for top in range(0, len(channel), rows):
        strip = channel[top : top + rows].astype(np.float64)
        np.clip(strip, levels.low + LOWEST * levels.span, levels.low + HIGHEST * levels.span, out=strip)
        plane[top : top + rows] = (strip - levels.low) / levels.span

    missing = is_missing(channel)
    if not missing.any():
        return _resized(plane, shape)
    plane[missing] = 0
    weights = _resized((~missing).astype(np.float32), shape)
    return filled(_resized(plane, shape), weights)


def _resized(plane: Floats, shape: tuple[int, int]) -> Floats:
    if plane.shape == shape:
        return plane
    return np.asarray(Image.fromarray(plane).resize(shape[::-1], Image.Resampling.HAMMING))


def _composite(channels: np.ndarray, ranges: list[Range], shape: tuple[int, int]) -> Floats:
    """Red, green and blue, each from the channel that rises most above its ground and the one that falls most below.

    No two channels have the same hue, so what is bright in one and dark in another does not cancel.
    """
    rises = np.zeros((3, *shape), np.float32)
    falls = np.zeros((3, *shape), np.float32)
    grounds = []
    for index, (channel, levels) in enumerate(zip(channels, ranges, strict=True)):
        if levels.span == 0:
            continue
        ground = min(max((levels.ground - levels.low) / levels.span, 0), 1)
        grounds.append(ground)
        departure = _plane(channel, levels, shape) - ground
        for rise, fall, weight in zip(rises, falls, _hue(index / len(channels)), strict=True):
            tinted = weight * departure
            np.maximum(rise, tinted, out=rise)
            np.minimum(fall, tinted, out=fall)
    rises += falls
    rises += min(grounds, default=0)
    return np.clip(rises, LOWEST, HIGHEST, out=rises)


def _hue(turn: float) -> list[float]:
    """The red, green and blue of the hue that lies this share of a turn from green."""
    angles = 2 * np.pi * (turn - np.array([-1, 0, 1]) / 3)
    return [float(weight) for weight in np.clip(0.5 + np.cos(angles), 0, 1)]
