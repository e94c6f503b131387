"""What an analyst measures of each object, region or contour: where it is, its size and shape, and its intensity."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.geometry import pixel_shapes, polygons, rasters
from grouper.geometry.pixel_shapes import Moments, Pixels
from grouper.imaging.sampling import intensities
from grouper.model import Bools, Contour, Contours, Floats, Objects, Segmentation
from grouper.model.arrays import as_array
from grouper.model.pictures import Picture
from grouper.model.units import pixel_of, unit_of

type Columns = dict[str, np.ndarray]

# A contour touches the frame if it comes within this many spacings of it.
NEAR_THE_FRAME = 1.0


@checks_arguments
def measure(found: Contours | Objects | Segmentation, image: Any = None) -> Columns:
    """Measure each group, as `grouper export --format table` does.

    Parameters
    ----------
    found
        Objects, regions or contours. Sizes are physical if it has a pixel size; `x` and `y` stay in pixels.
    image
        The image to take intensities from, in every channel. It need not be the one that the groups were found in.
        With one from `read_picture`, the columns end in the channels' names.

    Returns
    -------
    dict
        An array for each column, which `pandas.DataFrame` takes as it is. A figure that a group lacks is NaN.

    Examples
    --------
    >>> y, x = np.mgrid[:60, :90]
    >>> image = (np.hypot(x - 30, y - 30) < 15) | (np.hypot(x - 57, y - 30) < 13)
    >>> columns = grouper.measure(grouper.find_cells(image), image)
    >>> sorted(columns["x"].round(-1).tolist())
    [30.0, 60.0]
    """
    columns: Columns = {"label": np.arange(1, len(found) + 1)}
    columns |= _of_contours(found) if isinstance(found, Contours) else _of_labels(found)
    columns["evidence"] = found.scores
    columns["unit"] = np.full(len(found), unit_of(found.elements))
    if image is not None:
        channels, names = _channels(image, found.elements.shape)
        parts = _contour_pixels(found) if isinstance(found, Contours) else pixel_shapes.labelled_pixels(found.labels)
        columns |= intensities(channels, names, parts, len(found))
    return columns


def _channels(image: Any, shape: tuple[int, int] | None) -> tuple[np.ndarray, list[str]]:
    """The image as (height, width, channels), and the channels' names."""
    picture = image if isinstance(image, Picture) else Picture.of(as_array(image, "the image"))
    channels = np.atleast_3d(picture.values)
    if channels.ndim != 3 or channels.shape[:2] != shape or channels.dtype.kind not in "biuf":
        raise GrouperError(f"the image has shape {channels.shape}, but the groups were found in one of {shape}")
    return channels, list(picture.channels)


def _of_labels(found: Objects | Segmentation) -> Columns:
    labels, count = found.labels, len(found)
    sides = pixel_of(found.elements).sides
    moments = pixel_shapes.moments(labels, count)
    perimeter = pixel_shapes.perimeters(labels, count, *sides)
    return _shapes(moments, perimeter, *sides) | {"on_frame": pixel_shapes.on_frame(labels, count)}


def _shapes(moments: Moments, perimeter: Floats, width: float, height: float) -> Columns:
    """The columns of shapes that have an inside, for pixels of this size."""
    area = moments.area * width * height
    major, minor, angle = moments.ellipses(width, height)
    return {
        "x": moments.centre[:, 0],
        "y": moments.centre[:, 1],
        "area": area,
        "perimeter": perimeter,
        "major_axis": major,
        "minor_axis": minor,
        "angle": angle,
        "roundness": 4 * np.pi * area / np.where(perimeter > 0, perimeter, np.nan) ** 2,
    }


def _of_contours(found: Contours) -> Columns:
    contours, pixel = found.contours, pixel_of(found.edgelets)
    closed = np.array([contour.closed for contour in contours], bool)
    length = np.array([pixel.length(c.points) for c in contours])
    # Moments are taken about each contour's first point, so that far coordinates lose no digits.
    sums = np.array([polygons.integrals(c.points - c.points[0]) for c in contours]).reshape(-1, 6)
    sums[~closed] = 0
    shapes = _shapes(pixel_shapes.from_sums(sums.T), length, *pixel.sides)
    columns = {name: np.where(closed, values, np.nan) for name, values in shapes.items()}
    for index, contour in enumerate(contours):
        inside = contour.points[0] + (shapes["x"][index], shapes["y"][index])
        columns["x"][index], columns["y"][index] = inside if contour.closed else _middle(contour)
    columns |= {"closed": closed, "length": length}
    if found.edgelets.kind == "ridges":
        columns["width"] = np.array([pixel.width(c.width or 0, c.points) for c in contours], float)
    if found.edgelets.from_image:
        columns["on_frame"] = _near_the_frame(found)
    return columns


def _middle(contour: Contour) -> Floats:
    """The centre of mass of a line."""
    points = contour.points
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    if not steps.any():
        return points[0]
    return np.asarray(np.average((points[1:] + points[:-1]) / 2, axis=0, weights=steps))


def _near_the_frame(found: Contours) -> Bools:
    left, top, width, height = found.edgelets.extent
    margin = NEAR_THE_FRAME * (found.edgelets.spacing or 0)
    first = np.array([left, top]) + margin
    last = np.array([left + width, top + height]) - margin
    return np.array([((c.points < first) | (c.points > last)).any() for c in found.contours], bool)


def _contour_pixels(found: Contours) -> Iterator[Pixels]:
    """The pixels inside each closed outline, and along each ridge or open contour, in parts of many contours."""
    shape = found.edgelets.shape or (0, 0)
    held: list[Pixels] = []
    size = 0
    for index, contour in enumerate(found.contours):
        if contour.closed and found.edgelets.kind != "ridges":
            rows, columns = polygons.pixels_inside(contour.points, shape)
        else:
            rows, columns = rasters.line_pixels(contour, shape)
        held.append(Pixels(np.full(len(rows), index), rows, columns))
        size += len(rows)
        if size > pixel_shapes.BAND or index == len(found) - 1:
            yield Pixels(*map(np.concatenate, zip(*held, strict=True)))
            held, size = [], 0
