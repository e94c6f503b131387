"""How well a result agrees with the truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, sparse
from scipy.sparse.csgraph import maximum_flow
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.evaluation.totals import Scores, boundary_figures
from grouper.geometry import rasters
from grouper.model import Bools, Groups, Ints
from grouper.model.arrays import as_array

# Boundary pixels match within this share of the image's diagonal, as in the Berkeley benchmark.
TOLERANCE = 0.0075
# Contours are also scored from each of these saliences up.
SALIENCES = np.arange(0, 0.91, 0.05)


@checks_arguments
def score(result: Groups, truth: ArrayLike | list[np.ndarray], tolerance: float | None = None) -> Scores:
    """Every measure that fits a result and its truth.

    Parameters
    ----------
    result
        Contours, regions, or the groups of a matrix.
    truth
        One label for each edgelet or node, where 0 is ground. For an image, a picture of its size, or a list with
        each person's: labelled regions, a mask, or lines. A mask's grey pixels are uncertain.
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
    several = isinstance(truth, list) and len(truth) > 0 and np.ndim(truth[0]) == 2
    truths = [as_array(one, "the truth") for one in (truth if several and isinstance(truth, list) else [truth])]
    if truths[0].ndim == 1:
        return _score_members(result, truths[0])
    shape = result.elements.shape
    if wrong := [one.shape for one in truths if one.shape != shape or one.dtype.kind not in "biuf"]:
        needed = f"numbers in the image's shape, {shape}" if shape else "one label for each element"
        raise GrouperError(f"the truth has shape {wrong[0]}, but must be {needed}")
    return _score_image(result, truths, TOLERANCE * np.hypot(*truths[0].shape) if tolerance is None else tolerance)


def _score_members(result: Groups, truth: np.ndarray) -> Scores:
    if truth.shape != result.labels.shape:
        raise GrouperError(f"the truth has {len(truth):,} labels, but the result's have shape {result.labels.shape}")
    figures = {}
    if result.kind in ("members", "contours"):
        kept, ground = result.labels > 0, truth == ("0" if truth.dtype.kind == "U" else 0)
        parts = {"fpr": kept[ground], "fnr": ~kept[~ground]}
        figures = {name: float(wrong.mean()) for name, wrong in parts.items() if len(wrong)}
    return Scores(figures | {"ari": adjusted_rand(result.labels, truth)})


def _score_image(result: Any, truths: list[np.ndarray], tolerance: float) -> Scores:
    if result.kind == "popout":
        raise GrouperError("the truth is a picture, but groups of bars need one label for each bar")
    masks = [_mask(truth) for truth in truths]
    lines = masks[0] is not None and (result.elements.kind == "ridges" or _is_thin(masks[0][0]))
    regions = [truth if mask is None else mask[0] for truth, mask in zip(truths, masks, strict=True)]
    drawn = [skeletonize(one > 0 if lines else rasters.borders(one)) for one in regions]

    figures: dict[str, float] = {}
    if result.kind == "regions" and not lines:
        figures["covering"] = float(np.mean([covering(result.labels, one) for one in regions]))
        figures["ari"] = float(np.mean([adjusted_rand(result.labels, one) for one in regions]))
    if not lines and len(truths) == 1:
        figures |= _overlap(result, truths[0], masks[0])
    counts = _counts(_boundaries(result), drawn, tolerance)
    return Scores(boundary_figures(counts[0]) | figures, counts)


def _overlap(result: Any, truth: np.ndarray, mask: tuple[Bools, Any] | None) -> dict[str, float]:
    """The `iou` of the result's mask, if the truth has a figure."""
    if mask is None and np.array_equal(np.unique(truth), [1, 2]):
        # Of two labelled regions, as `synthesize` gives them, the first is the figure.
        mask = truth == 1, np.True_
    if mask is None:
        return {}
    figure, certain = mask
    found = rasters.region_mask(result) if result.kind == "regions" else rasters.contour_mask(result)
    inside, figure = (found > 0) & certain, figure & certain
    return {"iou": float((inside & figure).sum() / max((inside | figure).sum(), 1))}


