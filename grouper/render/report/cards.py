"""A result as plain data for the page: its picture, the shapes of its parts, their legend and their table."""

import base64
import csv
import io
import zlib
from typing import Any

import numpy as np

from grouper.io.spreadsheets import BYTE_ORDER_MARK
from grouper.model import Groups
from grouper.render.report.figures import units_of
from grouper.render.report.page import embedded
from grouper.render.report.parts import parts_of, table_format
from grouper.render.report.pictures import address, scene_of, traced
from grouper.render.wording import summary


def make_card(found: Groups, source: Any, exported: str, side: int) -> tuple[dict[str, Any], str]:
    """What the page's index says of a result, and the rest as JSON.

    Parameters
    ----------
    source
        The image or matrix that the result came from, or None.
    exported
        The text of its export in the format `table_format(found)`.
    side
        The most pixels along a side of the picture.
    """
    parts = parts_of(found)
    scene = scene_of(found, source, parts.shapes, side)
    palette = {colour: None for colour, _, _ in scene.shapes}
    numbers = {colour: number for number, colour in enumerate(palette)}
    lines = traced(scene, in_pixels=found.elements.from_image)
    table = _columns(exported)
    head = {"noun": parts.noun, "plural": parts.plural, "count": len(parts.shapes), "format": table_format(found)}
    body = {
        "words": summary(found),
        "legend": parts.legend,
        "units": units_of(table, found.elements),
        "size": scene.size,
        "tint": parts.tint,
        "photograph": found.elements.from_image,
        "palette": list(palette),
        "shapes": [
            [numbers[shape.colour], round(shape.salience, 3), *own]
            for shape, own in zip(scene.shapes, lines, strict=True)
        ],
        "dots": np.rint(scene.cells(np.reshape(parts.dots, (-1, 2)))).astype(int).tolist(),
        "picture": address(scene.picture, side),
        "tables": _packed({"exported": table, "listed": parts.listed}),
    }
    return head, embedded(body)


def _columns(text: str) -> dict[str, list[str]]:
    """A table's cells, just as the export spells them."""
    header, *rows = csv.reader(io.StringIO(text.removeprefix(BYTE_ORDER_MARK), newline=""))
    return {name: [row[index] for row in rows] for index, name in enumerate(header)}


def _packed(data: Any) -> str:
    """Compressed JSON, since the tables would else be most of the page."""
    return base64.b64encode(zlib.compress(embedded(data).encode())).decode()
