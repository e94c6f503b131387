"""Figures into files and pixels."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from grouper.io.files import replacing

DPI = 200
# Without dates and random names, the same result gives the same bytes.
METADATA = frozendict(svg={"Date": None}, pdf={"CreationDate": None})
_LOCK = threading.Lock()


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
