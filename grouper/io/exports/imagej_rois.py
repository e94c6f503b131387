"""Contours, regions and objects as a set for the ROI Manager of ImageJ and Fiji."""

import io
import zipfile
from collections.abc import Iterable

import numpy as np
from roifile import ROI_TYPE, ImagejRoi

from grouper.io.exports.figures import from_the_corner, region_shapes
from grouper.model import Contours, Floats, Objects, Segmentation

# The steps of a composite ROI's path, as Java numbers them.
MOVE, LINE, CLOSE = 0, 1, 4


def contours(found: Contours) -> bytes:
    """A polygon for each closed contour, and a line for each open one."""
    rois = []
    for contour in found.contours:
        points = from_the_corner(contour.points, found.edgelets)
        rois.append(_polygon(points) if contour.closed else _simple(points, ROI_TYPE.POLYLINE))
    return _archive(rois)


def regions(found: Objects | Segmentation) -> bytes:
    """A polygon for each group, or a composite if it has holes or several parts."""
    rois = []
    for polygons in region_shapes(found):
        rings = [from_the_corner(ring, found.elements) for polygon in polygons for ring in polygon]
        rois.append(_polygon(rings[0]) if len(rings) == 1 else _composite(rings))
    return _archive(rois)


def _simple(points: Floats, kind: ROI_TYPE) -> ImagejRoi:
    roi = ImagejRoi.frompoints(points, name="")
    roi.roitype = kind
    return roi


def _polygon(ring: Floats) -> ImagejRoi:
    return _simple(ring[:-1], ROI_TYPE.POLYGON)


def _composite(rings: list[Floats]) -> ImagejRoi:
    path: list[float] = []
    for ring in rings:
        steps = np.c_[np.full(len(ring) - 1, LINE), ring[:-1]]
        steps[0, 0] = MOVE
        path += [*steps.ravel().tolist(), CLOSE]
    points = np.concatenate(rings)
    left, top = np.floor(points.min(axis=0)).astype(int).tolist()
    right, bottom = np.ceil(points.max(axis=0)).astype(int).tolist()
    roi = ImagejRoi(roitype=ROI_TYPE.RECT, left=left, top=top, right=right, bottom=bottom)
    roi.multi_coordinates = np.array(path, np.float32)
    roi.shape_roi_size = len(path)
    return roi


def _archive(rois: Iterable[ImagejRoi]) -> bytes:
    """Each ROI is named by its group's label. Entries have no date, so the same groups give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for label, roi in enumerate(rois, 1):
            roi.name = str(label)
            archive.writestr(zipfile.ZipInfo(f"{label}.roi"), roi.tobytes(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