def _boundaries(result: Any) -> list[Bools]:
    """The result's boundary pixels: for contours, from each of the `SALIENCES` up."""
    if result.kind == "regions":
        return [rasters.borders(result.labels)]
    brightness = rasters.contour_boundary(result)
    return [brightness > 254 * salience for salience in SALIENCES]


def _counts(found: list[Bools], drawn: list[Bools], tolerance: float) -> list[list[int]]:
    """The `match_counts` of each set of found pixels."""
    trees = [KDTree(np.argwhere(one)) for one in drawn]
    counts: list[list[int]] = []
    for index, pixels in enumerate(found):
        same = index and np.array_equal(pixels, found[index - 1])
        counts.append(counts[-1] if same else match_counts(skeletonize(pixels), trees, tolerance))
    return counts


def _mask(truth: np.ndarray) -> tuple[Bools, Any] | None:
    """If a picture is black and white, its figure and where that is certain."""
    low, high = truth.min(), truth.max()
    certain = (truth == low) | (truth == high)
    if low != 0 or not (certain.all() or (high == 255 and certain.mean() > 0.8)):
        return None
    figure = truth > high / 2
    # Lines may be drawn in black on white.
    return ~figure if figure.mean() > 0.7 and _is_thin(~figure) else figure, certain


def _is_thin(figure: Bools) -> bool:
    return bool(ndimage.binary_erosion(figure, np.ones((4, 4))).sum() < 0.05 * figure.sum())


def match_counts(found: Bools, truths: Sequence[KDTree], tolerance: float) -> list[int]:
    """Found pixels that match someone's, found pixels, true pixels that are matched, and true pixels.

    Each person's pixels are matched one to one. It is a maximum flow, since SciPy's own matching can take
    exponential time on the ladder that two parallel lines make.
    """
    tree, recalled = KDTree(np.argwhere(found)), 0
    matched = np.zeros(tree.n, bool)
    for truth in truths:
        near = tree.sparse_distance_matrix(truth, tolerance, output_type="ndarray")
        if len(near):
            source = tree.n + truth.n
            tails = np.r_[np.full(tree.n, source), near["i"], tree.n : source].astype(np.int32)
            heads = np.r_[: tree.n, tree.n + near["j"], np.full(truth.n, source + 1)].astype(np.int32)
            graph = sparse.csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(source + 2, source + 2))
            paired = maximum_flow(graph, source, source + 1).flow[[source]].toarray()[0, : tree.n] > 0
            matched, recalled = matched | paired, recalled + int(paired.sum())
    return [int(matched.sum()), tree.n, recalled, sum(truth.n for truth in truths)]


def _overlaps(labels: np.ndarray, truth: np.ndarray) -> tuple[sparse.coo_array, Ints, Ints]:
    """How many elements each true group (row) shares with each found one, and the sizes of both."""
    rows, columns = (np.unique(part, return_inverse=True)[1].ravel() for part in (truth, labels))
    shared = sparse.csr_array((np.ones(len(rows)), (rows, columns))).tocoo()
    return shared, np.bincount(rows), np.bincount(columns)


def covering(labels: np.ndarray, truth: np.ndarray) -> float:
    """The mean, weighted by size, of each true region's best intersection over union with a found one."""
    shared, true, found = _overlaps(labels, truth)
    best = np.zeros(len(true))
    np.maximum.at(best, shared.row, shared.data / (true[shared.row] + found[shared.col] - shared.data))
    return float(best @ true / true.sum())


def adjusted_rand(labels: np.ndarray, truth: np.ndarray) -> float:
    """Hubert and Arabie's index: 1 for the same partition, and 0 on average for a random one."""
    if truth.size < 2:
        return 1.0
    shared, true, found = _overlaps(labels, truth)
    both, first, second = (float(sizes @ (sizes - 1.0)) for sizes in (shared.data, true, found))
    chance = first * second / (truth.size * (truth.size - 1))
    return 1.0 if both == first == second else (both - chance) / ((first + second) / 2 - chance)
