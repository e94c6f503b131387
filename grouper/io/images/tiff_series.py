"""Which of a TIFF's series are images and not previews, and how a plane is cut from one."""

import json
import math
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any, BinaryIO

import numpy as np
import tifffile

from grouper.errors import GrouperError
from grouper.io.arrays import check_pixels

# What slide scanners call the pictures that they save beside the slide.
SIDE_PICTURES = frozenset({"thumbnail", "label", "macro", "overview", "map", "preview"})
# The axes that say nothing of what they run along.
UNNAMED = "IQ"
# An array of unnamed axes has its channels last if they are at most this many, and far fewer than its rows.
MOST_TRAILING = 16
# Libraries save planes for ImageJ and OME as channels by default. More nameless ones than this are planes.
MOST_NAMELESS = 64


def image_series(tiff: Any) -> list[Series]:
    """The series in the order of the file, without pyramid levels, thumbnails or masks."""
    first = tiff.pages.first
    if first.shaped_description == json.dumps({"shape": first.shape}):
        # Pages that were saved one by one are each a series, and listing thousands of those for every page is slow.
        tiff.is_shaped = False
    found = list(tiff.series(squeeze=True))
    if not found:
        return []
    if found[0].kind == "generic":
        # tifffile sorts pages without metadata by size, and takes any page of half the size for a level.
        pages = [page for series in found for level in series.levels for page in level]
        found = [tifffile.TiffPageSeries([page]) for page in sorted(pages, key=lambda page: page.treeindex)]
    elif found[0].kind == "shaped":
        levels = [level for series in found for level in series.levels]
        found = sorted(levels, key=lambda level: level.keyframe.treeindex)
    elif found[0].kind != "ome":
        found = [series for series in found if series.name.lower() not in SIDE_PICTURES] or found

    kept: list[Any] = []
    for series in found:
        if not _is_preview(series.keyframe, kept[-1].keyframe if kept else None):
            kept.append(series)
    return [Series(series) for series in kept or found[:1]]


def _is_preview(page: Any, before: Any) -> bool:
    """Whether a directory says that it is one, or is a tiled or subordinate small copy of the image before it."""
    if page.is_reduced or page.is_mask:
        return True
    if before is None or not (page.is_tiled or page.is_subifd):
        return False
    factor = before.imagewidth / page.imagewidth
    return bool(factor > 1.5 and abs(before.imagelength / factor - page.imagelength) <= 2)


