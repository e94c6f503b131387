"""Stimuli as the files that users would bring."""

from functools import partial
from pathlib import Path

import imageio.v3 as iio
import numpy as np

from grouper.io.publishing import publish_together
from grouper.model import Edgelets, Ints


def write_stimulus(stimulus: np.ndarray | Edgelets, truth: Ints, folder: Path, name: str) -> tuple[Path, Path]:
    """Write a PNG image or a CSV table, and its labels; return the two paths."""
    is_table = isinstance(stimulus, Edgelets)
    path, labels = publish_together(
        {
            folder / f"{name}.{'csv' if is_table else 'png'}": partial(_write, stimulus),
            folder / f"{name}.truth.npy": partial(np.save, arr=truth),
        }
    )
    return path, labels


def _write(stimulus: np.ndarray | Edgelets, path: Path) -> None:
    if not isinstance(stimulus, Edgelets):
        iio.imwrite(path, stimulus)
        return
    columns = {"x": stimulus.xy[:, 0], "y": stimulus.xy[:, 1], "angle": stimulus.angle}
    if stimulus.length is not None:
        columns["length"] = stimulus.length
    np.savetxt(path, np.column_stack(list(columns.values())), "%.4f", ",", header=",".join(columns), comments="")
