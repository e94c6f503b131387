"""Each result from its named arrays, which are checked against one another."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
lazy from scipy.sparse import csr_array

from grouper.io.stage_arrays.names import (
    AFFINITY_ARRAYS,
    CSR,
    EDGELET_ARRAYS,
    FRAGMENT_ARRAYS,
    GROUP_ARRAYS,
    OPTIONAL,
    OVERLAP,
    PARTITION_ARRAYS,
    REGION_ARRAYS,
    REPULSION,
)
from grouper.model import (
    PER_GROUP,
    Affinity,
    Contacts,
    Contour,
    Contours,
    Edgelets,
    Fragments,
    Grouping,
    Objects,
    Partition,
    Regions,
    Relations,
    Result,
)
from grouper.model.units import PixelSize


def _require(sound: Any) -> None:
    """Compiled loops do not check their indices, so stored arrays must agree with one another."""
    if not sound:
        raise ValueError


def _indices(values: np.ndarray, stop: int) -> np.ndarray:
    _require(values.dtype.kind in "iu" and ((values >= 0) & (values < stop)).all())
    return values.astype(np.int64, order="C")


def _pixel(archive: Mapping[str, Any]) -> PixelSize | None:
    if "pixel_size" not in archive:
        return None
    aspect = float(archive.get("pixel_aspect", 1))
    _require(0 < aspect < np.inf)
    return PixelSize.parse(f"{archive['pixel_size']} {archive['pixel_unit']}", aspect)


def _edgelet_kind(archive: Mapping[str, Any]) -> str:
    """A file tells the kind of its edgelets by the arrays that it has."""
    if "image_shape" not in archive:
        return "table"
    if "ridge_width" in archive:
        return "ridges"
    return "bars" if "bar_length" in archive else "boundaries"


def _edgelets(archive: Mapping[str, Any]) -> Edgelets:
    xy, angle, strength, polarity, contrast = (np.ascontiguousarray(archive[name], float) for name in EDGELET_ARRAYS)
    spacing = shape = None
    if "image_shape" in archive:
        rows, columns = archive["image_shape"]
        spacing, shape = float(archive["image_spacing"]), (int(rows), int(columns))
        _require(spacing > 0 and min(shape) > 0)
    length, width, shade, scale, front = map(archive.get, OPTIONAL.values())
    shade = None if shade is None else str(shade)
    optional = length, width, shade, _pixel(archive), _edgelet_kind(archive), scale, front
    return Edgelets(xy, angle, strength, polarity.astype(np.int8), contrast, spacing, shape, *optional)


def _sparse(archive: Mapping[str, Any], names: tuple[str, ...], shape: tuple[int, int]) -> Any:
    matrix = csr_array(tuple(archive[name] for name in names), shape=shape)
    matrix.check_format(full_check=True)
    return matrix


def _regions(archive: Mapping[str, Any]) -> Regions:
    tiles, colour, grain, enclosure, pairs, border, boundary = (archive[name] for name in REGION_ARRAYS)
    n, (height, width) = len(colour), archive["image_shape"].tolist()
    _require(
        tiles.ndim == 2 and np.bincount(_indices(tiles, n).ravel(), minlength=n).all() and min(n, height, width) > 0
    )
    _require(colour.shape == (n, 3) and grain.shape == enclosure.shape == (n,))
    _require(pairs.shape == (*border.shape, 2) and boundary.shape == border.shape)
    pairs = _indices(pairs, n)
    # grouper 0.2 had no network to give these two.
    front = archive.get("pair_front", np.full(len(pairs), np.nan))
    figure = archive.get("figure", np.full(n, np.nan))
    _require(front.shape == border.shape and figure.shape == (n,))
    shape = height, width
    return Regions(tiles, shape, colour, grain, enclosure, pairs, border, boundary, front, figure, _pixel(archive))


def _elements(archive: Mapping[str, Any]) -> Edgelets | Regions:
    return _regions(archive) if "tiles" in archive else _edgelets(archive)


def _relations(archive: Mapping[str, Any]) -> Relations:
    elements = _elements(archive)
    attraction, repulsion = (_sparse(archive, names, (len(elements), len(elements))) for names in (CSR, REPULSION))
    regularization = float(archive["regularization"]) if "regularization" in archive else None
    advice = int(archive["n_groups"]), float(archive["least_criterion"])
    return Relations(attraction, repulsion, elements, regularization, *advice)


def _findings(archive: Mapping[str, Any]) -> dict[str, Any]:
    """What only the groups of a user's matrix or table have."""
    evidence = archive.get("evidence")
    _require(evidence is None or (evidence.shape == archive["scores"].shape and evidence.dtype.kind == "f"))
    return {"evidence": evidence, "sources": str(archive.get("sources", ""))}


