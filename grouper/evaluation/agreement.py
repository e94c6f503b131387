"""How well a result agrees with the truth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
lazy from skimage.morphology import skeletonize

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.evaluation.answers import Answer, as_objects, is_thin, kind_of, other_answer, our_answer
from grouper.evaluation.overlaps import adjusted_rand, covering, object_counts
from grouper.evaluation.totals import Scores, boundary_figures
from grouper.geometry.rasters import borders
from grouper.model import Bools, Groups
from grouper.model.arrays import as_array
lazy from grouper.evaluation.matching import marks, match_counts

# Boundary pixels match within this share of the image's diagonal, as in the Berkeley benchmark.
TOLERANCE = 0.0075

type Truth = ArrayLike | list[np.ndarray]


class Mask(NamedTuple):
    """A truth in black and white: its figure, and where that is certain."""

    figure: Bools
    certain: Any


@checks_arguments
def score(result: Groups, truth: Truth, tolerance: float | None = None) -> Scores:
    """Work out every measure that fits a result and its truth.

    Parameters
    ----------
    result
        Contours, regions, objects, or the groups of a matrix.
    truth
        One label for each edgelet or node, where 0 is ground. For an image, a picture of its size, or a list with
        each person's: labelled regions or objects, a mask, or lines. A mask's grey pixels are uncertain.
    tolerance
        How many pixels apart two boundaries may be; by default 0.75% of the diagonal.

    Returns
    -------
    Scores
        Its `figures` holds the measures by name.

    Examples
    --------
    >>> edgelets, truth = grouper.synthesize("circle")
    >>> grouper.score(grouper.find_contours(edgelets), truth).figures["fnr"] < 0.1
    True
    """
    truths = _each_persons(truth)
    if truths[0].ndim == 1:
        return _score_members(result, truths[0])
    _check_shapes(truths, result.elements.shape)
    return _score_answer(our_answer(result), truths, tolerance)


@checks_arguments
def score_picture(
    picture: ArrayLike, truth: Truth, tolerance: float | None = None, *, kind: str | None = None
) -> Scores:
    """Score another tool's label image or edge map, by the same measures as `score`.

    Parameters
    ----------
    picture : (height, width)
        Labels, a mask, or the strength of edges: from 0 to 1, or over the whole range of 8 or 16 bits.
    truth, tolerance
        As for `score`.
    kind
        "objects", where 0 is ground; "regions"; or "lines". By default it follows the picture.

    Returns
    -------
    Scores

    Examples
    --------
    >>> truth = np.kron([[1, 0, 2]], np.ones((20, 20), int))
    >>> grouper.score_picture(truth == 1, truth).figures["recall"]
    0.5
    """
    found = as_array(picture, "the picture")
    if found.ndim != 2 or found.dtype.kind not in "biuf" or not found.size:
        raise GrouperError(f"the picture must be numbers of shape (height, width), not {found.dtype} {found.shape}")
    truths = _each_persons(truth)
    _check_shapes(truths, found.shape)
    if kind is None:
        kind = kind_of(found)
        # Against a truth without any ground, label 0 is one more region.
        if kind == "objects" and truths[0].all():
            kind = "regions"
    return _score_answer(other_answer(found, kind), truths, tolerance)


def _each_persons(truth: Any) -> list[np.ndarray]:
    several = isinstance(truth, list) and len(truth) > 0 and np.ndim(truth[0]) == 2
    return [as_array(one, "the truth") for one in (truth if several else [truth])]


def _check_shapes(truths: list[np.ndarray], shape: tuple[int, ...] | None) -> None:
    for truth in truths:
        if truth.shape != shape or truth.dtype.kind not in "biuf":
            needed = f"numbers in the image's shape, {shape}" if shape else "one label for each element"
            raise GrouperError(f"the truth has shape {truth.shape}, but must be {needed}")


def _score_members(result: Groups, truth: np.ndarray) -> Scores:
    if truth.shape != result.labels.shape:
        raise GrouperError(f"the truth has {len(truth):,} labels, but the result's have shape {result.labels.shape}")
    figures = {}
    if result.kind in ("members", "contours"):
        kept = result.labels > 0
        ground = truth == ("0" if truth.dtype.kind == "U" else 0)
        mistakes = {"fpr": kept[ground], "fnr": ~kept[~ground]}
        figures = {name: float(wrong.mean()) for name, wrong in mistakes.items() if len(wrong)}
    return Scores(figures | {"ari": adjusted_rand(result.labels, truth)})


def _score_answer(answer: Answer, truths: list[np.ndarray], tolerance: float | None) -> Scores:
    if answer.kind == "objects":
        return _score_objects(answer, truths)
    masks = [_mask(truth) for truth in truths]
    lines = masks[0] is not None and (answer.ridges or is_thin(masks[0].figure))
    regions = [truth if mask is None else mask.figure for truth, mask in zip(truths, masks, strict=True)]

    figures: dict[str, float] = {}
    if answer.kind == "regions" and not lines:
        figures["covering"] = float(np.mean([covering(answer.picture, one) for one in regions]))
        figures["ari"] = float(np.mean([adjusted_rand(answer.picture, one) for one in regions]))
    if not lines and len(truths) == 1:
        figures |= _iou(answer, masks[0] or _front_of_two(truths[0]))
    drawn = [one > 0 if lines else borders(one) for one in regions]
    counts = _boundary_counts(answer, drawn, TOLERANCE * np.hypot(*truths[0].shape) if tolerance is None else tolerance)
    return Scores(boundary_figures(counts[0]) | figures, counts)


def _score_objects(answer: Answer, truths: list[np.ndarray]) -> Scores:
    counts = np.sum([object_counts(answer.picture, as_objects(truth)) for truth in truths], axis=0).tolist()
    return Scores(boundary_figures(counts) | _iou(answer, Mask(truths[0] != 0, np.True_)), [counts])


def _iou(answer: Answer, mask: Mask | None) -> dict[str, float]:
    """The intersection over union of the two figures, if both sides have one."""
    if mask is None or answer.mask is None:
        return {}
    found = (answer.mask() != 0) & mask.certain
    true = mask.figure & mask.certain
    return {"iou": float((found & true).sum() / max((found | true).sum(), 1))}


def _boundary_counts(answer: Answer, drawn: list[Bools], tolerance: float) -> list[list[int]]:
    """The `match_counts` of each of the answer's sets of boundary pixels."""
    truths = [marks(skeletonize(one), tolerance) for one in drawn]
    # Each set lies within those of lower strengths, so two of the same size are the same.
    by_size: dict[int, list[int]] = {}
    counts = []
    for pixels in answer.boundaries():
        size = int(np.count_nonzero(pixels))
        if size not in by_size:
            by_size[size] = match_counts(skeletonize(pixels), truths, tolerance)
        counts.append(by_size[size])
    return counts


def _mask(truth: np.ndarray) -> Mask | None:
    """The truth as a mask, if it is black and white."""
    low, high = truth.min(), truth.max()
    certain = (truth == low) | (truth == high)
    if low != 0 or not (certain.all() or (high == 255 and certain.mean() > 0.8)):
        return None
    figure = truth > high / 2
    black_on_white = figure.mean() > 0.7 and is_thin(~figure)
    return Mask(~figure if black_on_white else figure, certain)


def _front_of_two(truth: np.ndarray) -> Mask | None:
    """Of two labelled regions, as `synthesize` gives them, the first is the figure."""
    front, back = truth == 1, truth == 2
    return Mask(front, np.True_) if front.any() and back.any() and (front | back).all() else None
