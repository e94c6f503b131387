"""An image as smooth opponent-colour planes, whatever its depth and range."""

import math

import numpy as np

from grouper.imaging.intensity import normalised
from grouper.jit import kernel
from grouper.model import Floats

# Light, red-green and yellow-blue from red, green and blue.
OPPONENTS = ((0.3, 0.55, 0.15), (1.0, -1.0, 0.0), (0.35, 0.35, -0.7))


def opponent_planes(image: np.ndarray, scale: float = 1.0) -> Floats:
    """The image, `scale` times smaller, as (3, height, width) planes, or 1 if it is grey, with a range of about 1."""
    planes = normalised(image, scale)
    if len(planes) == 1:
        return planes
    return np.einsum("ij,jhw->ihw", np.array(OPPONENTS, np.float32), planes)


def light(planes: Floats) -> Floats:
    """The brightness among `opponent_planes`, with a range of about 1 even if only one colour is lit."""
    return planes if len(planes) == 1 else opponent_planes(planes[0])


def blur(planes: Floats, sigma: float) -> Floats:
    """Gaussian smoothing of each plane with its border repeated."""
    reach = math.ceil(2.5 * sigma)
    taps = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return _convolve(planes, (taps / taps.sum()).astype(np.float32))


@kernel
def _convolve(planes: Floats, taps: Floats) -> Floats:
    count, height, width = planes.shape
    reach = len(taps) // 2
    out = np.empty((count, height, width), np.float32)
    padded, row = np.empty(width + 2 * reach, np.float32), np.empty(width, np.float32)
    inner = padded[reach : reach + width]
    for c in range(count):
        for y in range(height):
            for x in range(width):
                inner[x] = row[x] = 0
            for t in range(len(taps)):
                source, tap = planes[c, min(max(y + t - reach, 0), height - 1)], taps[t]
                for x in range(width):
                    inner[x] += tap * source[x]
            for x in range(reach):
                padded[x], padded[reach + width + x] = inner[0], inner[width - 1]
            for t in range(len(taps)):
                source, tap = padded[t : t + width], taps[t]
                for x in range(width):
                    row[x] += tap * source[x]
            for x in range(width):
                out[c, y, x] = row[x]
    return out
