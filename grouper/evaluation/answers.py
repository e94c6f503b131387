"""What is scored against a picture of the truth: one of our results, or another tool's picture."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

from grouper.errors import GrouperError
from grouper.geometry import rasters
from grouper.model import Bools

# Lines are also scored from each of these strengths up.
STRENGTHS = np.arange(0, 0.91, 0.05)


class Answer(NamedTuple):
    """An answer as a picture.

    Attributes
    ----------
    kind
        "lines", whose picture is their strength from 0 to 1; or "regions" or "objects", whose picture is labels.
    mask
        Makes the picture of its figure, if it has one.
    ridges
        Whether its lines are centre lines, and not outlines.
    least
        The strength above which lines count, if no other is tried.
    """

    kind: str
    picture: np.ndarray
    mask: Callable[[], np.ndarray] | None = None
    ridges: bool = False
    least: float = 0.0

    def boundaries(self) -> Iterator[Bools]:
        """Its boundary pixels: for lines, first from the `least` strength up, and then from each other one."""
        if self.kind != "lines":
            yield rasters.borders(self.picture)
            return
        for strength in dict.fromkeys([self.least, *STRENGTHS.tolist()]):
            yield self.picture > strength


def our_answer(found: Any) -> Answer:
    """The answer that groups in an image give."""
    match found.kind:
        case "contours":
            strength = rasters.contour_boundary(found) / np.float32(254)
            return Answer("lines", strength, partial(rasters.contour_mask, found), found.edgelets.kind == "ridges")
        case "regions":
            return Answer("regions", found.labels, partial(rasters.region_mask, found))
        case "objects":
            return Answer("objects", found.labels, partial(rasters.object_mask, found))
    raise GrouperError("the truth is a picture, but groups of bars need one label for each bar")


def kind_of(picture: np.ndarray) -> str:
    """What another tool's picture holds: "lines" unless it is flat patches, which are "objects" if 0 is among them."""
    whole = picture.dtype.kind != "f" or bool((picture % 1 == 0).all())
    marked = picture != (picture.max() if _is_on_white(picture) else 0)
    flat = (picture[:-1, :-1] == picture[1:, :-1]) & (picture[:-1, :-1] == picture[:-1, 1:])
    if not whole or is_thin(marked) or (flat & marked[:-1, :-1]).sum() < 0.5 * marked.sum():
        return "lines"
    return "objects" if picture.min() == 0 else "regions"


def other_answer(picture: np.ndarray, kind: str) -> Answer:
    """The answer in another tool's picture."""
    if kind == "regions":
        return Answer(kind, picture)
    if kind == "objects":
        return Answer(kind, as_objects(picture), lambda: picture)
    if kind != "lines":
        raise GrouperError(f"unknown kind {kind!r}; choose from objects, regions, lines")
    full = np.iinfo(picture.dtype).max if picture.dtype.kind == "u" and picture.max() > 1 else 1
    strength = picture / np.float32(full)
    return Answer(kind, 1 - strength if _is_on_white(picture) else strength, least=0.5)


def as_objects(picture: np.ndarray) -> np.ndarray:
    """Labels as they are, but a mask of one value as its connected pieces."""
    if ((picture == 0) | (picture == picture.max())).all():
        return np.asarray(ndimage.label(picture, np.ones((3, 3)))[0])
    return picture


def is_thin(figure: Bools) -> bool:
    """Whether a figure is lines, of up to 3 px, and not areas."""
    return bool(ndimage.minimum_filter(figure, 4, mode="constant").sum() < 0.05 * figure.sum())


def _is_on_white(picture: np.ndarray) -> bool:
    return bool(np.median(picture[::3, ::3]) > 0.9 * picture.max() > 0 and picture.min() < 0.5 * picture.max())
