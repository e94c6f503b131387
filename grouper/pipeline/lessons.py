"""The table of lessons: the presets that `train` can teach."""

from collections.abc import Callable
from typing import Any, NamedTuple

lazy from grouper.elements.boundaries import extract_edgelets
lazy from grouper.elements.ridges import extract_ridges
lazy from grouper.grouping.cells import find_cells
lazy from grouper.grouping.contours import find_contours

TEACHING = "grouper.training.teaching"
# About a minute on two cores.
STEPS = 200


class Lesson(NamedTuple):
    """One choice of `train --preset`. The preset's name is also that of the network's decoder that learns.

    Attributes
    ----------
    find
        The whole preset, from an image and `model`.
    from_masks, from_scribbles
        The functions that turn labels into the maps that the network should give.
    half_width
        Images are read so much smaller that a typical target is at most twice this many pixels wide.
        None reads them as they are.
    """

    help: str
    find: Callable[..., Any]
    from_masks: str
    from_scribbles: str
    half_width: float | None = None


def _cells(image: Any, model: Any) -> Any:
    return find_cells(image, model=model)


def _ridges(image: Any, model: Any) -> Any:
    return find_contours(extract_ridges(image, model=model))


def _contours(image: Any, model: Any) -> Any:
    return find_contours(extract_edgelets(image, model=model))


# The first is the default.
LESSONS = frozendict(
    cells=Lesson(
        "each object has a number of its own, or is a separate patch of a mask",
        _cells,
        f"{TEACHING}:cells_from_masks",
        f"{TEACHING}:cells_from_scribbles",
        half_width=20,
    ),
    ridges=Lesson(
        "the mask covers each ridge at its full width",
        _ridges,
        f"{TEACHING}:ridges_from_masks",
        f"{TEACHING}:ridges_from_scribbles",
        half_width=8,
    ),
    contours=Lesson(
        "thin lines, or filled regions whose borders are the contours",
        _contours,
        f"{TEACHING}:contours_from_masks",
        f"{TEACHING}:contours_from_scribbles",
    ),
)
