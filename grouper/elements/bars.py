"""The separate marks of a display, each as one bar."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
lazy from skimage.filters import threshold_otsu

from grouper.arguments import checks_arguments
from grouper.imaging.planes import blur, opponent_planes
from grouper.imaging.scales import checked
from grouper.model import Edgelets

# Smaller marks are specks. So are those with less than this share of the typical area.
LEAST_AREA, LEAST_SHARE = 4, 0.1


@checks_arguments
def extract_bars(image: ArrayLike, *, scale: float | None = None) -> Edgelets:
    """The centre, orientation and length of each mark that differs from the image's median colour.

    Parameters
    ----------
    image
        A (height, width) or (height, width, 3) array of separate marks on a plain ground.
    scale
        Read the image this many times smaller.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> image = np.zeros((40, 60))
    >>> image[10:30, 15:18] = image[18:21, 30:50] = 1
    >>> np.degrees(grouper.extract_bars(image).angle).round() % 180
    array([90.,  0.])
    """
    pixels, finest = checked(image, scale)
    shape = pixels.shape[0], pixels.shape[1]
    planes = blur(opponent_planes(pixels, scale or finest), 0.6)
    height, width = planes.shape[1:]
    ink = np.linalg.norm(planes - np.median(planes, axis=(1, 2), keepdims=True), axis=0)
    marks = ndimage.label(ink > threshold_otsu(ink), np.ones((3, 3)))[0]
    rows, columns = np.nonzero(marks)
    mark, z = marks[rows, columns] - 1, (columns + 0.5) * shape[1] / width + 1j * (rows + 0.5) * shape[0] / height
    area = np.bincount(mark)

    def mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(mark, values.real) + 1j * np.bincount(mark, values.imag)) / area

    centre = mean(z)
    stretch, spread = mean((z - centre[mark]) ** 2), mean(np.abs(z - centre[mark]) ** 2).real
    # The variance along a bar of length L is L^2 / 12.
    length, xy = np.sqrt(6 * (spread + np.abs(stretch))), np.c_[centre.real, centre.imag] - 0.5
    bars = Edgelets.from_arrays(xy, np.angle(stretch) / 2 % np.pi, length=length)
    kept = area >= max(LEAST_AREA, LEAST_SHARE * np.median(area[mark]) if len(mark) else 0)
    spacing = float(np.median(length[kept])) if kept.any() else 1.0
    return replace(bars.subset(kept), shape=shape, spacing=spacing, kind="bars")
