"""Stage files: plain, versioned .npz archives. docs/formats.md lists their arrays."""

import json
import zipfile
from collections.abc import Callable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from grouper import __version__
from grouper.errors import GrouperError
from grouper.io.files import DAMAGE, replacing
from grouper.model import PER_GROUP, Affinity, Contour, Edgelets, Grouping, Result

FORMAT = 1
KINDS = {Edgelets: "edgelets", Affinity: "affinity", Grouping: "groups"}
EDGELET_ARRAYS = ("xy", "angle", "strength", "polarity", "contrast")
AFFINITY_ARRAYS = ("mass", "node", "element", "link_ends", "link_weight", "spacing")
GROUP_ARRAYS = ("labels", "weights", *PER_GROUP)
OVERLAP = ("member_weights", "members", "member_offsets")

Meta = dict[str, Any]


def save(result: Result, path: str | Path, meta: Mapping[str, Any] | None = None) -> None:
    """Write any stage's result to `path`. `meta` may add or replace the source, options and parent."""
    about: Meta = {"source": None, "options": {}, "parent": None, **(meta or {})}
    about |= {"format": FORMAT, "kind": KINDS[type(result)], "version": __version__}
    with replacing(Path(path)) as file:
        np.savez(file, meta=json.dumps(about), **_arrays(result))


def load(path: str | Path) -> Result:
    """Read a stage file as `Edgelets`, `Affinity` or `Grouping`."""
    return load_with_meta(Path(path))[0]


def is_stage_file(path: Path) -> bool:
    """Whether grouper wrote this file, going by its name or else by its `meta`."""
    if path.name.endswith(tuple(f".{kind}.npz" for kind in KINDS.values())) and not zipfile.is_zipfile(path):
        return True
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            return {"format", "kind", "version", "parent"} <= set(json.loads(str(archive["meta"])))
    except DAMAGE:
        return False


def load_with_meta(path: Path) -> tuple[Result, Meta]:
    """Read a stage file and the record of how it was made."""
    with path.open("rb") as file:
        head = file.read(2)
        if head != b"PK":
            raise GrouperError("not a stage file; `grouper extract` makes the first" if head else "the file is empty")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                if "meta" not in archive:
                    raise GrouperError("not a stage file: grouper did not write this archive")
                meta = json.loads(str(archive["meta"]))
                if meta["format"] > FORMAT:
                    raise GrouperError(f"format {meta['format']} needs a newer grouper; this one reads {FORMAT}")
                return READERS[meta["kind"]](archive), meta
        except GrouperError:
            raise
        except DAMAGE:
            raise GrouperError("the stage file is truncated or damaged") from None


def _arrays(result: Result) -> dict[str, Any]:
    if isinstance(result, Edgelets):
        arrays = {name: getattr(result, name) for name in EDGELET_ARRAYS}
        return arrays | ({"image_shape": result.shape, "image_spacing": result.spacing} if result.shape else {})
    arrays = {} if result.edgelets is None else _arrays(result.edgelets)
    if isinstance(result, Affinity):
        matrix = result.matrix
        arrays |= {"format": b"csr", "shape": matrix.shape, "_is_array": True}
        arrays |= {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr}
        return arrays | {name: getattr(result, name) for name in (*AFFINITY_ARRAYS, "alpha", "group_limit")}
    arrays |= {name: getattr(result, name) for name in GROUP_ARRAYS}
    arrays |= {name: getattr(result, name) for name in ("names", "set_aside") if getattr(result, name) is not None}
    if result.overlap is not None:
        arrays |= dict(zip(OVERLAP, (result.overlap.data, result.overlap.indices, result.overlap.indptr), strict=True))
    if result.edgelets is None:
        return arrays
    contours = result.contours
    return arrays | {
        "points": np.concatenate([np.zeros((0, 2)), *(c.points for c in contours)]),
        "bridged": np.concatenate([np.zeros(0, bool), *(np.append(c.bridged, False) for c in contours)]),
        "offsets": np.cumsum([0, *(len(c.points) for c in contours)]),
        "closed": np.array([c.closed for c in contours], bool),
        "length": np.array([c.length for c in contours], float),
        "area": np.array([c.area for c in contours], float),
    }


def _require(sound: Any) -> None:
    """Compiled loops do not check their indices, so stored arrays must agree with one another."""
    if not sound:
        raise ValueError


def _indices(values: np.ndarray, stop: int) -> np.ndarray:
    _require(values.dtype.kind in "iu" and ((values >= 0) & (values < stop)).all())
    return values.astype(np.int64, order="C")


def _edgelets(archive: Mapping[str, Any]) -> Edgelets:
    xy, angle, strength, polarity, contrast = (np.ascontiguousarray(archive[name], float) for name in EDGELET_ARRAYS)
    spacing = shape = None
    if "image_shape" in archive:
        height, width = archive["image_shape"]
        spacing, shape = float(archive["image_spacing"]), (int(height), int(width))
        _require(spacing > 0 and min(shape) > 0)
    return Edgelets(xy, angle, strength, polarity.astype(np.int8), contrast, spacing, shape)


def _sparse(archive: Mapping[str, Any], names: tuple[str, ...], shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array(tuple(archive[name] for name in names), shape=shape)
    matrix.check_format(full_check=True)
    return matrix


def _affinity(archive: Mapping[str, Any]) -> Affinity:
    edgelets = _edgelets(archive)
    mass, node, element, ends, weight, spacing = (archive[name] for name in AFFINITY_ARRAYS)
    matrix = _sparse(archive, ("data", "indices", "indptr"), (len(mass), len(mass)))
    _require(node.shape == element.shape == (len(node),) and ends.shape == (len(weight), 2) and weight.ndim == 1)
    node, element, ends = _indices(node, len(mass)), _indices(element, len(edgelets)), _indices(ends, 2 * len(edgelets))
    _require(np.bincount(node, minlength=len(mass)).all() and spacing.shape == (len(edgelets),) and (spacing > 0).all())
    alpha, group_limit = float(archive["alpha"]), int(archive["group_limit"])
    return Affinity(matrix, alpha, group_limit, mass, node, element, ends, weight, spacing, edgelets)


def _grouping(archive: Mapping[str, Any]) -> Grouping:
    arrays = {name: archive[name] for name in (*GROUP_ARRAYS, "names", "set_aside") if name in archive}
    k, n = len(arrays["scores"]), len(arrays["labels"])
    _require(all(arrays[name].shape == (k,) for name in PER_GROUP))
    _require(all(arrays[name].shape == (n,) for name in ("labels", "weights", "names") if name in arrays))
    arrays["labels"] = _indices(arrays["labels"], k + 1)
    if OVERLAP[0] in archive:
        arrays["overlap"] = _sparse(archive, OVERLAP, (k, n))
    if "xy" not in archive:
        return Grouping(**arrays)
    points, bridged, offsets, closed = (archive[name] for name in ("points", "bridged", "offsets", "closed"))
    edgelets = _edgelets(archive)
    _require(points.shape == (offsets[-1], 2) == (len(bridged), 2) and (np.diff(offsets) > 0).all())
    _require(len(edgelets) == n and len(closed) == k)
    contours = tuple(
        Contour(group + 1, points[a:b], bridged[a : b - 1], bool(closed[group]), float(arrays["scores"][group]))
        for group, (a, b) in enumerate(pairwise(offsets))
    )
    return Grouping(**arrays, contours=contours, edgelets=edgelets)


READERS: dict[str, Callable[[Mapping[str, Any]], Result]] = {
    "edgelets": _edgelets,
    "affinity": _affinity,
    "groups": _grouping,
}
