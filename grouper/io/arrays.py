"""NumPy's .npy files, whose size is checked before they are read."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.io.files import DAMAGE
from grouper.model import MAX_PIXELS


def npy_header(file: Any) -> tuple[tuple[int, ...], np.dtype]:
    """The shape and type of a .npy stream, which is left at its start."""
    shape, _, dtype = npy_layout(file)
    file.seek(0)
    return shape, dtype


def npy_layout(file: Any) -> tuple[tuple[int, ...], bool, np.dtype]:
    """The shape of a .npy stream, whether it is stored by columns, and its type. It is left at its first value."""
    npy = np.lib.format
    if file.read(len(npy.MAGIC_PREFIX)) != npy.MAGIC_PREFIX:
        raise GrouperError("not a NumPy file; if it is text, end its name in .csv")
    file.seek(0)
    read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    return read(file)


def check_pixels(count: int) -> None:
    """Refuse an image that is too large."""
    if count > MAX_PIXELS:
        raise GrouperError(f"the image has {count:,} pixels, past the limit of {MAX_PIXELS:,}")


def read_array(path: Path) -> np.ndarray:
    """The array in a file, without any axes of length 1 if it has more than two."""
    with path.open("rb") as file:
        try:
            check_pixels(math.prod(npy_header(file)[0]))
            array: np.ndarray = np.load(file, allow_pickle=False)
        except GrouperError:
            raise
        except DAMAGE:
            raise GrouperError("the array is truncated or damaged, or holds Python objects") from None
    return array.squeeze() if array.ndim > 2 else array