def _partition(archive: Mapping[str, Any]) -> Partition:
    labels, embedding, scores, status = (archive[name] for name in PARTITION_ARRAYS)
    elements = _elements(archive) if "tiles" in archive or "xy" in archive else None
    names = archive.get("names")
    _require(all(len(part) == len(labels) for part in (embedding, elements, names) if part is not None))
    _require(scores.shape == status.shape and labels.all())
    figures = float(archive["criterion"]), float(archive["eigenvalue"])
    directed = "directed" in archive
    labels = _indices(labels, len(scores) + 1)
    found = Partition(labels, embedding, scores, status, *figures, names, directed=directed, **_findings(archive))
    return found if elements is None else found.of(elements)


def _affinity(archive: Mapping[str, Any]) -> Affinity:
    edgelets = _edgelets(archive)
    mass, node, element, ends, weight, spacing = (archive[name] for name in AFFINITY_ARRAYS)
    matrix = _sparse(archive, CSR, (len(mass), len(mass)))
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
        return Grouping(**arrays, **_findings(archive), alpha=float(archive["alpha"]) if "alpha" in archive else None)
    points, bridged, offsets, closed = (archive[name] for name in ("points", "bridged", "offsets", "closed"))
    edgelets = _edgelets(archive)
    _require(points.shape == (offsets[-1], 2) == (len(bridged), 2) and (np.diff(offsets) > 0).all())
    _require(len(edgelets) == n and len(closed) == k)
    scores, widths = arrays["scores"].tolist(), edgelets.group_widths(arrays["labels"], k)
    fronts = archive["contour_front"].tolist() if "contour_front" in archive else [None] * k
    figures = list(zip(closed.astype(bool).tolist(), scores, widths, fronts, strict=True))
    contours = tuple(
        Contour(group + 1, points[a:b], bridged[a : b - 1], *figures[group])
        for group, (a, b) in enumerate(pairwise(offsets))
    )
    return Contours(**arrays, contours=contours, edgelets=edgelets)


def _fragments(archive: Mapping[str, Any]) -> Fragments:
    fragments, belief, evidence, pairs, together = (archive[name] for name in FRAGMENT_ARRAYS)
    n = len(belief)
    _require(fragments.ndim == 2 and fragments.dtype.kind == "u" and fragments.max() == n)
    _require(evidence.shape == belief.shape == (n,) and pairs.shape == (*together.shape, 2))
    return Fragments(fragments, belief, evidence, _indices(pairs, n), together, _pixel(archive))


def _contacts(archive: Mapping[str, Any]) -> Contacts:
    fragments = _fragments(archive)
    return Contacts(_sparse(archive, CSR, (len(fragments), len(fragments))), float(archive["alpha"]), fragments)


def _objects(archive: Mapping[str, Any]) -> Objects:
    fragments = _fragments(archive)
    figures = {name: archive[name] for name in PER_GROUP}
    k = len(figures["scores"])
    labels = _indices(archive["element_labels"], k + 1)
    _require(labels.shape == (len(fragments),) and all(values.shape == (k,) for values in figures.values()))
    return Objects(labels, **figures, elements=fragments)


def _any_regions(archive: Mapping[str, Any]) -> Regions | Fragments:
    return _fragments(archive) if "fragments" in archive else _regions(archive)


def _any_affinity(archive: Mapping[str, Any]) -> Affinity | Relations | Contacts:
    if "fragments" in archive:
        return _contacts(archive)
    return _relations(archive) if REPULSION[0] in archive else _affinity(archive)


def _any_groups(archive: Mapping[str, Any]) -> Grouping | Partition | Objects:
    if "fragments" in archive:
        return _objects(archive)
    return _partition(archive) if "embedding" in archive else _grouping(archive)


# For each `stage`, what makes its result from the arrays.
READERS: Mapping[str, Callable[[Mapping[str, Any]], Result]] = frozendict(
    edgelets=_edgelets, regions=_any_regions, affinity=_any_affinity, groups=_any_groups
)
