"""The planes of a TIFF. tifffile says how its directories form series, and which axes those have."""

import logging
import math
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import tifffile

from grouper.errors import GrouperError
from grouper.io.arrays import check_pixels
from grouper.io.images import tiff_colours
from grouper.io.images.orientation import ORIENTATION, upright
from grouper.io.images.pixel_sizes import shape_alone, stated_size
from grouper.io.images.stacks import Place, check_planes
from grouper.io.images.tiff_series import Series, image_series
from grouper.model.pictures import COLOURS, Picture
from grouper.model.units import PixelSize


class Plane(NamedTuple):
    """A series, and an index into each of its axes that is not one of a picture."""

    series: Series
    at: dict[int, int]


class _Stream:
    """A file without its name or number. Given those, tifffile would open every file that the metadata mention."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell
        self.readinto = file.readinto  # type: ignore[attr-defined]


@contextmanager
def opened_tiff(file: BinaryIO) -> Iterator[TiffStack]:
    """The planes that this file itself holds."""
    with tifffile.TiffFile(_Stream(file)) as tiff:
        yield TiffStack(tiff, file)


class TiffStack:
    """All planes of all series."""

    def __init__(self, tiff: Any, file: BinaryIO) -> None:
        self._file = file
        every = image_series(tiff)
        _check_whole(tiff)
        check_planes(sum(series.count for series in every))
        self._planes = [Plane(series, at) for series in every for at in series.planes()]
        if not self._planes:
            raise GrouperError("the file holds no image")
        # A document's pages are each a series to tifffile, and are one stack to its user.
        numbered = len(every) > 1 and (tiff.is_ome or any(series.count > 1 for series in every))
        numbers = {id(series): {"series": number} if numbered else {} for number, series in enumerate(every, 1)}
        self.places: Sequence[Place] = [numbers[id(series)] | series.place(at) for series, at in self._planes]

    def plane(self, index: int) -> Picture:
        """One plane with all its channels."""
        series, at = self._planes[index]
        page = series.tiff.keyframe
        _warn_of_lost_images(page.parent)
        check_pixels(max(series.pixels, series.values // 5, page.size // 20))
        pixel = _pixel_size(series.tiff)
        if tiff_colours.needs_pillow(page):
            return Picture.of(tiff_colours.through_pillow(self._file, series.page_at(at)), COLOURS, pixel)
        channels = series.channels(at)
        values, names = _joined(series.read(self._file, at, list(channels)), list(channels.values()), page)
        picture = Picture.of(tiff_colours.with_gaps(values, page), names, pixel)
        return upright(picture, page.tags.valueof(ORIENTATION, 1))


def _joined(stored: np.ndarray, names: list[str], page: Any) -> tuple[np.ndarray, Sequence[str]]:
    """(height, width, channels, samples) as (height, width, channels), and their names."""
    height, width, channels, samples = stored.shape
    if channels == 1 and samples == page.samplesperpixel:
        values, colours = tiff_colours.interpreted(stored[:, :, 0], page)
        return values, names if values.shape[2] == 1 else colours
    if samples > 1:
        names = [f"{name}.{sample}" for name in names for sample in range(1, samples + 1)]
    return stored.reshape(height, width, -1), names


def _check_whole(tiff: Any) -> None:
    """Refuse a stack that was cut short, of which tifffile would give the pages that are left."""
    handle = tiff.filehandle
    handle.seek(tiff.pages.next_page_offset)
    (following,) = struct.unpack(tiff.tiff.offsetformat, handle.read(tiff.tiff.offsetsize))
    if following >= handle.size:
        raise GrouperError(f"the image is truncated or damaged (it breaks off after page {len(tiff.pages)})")


def _warn_of_lost_images(tiff: Any) -> None:
    """A program that saves one slice may keep the metadata of its stack, so these are no reason to refuse it."""
    stated = (tiff.imagej_metadata or {}).get("images", 1)
    if tiff.series[0].kind == "generic" and stated > len(tiff.pages):
        message = "ImageJ's metadata speak of %d images, but the file has %d; it may be truncated"
        logging.getLogger("grouper").warning(message, stated, len(tiff.pages))


def _pixel_size(series: Any) -> PixelSize | None:
    """The size in the metadata of ImageJ, OME or an instrument. Plain tags give only a pixel's shape."""
    across, down = series.keyframe.resolution
    imagej = series.parent.imagej_metadata
    if imagej and series.kind != "ome":
        return stated_size(1 / (across or math.inf), 1 / (down or math.inf), str(imagej.get("unit", "")))
    if series.mpp:
        width, height = series.mpp
        return stated_size(width, height, "um")
    return shape_alone(across, down)
