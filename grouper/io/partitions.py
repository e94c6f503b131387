"""A partition in the formats that other programs read."""

import json
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.io.members import names_of
from grouper.io.rasters import borders, figure, label_type
from grouper.io.spreadsheets import table
from grouper.model import Partition, Regions
from grouper.outlines import outlines
from grouper.palette import colour_of
from grouper.units import pixel_of


def content(found: Partition, format: str) -> str | np.ndarray:
    """The text of an export, or the pixels of its PNG."""
    regions = found.elements
    if not isinstance(regions, Regions):
        if format not in ("csv", "json"):
            raise GrouperError(f"these groups are no regions, so they have no {format}; export csv or json")
        return _members_csv(found) if format == "csv" else _members_json(found)
    if format == "mask":
        return figure(found)
    if format == "labels":
        return found.labels.astype(label_type(len(found)))
    if format == "boundary":
        return np.uint8(255) * borders(found.labels)
    figures = _region_figures(found, regions)
    if format == "csv":
        return table(list(figures[0]), (list(row.values()) for row in figures))
    shapes = [
        [[ring.round(3).tolist() for ring in polygon] for polygon in polygons]
        for polygons in outlines((found.element_labels - 1)[regions.tiles], regions.shape)
    ]
    return {"svg": _svg, "geojson": _geojson, "json": _regions_json}[format](found, figures, shapes)


def _figures(found: Partition) -> list[dict[str, Any]]:
    pairs = zip(found.scores.tolist(), found.status.tolist(), strict=True)
    return [{"label": label, "score": score, "status": status} for label, (score, status) in enumerate(pairs, 1)]


def _members_csv(found: Partition) -> str:
    columns = names_of(found), found.labels, np.abs(found.embedding), np.angle(found.embedding)
    return table(("node", "label", "magnitude", "phase"), zip(*(column.tolist() for column in columns), strict=True))


def _members_json(found: Partition) -> str:
    names, pairs = names_of(found), zip(_figures(found), found.members(), strict=True)
    groups = [
        figures | {"members": names[nodes].tolist(), "weights": sizes.tolist()} for figures, (nodes, sizes) in pairs
    ]
    return json.dumps({"criterion": found.criterion, "groups": groups}, ensure_ascii=False)


def _region_figures(found: Partition, regions: Regions) -> list[dict[str, Any]]:
    """Each group's figures, with its area, physical if the pixel's size is known, and its centre."""
    labels = found.labels.ravel()
    area = np.bincount(labels)[1:]
    y, x = (np.bincount(labels, place.ravel())[1:] / area for place in np.indices(regions.shape, np.int32))
    size, unit = pixel_of(regions)
    places = zip((size**2 * area).tolist(), x.round(3).tolist(), y.round(3).tolist(), strict=True)
    return [
        row | dict(zip(("area", "x", "y"), place, strict=True)) | ({"unit": unit} if unit else {})
        for row, place in zip(_figures(found), places, strict=True)
    ]


def _regions_json(found: Partition, figures: list[dict[str, Any]], shapes: list[Any]) -> str:
    height, width = found.labels.shape
    regions = [row | {"polygons": shape} for row, shape in zip(figures, shapes, strict=True)]
    return json.dumps({"width": width, "height": height, "criterion": found.criterion, "regions": regions})


def _geojson(_: Partition, figures: list[dict[str, Any]], shapes: list[Any]) -> str:
    features = [
        {"type": "Feature", "geometry": {"type": "MultiPolygon", "coordinates": shape}, "properties": row}
        for row, shape in zip(figures, shapes, strict=True)
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def _svg(found: Partition, figures: list[dict[str, Any]], shapes: list[Any]) -> str:
    height, width = found.labels.shape
    size = f'width="{width}" height="{height}" viewBox="-0.5 -0.5 {width} {height}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd" fill-opacity="0.5">']
    for row, shape in zip(figures, shapes, strict=True):
        path = "".join("M" + "L".join(f"{x},{y}" for x, y in ring) + "Z" for polygon in shape for ring in polygon)
        label, title = row["label"], f"<title>area {row['area']}</title>"
        lines.append(f'<path id="region-{label}" fill="{colour_of(label)}" d="{path}">{title}</path>')
    return "\n".join([*lines, "</svg>"])
