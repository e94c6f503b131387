"""Maps of evidence for an image of any size, computed in overlapping tiles."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from PIL import Image

from grouper.errors import GrouperError
from grouper.imaging.network.architecture import FAMILIES, FAMILY_OF, STRIDE, centred, decoded, encoded
from grouper.imaging.network.models import Model, ModelLike, load_model
from grouper.meanwhile import importing_ahead

TILE = 1280
"""The greatest side of the part of a tile that is kept."""

HALO = 64
"""The pixels of context on each side of that part."""

MARGIN = 4
"""The least width of the reflection that surrounds the image."""

WHOLE_SIDE = 176
"""The side of the square into which an image is squeezed for `figure`."""


def _scores(model: Model, planes: np.ndarray, names: Sequence[str]) -> dict[str, np.ndarray]:
    """One pass of the network over planes whose sides are multiples of its stride."""
    image = np.empty((*planes.shape[1:], 3), np.float32)
    image.transpose(2, 0, 1)[...] = centred(planes)
    levels = encoded(model.operations, image)
    scores: dict[str, np.ndarray] = {}
    for family, members in FAMILIES.items():
        if wanted := [name for name in members if name in names]:
            scores.update(zip(wanted, decoded(model.operations, levels, family, wanted), strict=True))
    return scores


def _meaning(name: str, score: np.ndarray) -> np.ndarray:
    """A raw score in its map's own unit."""
    if name in ("front_x", "front_y"):
        return score
    if name == "ridge_width":
        return np.exp(score.clip(0, 5))
    return 0.5 + 0.5 * np.tanh(0.5 * score)  # The logistic function, in a form that cannot overflow.


class _Span(NamedTuple):
    """A tile along one axis: the image's pixels that it gives, those that it reads, and which of these it keeps."""

    given: slice
    read: np.ndarray
    kept: slice


def _spans(length: int) -> list[_Span]:
    padded = -(-(length + 2 * MARGIN) // STRIDE) * STRIDE
    before = (padded - length) // 2
    source = np.pad(np.arange(length), (before, padded - length - before), mode="symmetric")
    count = -(-padded // TILE)
    cuts = [padded // STRIDE * tile // count * STRIDE for tile in range(count + 1)]
    spans = []
    for start, stop in pairwise(cuts):
        first = max(start - HALO, 0)
        start, read = max(start, before), source[first : stop + HALO]
        stop = min(stop, before + length)
        spans.append(_Span(slice(start - before, stop - before), read, slice(start - first, stop - first)))
    return spans


def _tiled(model: Model, planes: np.ndarray, names: Sequence[str]) -> dict[str, np.ndarray]:
    maps = {name: np.empty(planes.shape[1:], np.float32) for name in names}
    for down, across in product(*map(_spans, planes.shape[1:])):
        tile = planes[:, down.read].take(across.read, axis=2)
        for name, score in _scores(model, tile, names).items():
            maps[name][down.given, across.given] = _meaning(name, score[down.kept, across.kept])
    return maps


def _resized(plane: np.ndarray, height: int, width: int) -> np.ndarray:
    return np.array(Image.fromarray(plane).resize((width, height), Image.Resampling.BILINEAR))


def _figure(model: Model, planes: np.ndarray) -> np.ndarray:
    small = np.stack([_resized(plane, WHOLE_SIDE, WHOLE_SIDE) for plane in planes])
    score = _scores(model, small, ["figure"])["figure"]
    return _resized(_meaning("figure", score), *planes.shape[1:])


def evidence(planes: np.ndarray, names: Iterable[str], model: ModelLike = None) -> dict[str, np.ndarray]:
    """The named maps of an image, each (H, W) in float32. docs/network.md says what they mean.

    `planes` is (3 or 1, H, W): red, green and blue, or grey, finite and nominally from 0 to 1. `model` is a file from
    `grouper train`; the shipped weights give any maps that it was not trained for.
    """
    names = list(names)
    planes = np.asarray(planes, np.float32)
    if planes.ndim != 3 or len(planes) not in (1, 3) or planes.size == 0:
        raise GrouperError(f"the network reads 1 or 3 planes of pixels, not an array of shape {planes.shape}")
    if unknown := [name for name in names if name not in FAMILY_OF]:
        raise GrouperError(f"the network has no map {unknown[0]!r}; it has {', '.join(FAMILY_OF)}")

    own = load_model(model)
    local = [name for name in names if name != "figure"]
    known = [name for name in local if FAMILY_OF[name] in own.families]
    with importing_ahead():
        maps = _tiled(own, planes, known) if known else {}
    if others := [name for name in local if name not in known]:
        maps |= _tiled(load_model(), planes, others)
    if "figure" in names:
        maps["figure"] = _figure(own if "object" in own.families else load_model(), planes)
    return {name: maps[name] for name in names}