class Series:
    """An array of any axes. Y, X, channels and samples make a picture, and every other axis counts planes.

    Attributes
    ----------
    tiff
        tifffile's series.
    count
        The number of its planes, of which some may be in other files.
    pixels, values
        The number of each in a plane.
    """

    def __init__(self, series: Any) -> None:
        # This comes first, since tifffile lists the coordinates along each axis, however long it claims to be.
        check_pixels(max(series.keyframe.imagewidth * series.keyframe.imagelength, *series.shape))
        self.tiff = series
        self._shape: tuple[int, ...] = series.shape
        self._axes = _axes(series)
        self._counted = [axis for axis, letter in enumerate(self._axes) if letter not in "YXCS"]
        self.count = math.prod(self._shape[axis] for axis in self._counted)
        self.pixels = self._size("Y") * self._size("X")
        self.values = self.pixels * self._size("C") * self._size("S")
        # The axes before this one run over directories, and the others within each.
        within = (axis for axis in range(len(self._shape)) if math.prod(self._shape[axis:]) == series.keyframe.size)
        self._split = next(within, 0)

    def planes(self) -> Iterator[dict[int, int]]:
        """The indices of each plane that is in this file."""
        for indices in product(*(range(self._shape[axis]) for axis in self._counted)):
            at = dict(zip(self._counted, indices, strict=True))
            if self._held is None or self._held[self._selection(at)[: self._split]].any():
                yield at

    def place(self, at: dict[int, int]) -> dict[str, int]:
        """A plane's numbers from 1 along the axes that have names."""
        named = {self._axes[axis]: index + 1 for axis, index in at.items() if self._axes[axis] not in UNNAMED}
        return {letter.lower(): number for letter, number in named.items()}

    def channels(self, at: dict[int, int]) -> dict[int, str]:
        """The names of a plane's channels that are in this file, by their indices. A nameless one has its number."""
        count = self._size("C")
        given = [str(name) for name in self.tiff.coords.get("C", ())]
        if len(given) != count:
            given = [""] * count
        names = {index: _channel_name(name) or str(index + 1) for index, name in enumerate(given)}
        if self._held is None or "C" not in self._axes[: self._split]:
            return names
        held = self._held[self._selection(at)[: self._split]].ravel()
        return {index: name for index, name in names.items() if held[index]}

    def page_at(self, at: dict[int, int]) -> Any:
        """The first directory of a plane."""
        return self.tiff[int(self._numbers[self._selection(at)[: self._split]].flat[0])]

    def read(self, file: BinaryIO, at: dict[int, int], channels: list[int]) -> np.ndarray:
        """A plane's stored values as (height, width, channels, samples)."""
        selection = self._selection(at)
        if len(channels) < self._size("C"):
            selection = self._selection(at | {self._axes.index("C"): channels})
        has_many_planes = self.tiff.is_truncated or any(axis >= self._split for axis in at)
        if has_many_planes and self.tiff.dataoffset is not None:
            stored = self.tiff.dtype.newbyteorder(self.tiff.parent.byteorder)
            whole = np.memmap(file, stored, "r", self.tiff.dataoffset, self._shape)
            values = np.array(whole[selection], self.tiff.dtype)
        else:
            values = self._decoded(selection)
        if self.tiff.transform:
            values = self.tiff.transform(values)
        letters = [letter for letter in self._axes if letter in "YXCS"]
        letters += [letter for letter in "CS" if letter not in letters]
        return values.reshape(values.shape + (1,) * (4 - values.ndim)).transpose([letters.index(a) for a in "YXCS"])

    def _decoded(self, selection: tuple[Any, ...]) -> np.ndarray:
        numbers = self._numbers[selection[: self._split]]
        parts = []
        for number in np.ravel(numbers):
            page = self.tiff[int(number)]
            if page is None:
                raise GrouperError("the image is truncated or damaged (a page is missing)")
            parts.append(page.asarray().reshape(self._shape[self._split :])[selection[self._split :]])
        return parts[0] if np.ndim(numbers) == 0 else np.reshape(parts, (*numbers.shape, *parts[0].shape))

    def _size(self, letter: str) -> int:
        return self._shape[self._axes.index(letter)] if letter in self._axes else 1

    def _selection(self, at: dict[int, Any]) -> tuple[Any, ...]:
        return tuple(at.get(axis, slice(None)) for axis in range(len(self._shape)))

    @cached_property
    def _numbers(self) -> np.ndarray:
        """The directories' numbers, in the shape of the axes that run over them."""
        shape = self._shape[: self._split]
        return np.arange(math.prod(shape)).reshape(shape)

    @cached_property
    def _held(self) -> np.ndarray | None:
        """Which directories are in this file, if an OME data set is spread over several or was broken off."""
        if self.tiff.kind != "ome" or self.tiff.is_truncated:
            return None
        held = np.array([page is not None for page in self.tiff])
        return None if held.all() else held.reshape(self._numbers.shape)


def _axes(series: Any) -> str:
    """The series' axes, with C for wavelengths, and mended where an array was saved without their names."""
    axes, shape = series.axes, series.shape
    is_bare = axes.endswith("QYX") and shape[-1] <= MOST_TRAILING and min(shape[-3:-1]) >= 4 * shape[-1]
    if is_bare:
        return f"{axes[:-3]}YXC"
    names = (_channel_name(str(name)) for name in series.coords.get("C", ()))
    is_nameless = series.kind in ("imagej", "ome") and not any(names)
    if is_nameless and (axes == "CYXS" or (axes == "CYX" and shape[0] > MOST_NAMELESS)):
        return f"I{axes[1:]}"
    return str(axes if "C" in axes else axes.replace("E", "C", 1))


def _channel_name(name: str) -> str:
    """OME gives a nameless channel an identifier such as Channel:0:1."""
    return "" if name.startswith("Channel:") else " ".join(name.split())[:100]
