"""Pictures of labels, as drawing programs and annotation tools save them."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from grouper.errors import GrouperError
from grouper.io.images import read_image
from grouper.io.truths import read_truth


def read_labels(path: Path, *, scribbles: bool) -> np.ndarray:
    """A picture's labels. In one with a palette they are its indices, whatever colours stand for them."""
    if path.suffix.lower() != ".npy":
        shown = read_image(path)
        is_coloured = shown.ndim == 3
        with suppress(UnidentifiedImageError), Image.open(path) as picture:
            if picture.mode == "P" and is_coloured:
                return np.asarray(picture)
        if scribbles and is_coloured and np.ptp(shown, axis=2).any():
            raise GrouperError("scribbles must be the values 0, 1 and 2, not colours")
    return np.asarray(read_truth(path))
