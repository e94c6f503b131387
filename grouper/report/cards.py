"""A result as a thumbnail with outlines, for the report."""

from __future__ import annotations

import base64
import io
import json
from html import escape
from typing import Any

import numpy as np
from PIL import Image

import grouper
from grouper.io.exports import caption
from grouper.model import Edgelets, Floats, Grouping, Partition, Regions, elements_of
from grouper.outlines import outlines
from grouper.palette import colour_of
from grouper.summaries import summary
from grouper.tones import levels
from grouper.units import pixel_of

# The thumbnail's longer side and the most outlines on it: as a rule, and in a report of very many results.
SIZES = {False: (480, 1000), True: (240, 60)}
# Outlines are drawn on a grid this many times finer than the thumbnail.
GRID = 2


def make_card(result: Grouping | Partition, source: Any, origin: str, name: str, small: bool) -> str:
    """An HTML figure of `result` over its `source`, which came from the file `origin`."""
    (side, most), elements = SIZES[small], elements_of(result)
    picture, shapes, width, height = _thumbnail(result, source, side), [], 1, 1
    if elements is not None:
        left, top, across, down = elements.extent
        zoom = GRID * side / max(across, down)
        width, height = max(round(across * zoom), 1), max(round(down * zoom), 1)
        for label, salience, words, lines in sorted(_outlines(result), key=lambda outline: -outline[1])[:most][::-1]:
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


def _thumbnail(result: Grouping | Partition, source: Any, side: int) -> Image.Image:
    elements = elements_of(result)
    outlined = isinstance(elements, Regions) or (isinstance(elements, Edgelets) and isinstance(result, Grouping))
    if outlined and source is not None:
        shades = (255 * levels(source, 2 * side)).astype(np.uint8)
        picture = Image.fromarray(shades[..., 0] if shades.shape[2] == 1 else shades)
    else:
        from grouper.render import SIDE, rastered

        picture = rastered(
            grouper.draw(elements if outlined and elements is not None else result, source), side / SIDE * 2
        )
    shrink = min(side / max(picture.size), 1)
    return picture.resize((max(round(shrink * picture.width), 1), max(round(shrink * picture.height), 1)))


def _outlines(result: Grouping | Partition) -> list[tuple[int, float, str, list[Floats]]]:
    """Each group's label, salience, figures in words, and lines. Regions have no salience, so all count as 1."""
    if isinstance(result, Grouping):
        return [(c.label, c.salience, f"contour {c.label}: {caption(result, c)}", [c.points]) for c in result.contours]
    if not isinstance(regions := result.elements, Regions):
        return []
    size, unit = pixel_of(regions)
    areas = size**2 * np.bincount(result.labels.ravel())
    found = enumerate(outlines((result.element_labels - 1)[regions.tiles], regions.shape), 1)
    squared = f" {unit}\N{SUPERSCRIPT TWO}" if unit else ""
    return [
        (
            label,
            1,
            f"region {label}: area {areas[label]:.6g}{squared}",
            [ring for polygon in polygons for ring in polygon],
        )
        for label, polygons in found
    ]


def _path(points: Floats) -> str:
    """SVG steps on the grid, through about every third cell that a line passes."""
    passed = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()] // 3
    cells = np.rint(points[np.r_[True, np.diff(passed)[:-1] > 0, True][: len(points)]]).astype(int)
    steps = np.diff(cells, axis=0, append=cells[-1:]).ravel().tolist()
    return f"M{cells[0, 0]} {cells[0, 1]}l" + " ".join(map(str, steps[:-2] or steps)).replace(" -", "-")
