"""Contours in the formats that other programs read."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.io import members, partitions, rasters
from grouper.io.files import replacing
from grouper.model import Contour, Edgelets, Floats, Grouping, Partition
from grouper.palette import colour_of
from grouper.units import pixel_of

CSV_FIGURES = ("closed", "salience", "length", "area", "status")


def _rounded(points: Floats, edgelets: Edgelets) -> list[list[float]]:
    """An image's coordinates to a thousandth of a pixel. A table's unit is unknown, so its are kept whole."""
    return list((points if edgelets.shape is None else points.round(3)).tolist())


def _figures(grouping: Grouping, contour: Contour) -> dict[str, Any]:
    """A contour's figures, in physical units if the pixel's size is known."""
    (size, unit), area = pixel_of(grouping.edgelets), contour.area
    return {
        "label": contour.label,
        "closed": contour.closed,
        "salience": contour.salience,
        "length": size * contour.length,
        "bridged_length": size * contour.bridged_length,
        "area": None if area is None else size**2 * area,
        **members.certificate(grouping, contour.label),
        **({} if contour.width is None else {"width": size * contour.width}),
        **({"unit": unit} if unit else {}),
    }


def caption(grouping: Grouping, contour: Contour) -> str:
    """A contour's main figures in words."""
    figures = _figures(grouping, contour)
    unit = figures.get("unit")
    suffixes = {"length": f" {unit}", "area": f" {unit}\N{SUPERSCRIPT TWO}", "width": f" {unit}"}
    sizes = (f"{name} {figures[name]:.4g}{end if unit else ''}" for name, end in suffixes.items() if figures.get(name))
    return ", ".join([f"salience {contour.salience:.3g}", *sizes])


def _json(grouping: Grouping, edgelets: Edgelets) -> str:
    order = np.argsort(grouping.labels, kind="stable")
    held = np.split(order, np.bincount(grouping.labels).cumsum())
    contours = [
        _figures(grouping, c)
        | {"edgelets": held[c.label].tolist(), "points": _rounded(c.points, edgelets), "bridged": c.bridged.tolist()}
        for c in grouping.contours
    ]
    height, width = edgelets.shape or (None, None)
    return json.dumps({"width": width, "height": height, "contours": contours})


def _geojson(grouping: Grouping, edgelets: Edgelets) -> str:
    features = []
    for contour in grouping.contours:
        points, bridged = _rounded(contour.points, edgelets), contour.bridged.tolist()
        geometry: dict[str, Any] = {"type": "LineString", "coordinates": points}
        if contour.closed:
            geometry = {"type": "Polygon", "coordinates": [points]}
        elif len(points) == 1:
            geometry = {"type": "Point", "coordinates": points[0]}
        properties = _figures(grouping, contour) | {"bridged": bridged}
        features.append({"type": "Feature", "geometry": geometry, "properties": properties})
    return json.dumps({"type": "FeatureCollection", "features": features})


def _csv(grouping: Grouping, edgelets: Edgelets) -> str:
    columns = [*CSV_FIGURES, *["width"] * (edgelets.width is not None)]
    columns += ["unit"] * bool(pixel_of(edgelets).unit)
    lines = [",".join(("label", "point", "x", "y", "bridged", *columns))]
    for contour in grouping.contours:
        figures = _figures(grouping, contour) | {"closed": int(contour.closed)}
        shared = ",".join("" if figures[name] is None else str(figures[name]) for name in columns)
        points = zip(_rounded(contour.points, edgelets), [*contour.bridged, False], strict=True)
        lines += (f"{contour.label},{i},{x},{y},{int(bridged)},{shared}" for i, ((x, y), bridged) in enumerate(points))
    return "\n".join(lines)


def _svg(grouping: Grouping, edgelets: Edgelets) -> str:
    left, top, width, height = edgelets.extent
    zoom = 1 if edgelets.shape else 800 / max(width, height)
    stroke = max(width, height) / 400
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * zoom:g}" height="{height * zoom:g}" '
        f'viewBox="{left} {top} {width} {height}" fill="none" stroke-width="{stroke:g}" stroke-linejoin="round">'
    ]
    for contour in grouping.contours:
        figures = caption(grouping, contour)
        lines.append(f'<g id="contour-{contour.label}" stroke="{colour_of(contour.label)}"><title>{figures}</title>')
        for bridged, points in contour.stretches():
            style = f' class="bridged" stroke-dasharray="{stroke:g}"' if bridged else ""
            path = "M" + "L".join(f"{x},{y}" for x, y in _rounded(points, edgelets))
            lines.append(f'<path{style} d="{path}{"Z" if contour.closed and not contour.bridged.any() else ""}"/>')
        lines.append("</g>")
    return "\n".join([*lines, "</svg>"])


WRITERS: dict[str, Callable[[Grouping, Edgelets], str | np.ndarray]] = {
    "svg": _svg,
    "geojson": _geojson,
    "csv": _csv,
    "json": _json,
    "boundary": rasters.boundary,
    "mask": lambda grouping, _: rasters.figure(grouping),
    "labels": rasters.labels,
}
MEMBER_WRITERS = {"csv": members.as_csv, "json": members.as_json}


def export(grouping: Grouping | Partition, path: str | Path, format: str) -> None:
    """Write contours or regions as "svg", "geojson", "csv" or "json", or the PNGs "boundary", "mask" or "labels".

    Other groups are written as "csv" or "json".
    """
    if format not in WRITERS:
        raise GrouperError(f"unknown format {format!r}; choose from {', '.join(WRITERS)}")
    content: str | np.ndarray
    if isinstance(grouping, Partition):
        content = partitions.content(grouping, format)
    elif grouping.edgelets is not None:
        content = WRITERS[format](grouping, grouping.edgelets)
    elif format in MEMBER_WRITERS:
        content = MEMBER_WRITERS[format](grouping)
    else:
        raise GrouperError(f"a matrix's groups have no contours for {format}; export csv or json, or use `render`")
    with replacing(Path(path)) as file:
        if isinstance(content, str):
            file.write(f"{content}\n".encode())
        else:
            import imageio.v3 as iio

            iio.imwrite(file, content, extension=".png")
