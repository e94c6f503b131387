"""Contours, regions and objects as GeoJSON features (RFC 7946), with an image's origin where QuPath has it."""

import json
from typing import Any

from grouper.geometry.polygons import turned
from grouper.io.exports.figures import Figures, contour_figures, from_the_corner, region_figures, region_shapes, rounded
from grouper.model import Contours, Floats, Objects, Segmentation


def contours(found: Contours) -> str:
    """A Polygon for each closed contour, and a LineString for each open one."""
    features = []
    for contour in found.contours:
        line = turned(contour.points, positive=True) if contour.closed else contour.points
        bridged = contour.bridged if line is contour.points else contour.bridged[::-1]
        points = _coordinates(line, found.edgelets)
        figures = contour_figures(found, contour) | {"bridged": bridged.tolist()}
        if contour.closed:
            features.append(_feature("Polygon", [points], figures))
        elif len(points) == 1:
            features.append(_feature("Point", points[0], figures))
        else:
            features.append(_feature("LineString", points, figures))
    return _collection(features)


def regions(found: Objects | Segmentation) -> str:
    """A MultiPolygon for each group. Outer rings turn from +x toward +y, and holes the other way."""
    features = []
    for polygons, figures in zip(region_shapes(found), region_figures(found), strict=True):
        coordinates = [
            [_coordinates(turned(ring, positive=index == 0), found.elements) for index, ring in enumerate(polygon)]
            for polygon in polygons
        ]
        features.append(_feature("MultiPolygon", coordinates, figures))
    return _collection(features)


def _coordinates(points: Floats, elements: Any) -> list[list[float]]:
    return rounded(from_the_corner(points, elements), elements)


def _feature(geometry: str, coordinates: Any, figures: Figures) -> dict[str, Any]:
    return {"type": "Feature", "geometry": {"type": geometry, "coordinates": coordinates}, "properties": figures}


def _collection(features: list[dict[str, Any]]) -> str:
    return json.dumps({"type": "FeatureCollection", "features": features})
