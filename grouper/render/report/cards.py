"""A result as a thumbnail with outlines, for the report."""

import base64
import io
import json
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import numpy as np
from PIL import Image

from grouper.imaging.display import levels
from grouper.io.exports.figures import caption, region_figures, region_shapes
from grouper.model import Contours, Floats, Groups, Nodes, Objects, Segmentation
from grouper.model.palette import colour_of
from grouper.render.wording import summary
lazy from grouper.render.drawing import SIDE, draw
lazy from grouper.render.saving import rastered

# The thumbnail's longer side and the most outlines on it: as a rule, and in a report of very many results.
SIZES = frozendict({False: (480, 1000), True: (240, 60)})
# Outlines are drawn on a grid this many times finer than the thumbnail.
GRID = 2

# A group's label, salience, figures in words, and lines.
type Outline = tuple[int, float, str, list[Floats]]


def make_card(result: Groups, source: Any, origin: str, name: str, small: bool) -> str:
    """An HTML figure of `result` over its `source`, which came from the file `origin`."""
    (side, most), elements = SIZES[small], result.elements
    picture, shapes, width, height = _thumbnail(result, source, side), [], 1, 1
    if not isinstance(elements, Nodes):
        left, top, across, down = elements.extent
        zoom = GRID * side / max(across, down)
        width, height = max(round(across * zoom), 1), max(round(down * zoom), 1)
        outlined = OUTLINES[result.kind](result) if result.kind in OUTLINES else []
        for label, salience, words, lines in sorted(outlined, key=lambda outline: -outline[1])[:most][::-1]:
            path = "".join(_path((line - (left, top)) * zoom) for line in lines)
            shapes.append([path, colour_of(label), round(salience, 3), words])
    words = summary(result) + (f"; the first {most} are drawn" if len(shapes) == most < len(result) else "")
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=70)
    address = f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
    data = json.dumps(shapes, separators=(",", ":"), ensure_ascii=False).replace("&", "&amp;").replace("'", "&#39;")
    return (
        f"<figure><div data-box='0 0 {width} {height}' data-shapes='{data}'>"
        f'<img loading="lazy" alt="" width="{picture.width}" height="{picture.height}" src="{address}"></div>'
        f"<figcaption><b>{escape(origin)}</b><span>{escape(words)}</span><small>{escape(name)}</small>"
        "</figcaption></figure>\n"
    )


def _thumbnail(result: Any, source: Any, side: int) -> Image.Image:
    """The picture under the outlines, or the whole drawing for groups that have none."""
    outlined = result.kind in OUTLINES
    if outlined and source is not None:
        shades = (255 * levels(source, 2 * side)).astype(np.uint8)
        picture = Image.fromarray(shades[..., 0] if shades.shape[2] == 1 else shades)
    else:
        figure = draw(result.elements if outlined else result, source)
        picture = rastered(figure, side / SIDE * 2)
    shrink = min(side / max(picture.size), 1)
    return picture.resize((max(round(shrink * picture.width), 1), max(round(shrink * picture.height), 1)))


def _contour_outlines(found: Contours) -> list[Outline]:
    return [(c.label, c.salience, f"contour {c.label}: {caption(found, c)}", [c.points]) for c in found.contours]


def _region_outlines(found: Objects | Segmentation) -> list[Outline]:
    """Regions and objects have no salience, so all count as 1."""
    described: list[Outline] = []
    for figures, polygons in zip(region_figures(found), region_shapes(found), strict=True):
        squared = f" {figures['unit']}\N{SUPERSCRIPT TWO}" if "unit" in figures else ""
        words = f"{found.kind.removesuffix('s')} {figures['label']}: area {figures['area']:.6g}{squared}"
        described.append((figures["label"], 1, words, [ring for polygon in polygons for ring in polygon]))
    return described


OUTLINES: Mapping[str, Callable[[Any], list[Outline]]] = frozendict(
    contours=_contour_outlines, regions=_region_outlines, objects=_region_outlines
)


def _path(points: Floats) -> str:
    """SVG steps on the grid, through about every third cell that a line passes."""
    passed = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()] // 3
    cells = np.rint(points[np.r_[True, np.diff(passed)[:-1] > 0, True][: len(points)]]).astype(int)
    steps = np.diff(cells, axis=0, append=cells[-1:]).ravel().tolist()
    return f"M{cells[0, 0]} {cells[0, 1]}l" + " ".join(map(str, steps[:-2] or steps)).replace(" -", "-")
