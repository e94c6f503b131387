"""A user's labelled images, as examples to learn from and as a test that is kept aside."""

from collections.abc import Sequence
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.errors import GrouperError
from grouper.evaluation.agreement import score
from grouper.evaluation.scribbles import scribble_counts
from grouper.evaluation.totals import boundary_figures
from grouper.geometry import rasters
from grouper.imaging.intensity import normalised
from grouper.imaging.network import ModelLike
from grouper.imaging.scales import checked
from grouper.model import MAX_PIXELS, Bools, Ints
from grouper.pipeline.lessons import Lesson
from grouper.training.labels import GROUND, TARGET, checked_labels, reduced, typical_half_width
from grouper.training.parts import Parts, parts_of
from grouper.training.targets import Example

# Lines are right within this many pixels, at the size at which the network reads them.
TOLERANCE = 3


class Labelled(NamedTuple):
    """An image, its labels, and which part of it is kept aside."""

    image: np.ndarray
    labels: Ints
    parts: Parts


class Course:
    """The labelled images for one lesson."""

    def __init__(
        self, lesson: Lesson, images: Sequence[ArrayLike], labels: Sequence[ArrayLike], *, scribbles: bool
    ) -> None:
        self.lesson, self.scribbles = lesson, scribbles
        if not (
            isinstance(images, list | tuple) and isinstance(labels, list | tuple) and 0 < len(images) == len(labels)
        ):
            raise GrouperError("training needs a list of images, and a list with the labels of each")
        self.labelled = [self._checked(place, *pair) for place, pair in enumerate(zip(images, labels, strict=True))]
        for window, purpose in enumerate(("learn from", "keep some aside")):
            if not any(self._targets(one.labels[one.parts[window]]).any() for one in self.labelled):
                raise GrouperError(f"too little is marked as the target to {purpose}; label more of it")

    def _checked(self, place: int, image: ArrayLike, labels: ArrayLike) -> Labelled:
        try:
            pixels, _ = checked(image, None, MAX_PIXELS)
            marks = checked_labels(labels, pixels.shape, scribbles=self.scribbles)
        except GrouperError as error:
            raise GrouperError(f"image {place + 1}: {error}") from None
        return Labelled(pixels, marks, parts_of(self._targets(marks), from_the_end=place % 2 == 0))

    def _targets(self, labels: Ints) -> Bools:
        return labels == TARGET if self.scribbles else labels > 0

    @cached_property
    def _found(self) -> list[np.ndarray]:
        """What the built-in model finds in each image. It tells the outlines and sizes that scribbles do not."""
        return [_picture(self.lesson.find(one.image, None)) for one in self.labelled]

    @cached_property
    def scale(self) -> float:
        """How many times smaller the images are read."""
        if self.lesson.half_width is None:
            return 1.0
        shown = [one.labels for one in self.labelled]
        if self.scribbles:
            pairs = zip(self._found, shown, strict=True)
            shown = [found * np.isin(found, found[marks == TARGET]) for found, marks in pairs]
        widths = [typical_half_width(labels) for labels in shown if labels.any()]
        return max(1.0, round(float(np.median(widths or [0])) / self.lesson.half_width, 1))

    def examples(self) -> list[Example]:
        """The parts to learn from."""
        examples = []
        for place, one in enumerate(self.labelled):
            planes = normalised(one.image, self.scale)
            labels = reduced(one.labels, planes.shape[1:])
            if self.scribbles:
                found = reduced(self._found[place], labels.shape)
                maps = resolve_name(self.lesson.from_scribbles)(planes, labels, found)
            else:
                maps = resolve_name(self.lesson.from_masks)(planes, labels)
            rows, columns = (_shrunk(side, self.scale) for side in one.parts.learnt)
            examples.append(Example(planes[:, rows, columns], {name: m[rows, columns] for name, m in maps.items()}))
        return examples

    def f_aside(self, model: ModelLike) -> float:
        """The F of the whole preset with a model, on the parts that are kept aside."""
        counts = np.zeros(4, int)
        for image, labels, (_, aside) in self.labelled:
            if labels[aside].size:
                counts += self._counts(self.lesson.find(image[aside], model), labels[aside])
        return boundary_figures(counts.tolist())["f"]

    def _counts(self, found: Any, labels: Ints) -> Sequence[int]:
        tolerance = round(TOLERANCE * self.scale)
        if self.scribbles:
            reach = 0 if found.kind == "objects" else tolerance
            return scribble_counts(_picture(found) > 0, labels == TARGET, labels == GROUND, reach)
        is_ridges = found.elements.kind == "ridges"
        return score(found, labels > 0 if is_ridges else labels, tolerance).counts[0]


def _picture(found: Any) -> np.ndarray:
    """Numbered objects, ridges at their widths, or contours as lines, on a ground of 0."""
    if found.kind == "objects":
        return np.asarray(found.labels)
    return rasters.contour_mask(found) if found.elements.kind == "ridges" else rasters.contour_labels(found)


def _shrunk(side: slice, scale: float) -> slice:
    return slice(*(None if end is None else max(1, round(end / scale)) for end in (side.start, side.stop)))
