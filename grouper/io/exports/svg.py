"""Contours and regions as SVG paths, in the image's coordinates."""

from grouper.io.exports.figures import caption, region_figures, region_shapes, rounded
from grouper.model import Contours, Objects, Segmentation
from grouper.model.palette import colour_of


def contours(found: Contours) -> str:
    """A group of paths for each contour, with its bridges dashed."""
    edgelets = found.edgelets
    left, top, width, height = edgelets.extent
    zoom = 1 if edgelets.from_image else 800 / max(width, height)
    stroke = max(width, height) / 400
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * zoom:g}" height="{height * zoom:g}" '
        f'viewBox="{left} {top} {width} {height}" fill="none" stroke-width="{stroke:g}" stroke-linejoin="round">'
    ]
    for contour in found.contours:
        title = f"<title>{caption(found, contour)}</title>"
        lines.append(f'<g id="contour-{contour.label}" stroke="{colour_of(contour.label)}">{title}')
        end = "Z" if contour.closed and not contour.bridged.any() else ""
        for bridged, points in contour.stretches():
            style = f' class="bridged" stroke-dasharray="{stroke:g}"' if bridged else ""
            lines.append(f'<path{style} d="{_path(rounded(points, edgelets))}{end}"/>')
        lines.append("</g>")
    return "\n".join([*lines, "</svg>"])


def regions(found: Objects | Segmentation) -> str:
    """A filled path for each region."""
    height, width = found.elements.shape
    size = f'width="{width}" height="{height}" viewBox="-0.5 -0.5 {width} {height}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd" fill-opacity="0.5">']
    for figures, polygons in zip(region_figures(found), region_shapes(found), strict=True):
        label = figures["label"]
        path = "".join(f"{_path(rounded(ring, found.elements))}Z" for polygon in polygons for ring in polygon)
        title = f"<title>area {figures['area']}</title>"
        lines.append(f'<path id="region-{label}" fill="{colour_of(label)}" d="{path}">{title}</path>')
    return "\n".join([*lines, "</svg>"])


def _path(points: list[list[float]]) -> str:
    return "M" + "L".join(f"{x},{y}" for x, y in points)
