"""Contours and regions as CSV."""

from grouper.io.exports.figures import contour_figures, region_figures, rounded
from grouper.io.spreadsheets import table
from grouper.model import Contours, Objects, Segmentation
from grouper.model.units import pixel_of


def contours(found: Contours) -> str:
    """A row for each point, with its contour's figures."""
    columns = ["closed", "salience", "length", "area", "status"]
    if found.edgelets.kind == "ridges":
        columns.append("width")
    if found.edgelets.front is not None:
        columns.append("front")
    if pixel_of(found.edgelets).unit:
        columns.append("unit")
    lines = [",".join(("label", "point", "x", "y", "bridged", *columns))]
    for contour in found.contours:
        figures = contour_figures(found, contour) | {"closed": int(contour.closed)}
        shared = ",".join("" if figures[name] is None else str(figures[name]) for name in columns)
        bridged = [*contour.bridged, False]
        for index, (x, y) in enumerate(rounded(contour.points, found.edgelets)):
            lines.append(f"{contour.label},{index},{x},{y},{int(bridged[index])},{shared}")
    return "\n".join(lines)


def regions(found: Objects | Segmentation) -> str:
    """A row for each region."""
    rows = region_figures(found)
    header = list(rows[0]) if rows else ["label", "score", "status", "area", "x", "y"]
    return table(header, (list(row.values()) for row in rows))
