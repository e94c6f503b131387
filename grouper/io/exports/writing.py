"""An export's content into its file."""

from pathlib import Path

import numpy as np
lazy import imageio.v3 as iio

from grouper.io.files import replacing


def write_export(content: str | bytes | np.ndarray, path: Path, suffix: str) -> None:
    """Write text, bytes, or pixels as the type of image that `suffix` names."""
    with replacing(path) as file:
        match content:
            case str():
                file.write(f"{content}\n".encode())
            case bytes():
                file.write(content)
            case _:
                iio.imwrite(file, content, extension=f".{suffix}")
