"""Stimuli as the files that users would bring."""

from pathlib import Path

import imageio.v3 as iio
import numpy as np

from grouper.io.files import replacing
from grouper.model import Edgelets, Ints


def write_stimulus(stimulus: np.ndarray | Edgelets, truth: Ints, folder: Path, name: str) -> tuple[Path, Path]:
    """Write a PNG image or a CSV table, and its labels; return the two paths."""
    folder.mkdir(parents=True, exist_ok=True)
    path, labels = folder / f"{name}.{'csv' if isinstance(stimulus, Edgelets) else 'png'}", folder / f"{name}.truth.npy"
    with replacing(path) as file:
        if isinstance(stimulus, Edgelets):
            lengths = [] if stimulus.length is None else [stimulus.length]
            table = np.column_stack([stimulus.xy, stimulus.angle, *lengths])
            np.savetxt(file, table, "%.4f", ",", header="x,y,angle" + ",length" * len(lengths), comments="")
        else:
            iio.imwrite(file, stimulus, extension=".png")
    with replacing(labels) as file:
        np.save(file, truth)
    return path, labels
