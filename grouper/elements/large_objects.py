"""Objects that are too large for the network at one size are taken from a smaller copy of the image."""

import numpy as np
from PIL import Image
from scipy import ndimage

from grouper.elements.hills import Hills, Maps
from grouper.model import Bools, Floats

# An object may be taken from a smaller copy if its radius there is at least this many pixels, and it is this crisp.
LEAST_RADIUS, LEAST_CRISPNESS = 7.0, 0.5
# It must also be this much crisper than what was seen in its place before, which stays if it is this crisp.
GAIN, WELL_SEEN = 1.25, 0.5
# It must gain as much over the image's usual object, unless it is this crisp.
SURE = 0.72
# It brings this many pixels of its surroundings with it.
SURROUND = 2


def enlarged(plane: Floats, shape: tuple[int, ...], box: tuple[float, float, float, float] | None = None) -> Floats:
    """A map, or the part of it within the left, top, right and bottom of `box`, at another size."""
    if plane.shape == shape and box is None:
        return plane
    return np.array(Image.fromarray(plane).resize((shape[1], shape[0]), Image.Resampling.BILINEAR, box))


def with_large_objects(fine: Hills, smaller_copies: list[Maps]) -> Hills:
    """The hills after large objects have been put into their maps, which are overwritten."""
    seen: Floats | None = None  # At each pixel, the crispness of its object so far.
    changed = False
    for maps in smaller_copies:
        coarse = Hills(maps)
        objects = coarse.piece[coarse.labels]
        is_large = np.bincount(objects.ravel()) >= np.pi * LEAST_RADIUS**2
        is_taken = is_large & (coarse.crispness >= LEAST_CRISPNESS)
        if not is_taken.any():
            continue
        if seen is None:
            seen = fine.crispness.astype(np.float32)[fine.piece][fine.labels]
        # Where the image's other objects are seen well, a large one is more often a cluster of them, or their ground.
        usual = seen.sum(dtype=float) / max(np.count_nonzero(seen), 1)
        is_taken &= coarse.crispness >= min(GAIN * usual, SURE)
        before = _mean_within(objects, seen)
        is_taken &= (coarse.crispness > GAIN * before) & (before < WELL_SEEN)

        for number, box in enumerate(ndimage.find_objects(objects), 1):
            if is_taken[number]:
                window, covered = _paste(fine.maps, maps, objects, number, box)
                seen[window][covered] = coarse.crispness[number]
                changed = True
    return Hills(fine.maps) if changed else fine


def _mean_within(objects: np.ndarray, seen: Floats) -> Floats:
    """For each coarse object, the mean of `seen` over those of its pixels at which something was seen."""
    size = objects.shape[::-1]
    values = np.asarray(Image.fromarray(seen).resize(size, Image.Resampling.NEAREST)).ravel()
    return np.asarray(np.bincount(objects.ravel(), values) / np.maximum(np.bincount(objects.ravel(), values > 0), 1))


def _paste(
    fine: Maps, coarse: Maps, objects: np.ndarray, number: int, box: tuple[slice, ...]
) -> tuple[tuple[slice, ...], Bools]:
    """Copy the maps of one object and the ground beside it. Returns a window on the fine maps, and its new pixels."""
    reach = SURROUND + 1
    start = np.maximum([side.start - reach for side in box], 0)
    stop = np.minimum([side.stop + reach for side in box], objects.shape)
    source_window = _window(start, stop)
    around = objects[source_window]
    own = around == number
    own |= ndimage.binary_dilation(own, iterations=SURROUND) & (around == 0)

    zoom = np.divide(fine.inside.shape, objects.shape)
    first, last = np.ceil(start * zoom - 1e-6).astype(int), (stop * zoom + 1e-6).astype(int)
    (top, left), (bottom, right) = (first / zoom - start).clip(0), np.minimum(last / zoom - start, around.shape)
    window, shape, part = _window(first, last), tuple(last - first), (left, top, right, bottom)
    covered = enlarged(own.astype(np.float32), shape, part) > 0.5
    for target, source in zip(fine, coarse, strict=True):
        target[window][covered] = enlarged(source[source_window], shape, part)[covered]
    return window, covered


def _window(start: np.ndarray, stop: np.ndarray) -> tuple[slice, ...]:
    return np.s_[start[0] : stop[0], start[1] : stop[1]]
