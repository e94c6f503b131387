"""The planes of a file of any format, and the pages that a user gets of them: one for each, or their projections."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

import numpy as np

from grouper.errors import GrouperError
from grouper.imaging.missing import is_missing
from grouper.model.limits import MAX_PAGES
from grouper.model.pictures import Picture

PROJECTIONS = ("max", "mean")

# A plane's number from 1 along each named axis of its stack, such as "series", "t" and "z".
type Place = Mapping[str, int]


class Stack(Protocol):
    """An open file."""

    places: Sequence[Place]

    def plane(self, index: int) -> Picture:
        """The plane at one of the `places`."""


class Page(NamedTuple):
    """Where a page lies, and the planes that it is made of."""

    place: Place
    planes: list[int]


def check_planes(count: int) -> None:
    """Refuse a file of too many planes."""
    if count > MAX_PAGES:
        raise GrouperError(f"the file has {count:,} planes, past the limit of {MAX_PAGES:,}")


def pages_in(stack: Stack, project: str | None) -> list[Page]:
    """A page for each plane. Or one for each pile of planes along z; without that axis, for each whole series."""
    if not project:
        return [Page(place, [index]) for index, place in enumerate(stack.places)]
    piles: dict[tuple[tuple[str, int], ...], list[int]] = {}
    for index, place in enumerate(stack.places):
        kept = [axis for axis in place if axis == "series" or ("z" in place and axis != "z")]
        piles.setdefault(tuple((axis, place[axis]) for axis in kept), []).append(index)
    return [Page(dict(place), planes) for place, planes in piles.items()]


def page_of(stack: Stack, number: int, project: str | None) -> Picture:
    """The page with this number from 1."""
    pages = pages_in(stack, project)
    if not 1 <= number <= len(pages):
        raise GrouperError(f"there is no page {number}; the {'projection' if project else 'file'} has {len(pages)}")
    place, (first, *others) = pages[number - 1]
    picture = stack.plane(first)
    if others:
        flatten = _greatest if project == "max" else _mean
        picture = replace(picture, values=flatten(_alike(picture, map(stack.plane, others))))
    spelled = " ".join(f"{axis}={at}" for axis, at in place.items())
    return replace(picture, page=number, pages=len(pages), place=spelled)


def _alike(first: Picture, others: Iterator[Picture]) -> Iterator[np.ndarray]:
    """The values of all the planes, one at a time."""
    yield first.values
    for other in others:
        if other.values.shape != first.values.shape:
            raise GrouperError("its pages differ in size or in channels, so they cannot be projected")
        yield other.values


def _greatest(planes: Iterator[np.ndarray]) -> np.ndarray:
    greatest = next(planes)
    for plane in planes:
        greatest = np.where(is_missing(greatest) | ((plane > greatest) & ~is_missing(plane)), plane, greatest)
    return greatest


def _mean(planes: Iterator[np.ndarray]) -> np.ndarray:
    """The mean of the values that hold data, or NaN."""
    first = next(planes)
    counts = (~is_missing(first)).astype(np.uint32)
    total = np.where(counts, first, 0).astype(np.float64)
    for plane in planes:
        known = ~is_missing(plane)
        np.add(total, plane, out=total, where=known)
        counts += known
    total[counts == 0] = np.nan
    total /= counts.clip(min=1)
    return total.astype(np.result_type(first.dtype, np.float32))
