"""From people's labels to the maps that the network should give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

type Maps = dict[str, np.ndarray]

LINE_BLUR = 1.0
"""The standard deviation, in pixels, of the profile across a boundary."""


@dataclass(frozen=True)
class Example:
    """An image (3 or 1, H, W) and the (H, W) maps that it should give.

    A map named `known` weighs each pixel in all the others. `front_x` and `front_y` are zero where nothing is known,
    and `ridge_width` is a logarithm that counts only on ridges.
    """

    planes: np.ndarray
    maps: Maps

    @cached_property
    def marks(self) -> np.ndarray:
        """Some points (x, y) at which there is something to find."""
        found = np.zeros(self.planes.shape[1:], bool)[::3, ::3]
        for name in self.maps.keys() & {"boundary", "dark_ridge", "bright_ridge", "inside"}:
            found |= self.maps[name][::3, ::3] > 0.5
        return 3 * np.argwhere(found)[:, ::-1]


def line_profile(distance: np.ndarray, blur: float | np.ndarray = LINE_BLUR) -> np.ndarray:
    """1 on a line, falling like a Gaussian with the distance from it."""
    return np.exp(-0.5 * np.minimum(np.abs(distance) / blur, 8) ** 2).astype(np.float32)


def drawn_lines(lines: np.ndarray) -> np.ndarray:
    """The target for lines one pixel wide. Where `lines` is the share of people who drew one, so is its peak."""
    blurred = ndimage.gaussian_filter(lines.astype(np.float32), LINE_BLUR)
    return np.minimum(blurred * np.float32(np.sqrt(2 * np.pi) * LINE_BLUR), 1)


def borders(labels: np.ndarray) -> np.ndarray:
    """The length of border between unlike labels in each pixel, shared evenly between its two sides."""
    padded = np.pad(labels, 1, mode="edge")
    across = (labels != padded[1:-1, :-2]).astype(np.float32) + (labels != padded[1:-1, 2:])
    down = (labels != padded[:-2, 1:-1]).astype(np.float32) + (labels != padded[2:, 1:-1])
    return np.hypot(across, down) / 2


def boundary_of(segmentations: Sequence[np.ndarray]) -> np.ndarray:
    """The target for the borders in several people's label images."""
    return drawn_lines(np.mean([borders(labels) for labels in segmentations], axis=0))


def front_of(mask: np.ndarray) -> Maps:
    """Vectors that point into an object, of length 1 on its outline and fading away from it."""
    blur = 1.5
    down, across = np.gradient(ndimage.gaussian_filter(mask.astype(np.float32), blur))
    gain = np.float32(np.sqrt(2 * np.pi) * blur)
    return {"front_x": gain * across, "front_y": gain * down}


def cell_maps(labels: np.ndarray) -> Maps:
    """The targets for numbered objects on a ground of 0."""
    depth = np.zeros(labels.shape, np.float32)
    for number, box in enumerate(ndimage.find_objects(labels), 1):
        if box is None:
            continue
        box = tuple(slice(max(side.start - 1, 0), side.stop + 1) for side in box)
        own = labels[box] == number
        distance = ndimage.distance_transform_edt(own)[own] - 0.5
        depth[box][own] = distance / distance.max()
    return {"inside": (labels > 0).astype(np.float32), "depth": depth, "wall": boundary_of([labels])}


def ridge_profile(distance: np.ndarray, width: np.ndarray | float) -> np.ndarray:
    """The target at some distance from the centre line of a ridge: a broad ridge has a less certain centre."""
    return line_profile(distance, np.maximum(1.3, 0.2 * width))


def ridge_maps(mask: np.ndarray, *, dark: bool) -> Maps:
    """The targets for a mask of ridges that are all darker, or all brighter, than their ground."""
    nothing = np.zeros(mask.shape, np.float32)
    margin = 16  # Without it, the centre line of a broad ridge stops short of the frame.
    centres = skeletonize(np.pad(mask, margin, mode="edge"))[margin:-margin, margin:-margin]
    if not centres.any():
        return {"dark_ridge": nothing, "bright_ridge": nothing, "ridge_width": nothing}
    distance, nearest = ndimage.distance_transform_edt(~centres, return_indices=True)

    # The width is the area for each pixel of centre line, averaged along the line.
    area = np.zeros(mask.shape, np.float32)
    np.add.at(area, (nearest[0][mask], nearest[1][mask]), 1)
    length = 1.12 * centres.astype(np.float32)  # The mean step between the pixels of a line in any direction.
    width = ndimage.uniform_filter(area, 9) / np.maximum(ndimage.uniform_filter(length, 9), 1e-3)
    width = np.maximum(width[tuple(nearest)], 1)

    profile = ridge_profile(distance, width)
    return {
        "dark_ridge": profile if dark else nothing,
        "bright_ridge": nothing if dark else profile,
        "ridge_width": np.log(width),
    }
