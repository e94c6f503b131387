"""Pictures of any stage's result. This package alone uses matplotlib."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from grouper.errors import GrouperError
from grouper.io.files import replacing
from grouper.model import Affinity, Edgelets, Result
from grouper.render import layers
from grouper.render.matrix import draw_matrix

# The longer side of a scene, in inches.
SIDE = 6.0
DPI = 200
# Without dates and random names, the same result gives the same bytes.
METADATA: dict[str, dict[str, None]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def draw(result: Result, image: np.ndarray | None = None) -> Figure:
    """A figure of edgelets, an affinity or groups, over `image` if it is given."""
    edgelets = result if isinstance(result, Edgelets) else result.edgelets
    if edgelets is None:
        raise GrouperError("only groups of edgelets can be drawn")
    left, top, width, height = edgelets.extent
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
    if image is not None:
        layers.backdrop(axes, image)
    if isinstance(result, Edgelets):
        layers.edgelets(axes, edgelets)
    elif isinstance(result, Affinity):
        layers.links(axes, result)
    else:
        layers.groups(axes, result, edgelets, with_clutter=image is None)
    axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    axes.set_axis_off()
    return figure


def save_picture(figure: Figure, path: Path, dpi: int | None = None) -> None:
    """Write a PNG, SVG or PDF file, as the suffix of `path` says."""
    kind = path.suffix[1:]
    options: dict[str, Any] = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {}
    with replacing(path) as file, matplotlib.rc_context({"svg.hashsalt": "grouper", "pdf.fonttype": 42}):
        figure.savefig(file, format=kind, dpi=dpi or DPI, metadata=METADATA[kind], **options)
