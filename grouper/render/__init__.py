"""Pictures of any stage's result. This package alone uses matplotlib."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from grouper.errors import GrouperError
from grouper.io.files import replacing
from grouper.model import Affinity, Edgelets, Grouping, Partition, Regions, Relations, Result, elements_of
from grouper.network import Network
from grouper.render import layers, tiles
from grouper.render.blocks import draw_blocks
from grouper.render.colours import group_colours
from grouper.render.matrix import draw_matrix
from grouper.render.plane import draw_plane

# The longer side of a scene, in inches.
SIDE = 6.0
DPI = 200
_LOCK = threading.Lock()
# Without dates and random names, the same result gives the same bytes.
METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw(result: Result, source: Any = None, *, view: str | None = None) -> Figure:
    """A figure of any stage's result, over the image or matrix that it came from if that is given.

    A partition has three views: "regions", "depth" and "phase". The default is the second if it is ordered.
    """
    if view is not None and not (isinstance(result, Partition) and view in ("regions", "depth", "phase")):
        raise GrouperError("the views are regions, depth and phase, and only the phase method's groups have them")
    elements = elements_of(result)
    if isinstance(result, Partition) and view == "phase":
        return draw_plane(result)
    if elements is None:
        assert isinstance(result, Grouping | Partition)
        return draw_blocks(result, source.matrix if isinstance(source, Network) else source)
    left, top, width, height = elements.extent
    across, down = (max(SIDE * side / max(width, height), 0.3) for side in (width, height))
    if isinstance(result, Affinity):
        panel = min(max(down, 3.0), 4.5)
        figure = Figure(figsize=(across + panel + 1.3, max(down, panel) + 0.8), layout="constrained")
        axes, beside = figure.subplots(1, 2, width_ratios=[across, panel])
        axes.set_title("Links, darker where stronger", fontsize=10)
        draw_matrix(beside, result)
    else:
        figure = Figure(figsize=(across, down))
        axes = figure.add_axes((0, 0, 1, 1))
    if isinstance(elements, Regions) and not (isinstance(result, Relations) and source is not None):
        tiles.draw_tiles(axes, elements, result if isinstance(result, Partition) else None, source, view)
    elif source is not None:
        layers.backdrop(axes, source)
    if isinstance(result, Edgelets):
        layers.edgelets(axes, result)
    elif isinstance(result, Affinity):
        layers.links(axes, result)
    elif isinstance(result, Relations):
        layers.relations(axes, result)
    elif isinstance(elements, Edgelets) and isinstance(result, Partition):
        layers.bars(axes, elements, group_colours(result, view)[result.element_labels - 1])
    elif isinstance(elements, Edgelets) and isinstance(result, Grouping):
        layers.groups(axes, result, elements, with_clutter=source is None)
    axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    axes.set_axis_off()
    return figure


def save_picture(figure: Figure, path: Path, dpi: int | None = None) -> None:
    """Write a PNG, SVG or PDF file, as the suffix of `path` says."""
    kind, dpi = path.suffix[1:], dpi or DPI
    with replacing(path) as file:
        if kind == "png":
            rastered(figure, dpi).save(file, "PNG", compress_level=2, dpi=(dpi, dpi))
        else:
            with _drawing():
                figure.savefig(file, format=kind, dpi=dpi, metadata=METADATA[kind])


def rastered(figure: Figure, dpi: float) -> Image.Image:
    """A figure as RGB."""
    figure.set_dpi(dpi)
    with _drawing():
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


@contextmanager
def _drawing() -> Iterator[None]:
    """Matplotlib's settings belong to the process, and a Dask worker may have several threads."""
    with _LOCK, matplotlib.rc_context({"svg.hashsalt": "grouper", "pdf.fonttype": 42}), warnings.catch_warnings():
        # A letter that the font lacks is drawn as a box.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield
