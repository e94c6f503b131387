"""An image that fills a scene."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.transforms import Bbox, IdentityTransform
from PIL import Image


class _Picture(AxesImage):
    """8-bit RGB that Pillow scales, several times as fast as matplotlib does."""

    def __init__(self, axes: Axes, pixels: np.ndarray) -> None:
        super().__init__(axes)
        self.set_data(pixels)
        self._picture = Image.fromarray(pixels)

    def make_image(self, renderer: Any, magnification: float = 1.0, unsampled: bool = False) -> Any:
        left, right, bottom, top = self.get_extent()
        whole = Bbox([[left, bottom], [right, top]]).transformed(self.get_transform())
        seen = Bbox.intersection(whole, self.axes.bbox)
        if seen is None:
            return None, 0, 0, None
        start, stop = np.rint(seen.get_points() * magnification)
        corners = (seen.get_points() - whole.p0) / whole.size
        corners[:, 1] = 1 - corners[::-1, 1]
        size, box = np.maximum(stop - start, 1).astype(int), corners.clip(0, 1) * self._picture.size
        scaled = self._picture.resize(tuple(size.tolist()), Image.Resampling.BILINEAR, tuple(box.ravel().tolist()))
        # Renderers take the bottom row first.
        flipped = np.array(scaled.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM))
        return flipped, *(start / magnification), IdentityTransform()


def show_picture(axes: Axes, pixels: np.ndarray, height: int, width: int) -> None:
    """Show 8-bit (rows, columns, 1 or 3) pixels in the place of an image of another size."""
    picture = _Picture(axes, np.ascontiguousarray(np.broadcast_to(pixels, (*pixels.shape[:2], 3))))
    picture.set_extent((-0.5, width - 0.5, height - 0.5, -0.5))
    axes.add_image(picture)
