"""Contours and regions as images of the source's size."""

import numpy as np

from grouper.errors import GrouperError
from grouper.geometry.polygons import pixels_inside
from grouper.model import MAX_PIXELS, Bools, Contour, Contours, Edgelets, Ints, Objects, Segmentation
from grouper.model.limits import MOST_PNG_LABELS
lazy from grouper.geometry.ribbons import paint_ridges


def _canvas(edgelets: Edgelets, dtype: type) -> np.ndarray:
    """Zeros of the image's size. A table's coordinates are taken as pixels, from the origin to its last edgelet."""
    if edgelets.shape is not None:
        return np.zeros(edgelets.shape, dtype)
    width, height = np.ceil(edgelets.xy.max(axis=0, initial=0)) + 1
    if len(edgelets) and (edgelets.xy.min() < -0.05 * max(width, height) or max(width, height) < 8):
        raise GrouperError("the table's coordinates are negative or too small to be pixels; export svg or geojson")
    if width * height > MAX_PIXELS:
        raise GrouperError(f"the table's coordinates span more than {MAX_PIXELS:,} pixels; export svg or geojson")
    return np.zeros((int(height), int(width)), dtype)


def line_pixels(contour: Contour, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The rows and columns of a thin, 8-connected line along a contour."""
    arc = np.r_[0, np.linalg.norm(np.diff(contour.points, axis=0), axis=1).cumsum()]
    along = np.linspace(0, arc[-1], int(2 * arc[-1]) + 2)
    dense = np.c_[np.interp(along, arc, contour.points[:, 1]), np.interp(along, arc, contour.points[:, 0])]
    pixels = np.clip(np.rint(dense), 0, np.subtract(shape, 1)).astype(int)
    is_new = np.r_[True, np.diff(pixels, axis=0).any(axis=1)]
    path: list[list[int]] = []
    for pixel in pixels[is_new].tolist():
        # A pixel whose neighbours on the line touch each other would only thicken it.
        if (
            len(path) > 1
            and abs(pixel[0] - path[-2][0]) <= 1
            and abs(pixel[1] - path[-2][1]) <= 1
            and pixel != path[-2]
        ):
            path.pop()
        if not path or pixel != path[-1]:
            path.append(pixel)
    rows, columns = np.array(path).T
    return rows, columns


def _by_salience(grouping: Contours) -> list[Contour]:
    return sorted(grouping.contours, key=lambda contour: contour.salience)


def contour_boundary(grouping: Contours) -> np.ndarray:
    """8-bit thin lines, with salience 0 to 1 as brightness 1 to 255."""
    image = _canvas(grouping.edgelets, np.uint8)
    for contour in _by_salience(grouping):
        image[line_pixels(contour, image.shape)] = 1 + round(254 * min(contour.salience, 1))
    return image


def label_type(groups: int) -> type:
    """The pixels of a label image: 16 bits, if those can number this many groups."""
    return np.uint16 if groups <= MOST_PNG_LABELS else np.uint32


def contour_labels(grouping: Contours) -> np.ndarray:
    """Thin lines, each with its group's number."""
    image = _canvas(grouping.edgelets, label_type(len(grouping)))
    for contour in _by_salience(grouping):
        image[line_pixels(contour, image.shape)] = contour.label
    return image


def contour_mask(found: Contours) -> np.ndarray:
    """255 on all ridges at their widths, or inside the most salient closed boundary; and else 0."""
    image = _canvas(found.edgelets, np.uint8)
    if found.edgelets.kind == "ridges":
        paint_ridges(found, image)
        return image
    closed = [contour for contour in _by_salience(found) if contour.closed]
    if closed:
        image[pixels_inside(closed[-1].points, image.shape)] = 255
    return image


def region_mask(found: Segmentation) -> np.ndarray:
    """255 in the front one of several regions, and else 0."""
    front = (found.labels == 1) & (len(found) > 1)
    return np.uint8(255) * front


def object_mask(found: Objects) -> np.ndarray:
    """255 in every object, and else 0."""
    return np.uint8(255) * (found.labels > 0)


def region_labels(found: Objects | Segmentation) -> np.ndarray:
    """Regions or objects, each filled with its number."""
    return found.labels.astype(label_type(len(found)))


def region_boundary(found: Objects | Segmentation) -> np.ndarray:
    """255 on the borders between regions, and else 0."""
    return np.uint8(255) * borders(found.labels)


def borders(regions: np.ndarray) -> Bools:
    """Where the next pixel to the right or below is in another region."""
    padded = np.pad(regions, (0, 1), "edge")
    return np.asarray((regions != padded[:-1, 1:]) | (regions != padded[1:, :-1]))
