"""Contours and regions as GeoJSON features."""

import json
from typing import Any

from grouper.io.exports.figures import Figures, contour_figures, region_figures, region_shapes, rounded
from grouper.model import Contours, Segmentation


def contours(found: Contours) -> str:
    """A Polygon for each closed contour, and a LineString for each open one."""
    features = []
    for contour in found.contours:
        points = rounded(contour.points, found.edgelets)
        figures = contour_figures(found, contour) | {"bridged": contour.bridged.tolist()}
        if contour.closed:
            features.append(_feature("Polygon", [points], figures))
        elif len(points) == 1:
            features.append(_feature("Point", points[0], figures))
        else:
            features.append(_feature("LineString", points, figures))
    return _collection(features)


def regions(found: Segmentation) -> str:
    """A MultiPolygon, with holes, for each region."""
    pairs = zip(region_shapes(found), region_figures(found), strict=True)
    return _collection([_feature("MultiPolygon", polygons, figures) for polygons, figures in pairs])


def _feature(geometry: str, coordinates: Any, figures: Figures) -> dict[str, Any]:
    return {"type": "Feature", "geometry": {"type": geometry, "coordinates": coordinates}, "properties": figures}


def _collection(features: list[dict[str, Any]]) -> str:
    return json.dumps({"type": "FeatureCollection", "features": features})
