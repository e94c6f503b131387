"""Each result as named arrays."""

from functools import singledispatch
from typing import Any

import numpy as np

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
from grouper.model.units import PixelSize, pixel_of


@singledispatch
def arrays_of(result: Any) -> dict[str, Any]:
    """The arrays of a result and of its elements. `Nodes` have none."""
    return {}


@arrays_of.register
def _(edgelets: Edgelets) -> dict[str, Any]:
    arrays = _named(edgelets, *EDGELET_ARRAYS) | _pixel_arrays(edgelets.pixel)
    arrays |= {OPTIONAL[name]: value for name, value in _named(edgelets, *OPTIONAL).items()}
    if edgelets.from_image:
        arrays |= {"image_shape": edgelets.shape, "image_spacing": edgelets.spacing}
    return arrays


@arrays_of.register
def _(regions: Regions) -> dict[str, Any]:
    arrays = _named(regions, *REGION_ARRAYS) | {"image_shape": regions.shape} | _pixel_arrays(regions.pixel)
    if not np.isnan(regions.figure).any():
        arrays |= {"pair_front": regions.front, "figure": regions.figure}
    return arrays


@arrays_of.register
def _(affinity: Affinity) -> dict[str, Any]:
    arrays = arrays_of(affinity.edgelets) | _scipy_layout(affinity.matrix)
    return arrays | _named(affinity, *AFFINITY_ARRAYS, "alpha", "group_limit")


@arrays_of.register
def _(relations: Relations) -> dict[str, Any]:
    arrays = _named(relations, "regularization", "n_groups", "least_criterion")
    arrays |= _scipy_layout(relations.attraction) | _parts(relations.repulsion, REPULSION)
    return arrays | arrays_of(relations.elements)


@arrays_of.register
def _(found: Partition) -> dict[str, Any]:
    arrays = _named(found, *PARTITION_ARRAYS, "labels", "weights", "criterion", "eigenvalue", "names", "evidence")
    arrays |= _unless_empty(found, "directed", "sources")
    return arrays | arrays_of(found.elements)


@arrays_of.register
def _grouping_arrays(found: Grouping) -> dict[str, Any]:
    arrays = arrays_of(found.elements) | _named(found, *GROUP_ARRAYS, "names", "set_aside", "evidence", "alpha")
    arrays |= _unless_empty(found, "sources")
    if found.overlap is not None:
        arrays |= _parts(found.overlap, OVERLAP)
    return arrays


@arrays_of.register
def _(found: Contours) -> dict[str, Any]:
    arrays = _grouping_arrays(found)
    contours = found.contours
    pixel = pixel_of(found.edgelets)
    if found.edgelets.kind == "ridges":
        arrays["width"] = np.array([pixel.width(c.width or 0, c.points) for c in contours], float)
    if found.edgelets.front is not None:
        arrays["contour_front"] = np.array([c.front for c in contours], float)
    return arrays | {
        "points": np.concatenate([np.zeros((0, 2)), *(c.points for c in contours)]),
        "bridged": np.concatenate([np.zeros(0, bool), *(np.append(c.bridged, False) for c in contours)]),
        "offsets": np.cumsum([0, *(len(c.points) for c in contours)]),
        "closed": np.array([c.closed for c in contours], bool),
        "length": np.array([pixel.length(c.points) for c in contours], float),
        "area": pixel.area * np.array([c.area for c in contours], float),
    }


@arrays_of.register
def _(fragments: Fragments) -> dict[str, Any]:
    arrays = _named(fragments, *FRAGMENT_ARRAYS) | {"image_shape": fragments.shape}
    return arrays | _pixel_arrays(fragments.pixel)


@arrays_of.register
def _(contacts: Contacts) -> dict[str, Any]:
    return arrays_of(contacts.elements) | _scipy_layout(contacts.matrix) | {"alpha": contacts.alpha}


@arrays_of.register
def _(found: Objects) -> dict[str, Any]:
    return arrays_of(found.elements) | _named(found, "labels", "element_labels", *PER_GROUP)


def _pixel_arrays(pixel: PixelSize | None) -> dict[str, Any]:
    return {"pixel_size": pixel.size, "pixel_unit": pixel.unit, "pixel_aspect": pixel.aspect} if pixel else {}


def _named(result: Result, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(result, name)) is not None}


def _unless_empty(result: Result, *names: str) -> dict[str, Any]:
    return {name: value for name, value in _named(result, *names).items() if value}


def _parts(matrix: Any, names: tuple[str, ...]) -> dict[str, Any]:
    return dict(zip(names, (matrix.data, matrix.indices, matrix.indptr), strict=True))


def _scipy_layout(matrix: Any) -> dict[str, Any]:
    return {"format": b"csr", "shape": matrix.shape, "_is_array": True, **_parts(matrix, CSR)}
