"""Contours and regions as JSON."""

import json

import numpy as np

from grouper.io.exports.figures import contour_figures, region_figures, region_shapes, rounded
from grouper.model import Contours, Objects, Segmentation


def contours(found: Contours) -> str:
    """Each contour's figures, edgelets, points and bridged segments."""
    by_label = np.argsort(found.labels, kind="stable")
    members = np.split(by_label, np.bincount(found.labels).cumsum())
    described = [
        contour_figures(found, contour)
        | {
            "edgelets": members[contour.label].tolist(),
            "points": rounded(contour.points, found.edgelets),
            "bridged": contour.bridged.tolist(),
        }
        for contour in found.contours
    ]
    height, width = found.edgelets.shape or (None, None)
    return json.dumps({"width": width, "height": height, "contours": described})


def regions(found: Objects | Segmentation) -> str:
    """Each region's or object's figures and polygons."""
    described = []
    for figures, polygons in zip(region_figures(found), region_shapes(found), strict=True):
        rings = [[rounded(ring, found.elements) for ring in polygon] for polygon in polygons]
        described.append(figures | {"polygons": rings})
    height, width = found.elements.shape
    whole: dict[str, float] = {"width": width, "height": height}
    if isinstance(found, Segmentation):
        whole["criterion"] = found.criterion
    return json.dumps({**whole, found.kind: described})
