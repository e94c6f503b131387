import csv
import json
from xml.etree import ElementTree

import imageio.v3 as iio
import numpy as np
import pytest
import shapely
from scenes import along, circle, disc, table
from scipy import ndimage

from grouper import GrouperError, export, find_contours


@pytest.fixture(scope="module")
def found():
    """A disc, and below it a line with a gap."""
    image = disc(shape=(120, 100))
    image[100, 10:42] = image[100, 54:90] = 1
    return find_contours(image)


@pytest.fixture
def exported(found, tmp_path):
    def exported(form):
        export(found, tmp_path / "out", form)
        return tmp_path / "out"

    return exported


def test_json_geojson_and_csv_hold_the_same_contours(found, exported):
    contours = json.loads(exported("json").read_text())["contours"]
    features = json.loads(exported("geojson").read_text())["features"]
    rows = list(csv.DictReader(exported("csv").read_text("utf-8-sig").splitlines()))
    assert [feature["geometry"]["type"] for feature in features] == ["Polygon", "LineString"]
    for truth, contour, feature in zip(found.contours, contours, features, strict=True):
        own = [row for row in rows if row["label"] == str(truth.label)]
        # GeoJSON counts from the pixel's corner, and its rings turn from +x toward +y.
        shifted = np.reshape(feature["geometry"]["coordinates"], (-1, 2)) - 0.5
        if truth.closed:
            assert shapely.LinearRing(shifted).is_ccw
            shifted = shifted if shapely.LinearRing(truth.points).is_ccw else shifted[::-1]
        for points in (contour["points"], shifted, [(r["x"], r["y"]) for r in own]):
            np.testing.assert_allclose(np.array(points, float).reshape(-1, 2), truth.points, atol=1e-3)
        assert contour["bridged"] == [row["bridged"] == "1" for row in own[:-1]] == truth.bridged.tolist()
        assert contour["area"] == feature["properties"]["area"] == truth.area
        assert contour["edgelets"] == np.flatnonzero(found.labels == truth.label).tolist()


def test_svg_marks_the_bridge(exported):
    groups = ElementTree.parse(exported("svg")).findall("{*}g")
    assert [[path.get("class") for path in g.findall("{*}path")] for g in groups] == [[None], [None, "bridged", None]]


def test_boundary_lines_are_thin_and_unbroken(found, exported):
    boundary, labels = (iio.imread(exported(form), extension=".png") for form in ("boundary", "labels"))
    neighbours = ndimage.convolve((boundary > 0) * 1, np.ones((3, 3), int)) - 1
    assert (boundary.dtype, boundary.shape) == (np.uint8, (120, 100))
    assert (neighbours[labels == 1] == 2).all()
    assert np.bincount(neighbours[labels == 2]).tolist()[:2] == [0, 2]
    np.testing.assert_array_equal(labels > 0, boundary > 0)
    assert set(boundary[labels == 1]) == {1 + round(254 * found.scores[0])}


def test_the_mask_is_the_disc(exported):
    mask = iio.imread(exported("mask"), extension=".png") > 0
    assert (mask != (disc(shape=(120, 100)) > 0.5)).sum() < 20


def test_a_table_in_small_units_exports_vectors_but_not_pixels(tmp_path):
    found = find_contours(table(along(circle(1e-5, (0, 0)), 1e-6)))
    export(found, tmp_path / "a", "json")
    np.testing.assert_array_equal(
        json.loads((tmp_path / "a").read_text())["contours"][0]["points"], found.contours[0].points
    )
    with pytest.raises(GrouperError, match="pixels"):
        export(found, tmp_path / "a", "mask")
