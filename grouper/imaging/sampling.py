"""An image's own values over groups of pixels."""

from collections.abc import Iterable, Sequence

import numpy as np

from grouper.imaging.missing import is_missing
from grouper.model import Floats, Ints


def intensities(
    channels: np.ndarray, names: Sequence[str], parts: Iterable[tuple[Ints, Ints, Ints]], count: int
) -> dict[str, Floats]:
    """Columns of the mean, least, greatest and total value in each group. Pixels without data are left out.

    Parameters
    ----------
    channels : (height, width, channels)
    names
        One for each channel. If there are several, each gets columns that end in its name, and the plain columns
        are of their mean.
    parts
        The pixels, in any number of parts: each one's group from 0, its row and its column.
    count
        The number of groups.
    """
    endings = ["", *(f"_{name}" for name in names)] if len(names) > 1 else [""]
    pixels, totals = np.zeros((2, len(endings), count))
    least, greatest = np.full((2, len(endings), count), np.nan)
    for group, rows, columns in parts:
        values = channels[rows, columns].astype(float)
        values[is_missing(values)] = np.nan
        for index in range(len(endings)):
            own = values[:, index - 1] if index else values.mean(axis=1)
            known = np.isfinite(own)
            own, own_group = own[known], group[known]
            pixels[index] += np.bincount(own_group, minlength=count)
            totals[index] += np.bincount(own_group, own, count)
            np.fmin.at(least[index], own_group, own)
            np.fmax.at(greatest[index], own_group, own)

    totals[pixels == 0] = np.nan
    figures = {"mean": totals / np.maximum(pixels, 1), "min": least, "max": greatest, "total": totals}
    return {
        f"{figure}_intensity{ending}": values[index]
        for index, ending in enumerate(endings)
        for figure, values in figures.items()
    }
