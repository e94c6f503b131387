"""Objects in the formats that analysts' own programs read, each read back by another library."""

import csv
import json

import imageio.v3 as iio
import numpy as np
import pytest
import roifile
import shapely
import tifffile
from scenes import along, circle, objects_of, table
from skimage import draw, measure

import grouper


@pytest.fixture
def labels():
    """An ellipse, a ring, a bar on the frame, and an object in two parts."""
    labels = np.zeros((60, 80), np.int32)
    labels[draw.ellipse(15, 20, 6, 13, rotation=0.5)] = 1
    labels[draw.disk((40, 50), 14)] = 2
    labels[draw.disk((40, 50), 6)] = 0
    labels[:4, 60:75] = 3
    labels[50:55, 5:10] = labels[50:55, 15:20] = 4
    return labels


def covered(shape, size):
    """The pixels whose centres lie in a shape, if the origin is the first pixel's corner."""
    rows, columns = np.indices(size) + 0.5
    return shapely.contains_xy(shape, columns, rows)


def test_the_table_agrees_with_regionprops_in_every_channel(labels, rng, tmp_path):
    image = rng.integers(0, 60_000, (60, 80, 2), np.uint16)
    grouper.export(grouper.with_pixel_size(objects_of(labels), "0.5um"), tmp_path / "t.csv", "table", source=image)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for row, region in zip(rows, measure.regionprops(labels, image), strict=True):
        expected = {
            "label": region.label,
            "x": region.centroid[1],
            "y": region.centroid[0],
            "area": region.area / 4,
            "perimeter": region.perimeter_crofton / 2,
            "major_axis": region.axis_major_length / 2,
            "minor_axis": region.axis_minor_length / 2,
            "mean_intensity": region.intensity_mean.mean(),
            "mean_intensity_2": region.intensity_mean[1],
            "min_intensity_1": region.intensity_min[0],
            "max_intensity_2": region.intensity_max[1],
            "total_intensity_1": region.intensity_mean[0] * region.area,
            "on_frame": float(region.label == 3),
        }
        assert {name: float(row[name]) for name in expected} == pytest.approx(expected)
        assert row["unit"] == "um"
    assert float(rows[0]["angle"]) == pytest.approx(-0.5, abs=0.03)


def test_pixels_without_data_are_left_out_of_intensities(labels):
    image = np.full(labels.shape, 7.0)
    image[15] = image[:4] = np.nan
    assert grouper.measure(objects_of(labels), image)["mean_intensity"] == pytest.approx([7, 7, np.nan, 7], nan_ok=True)


def test_a_closed_contour_is_measured_by_its_polygon():
    found = grouper.find_contours(table(along(circle(60), step=6)))
    shape = shapely.Polygon(found.contours[0].points)
    row = {name: values[0] for name, values in grouper.measure(found).items()}
    assert (row["area"], row["perimeter"]) == pytest.approx((shape.area, shape.length))
    assert (row["x"], row["y"]) == pytest.approx(shape.centroid.coords[0])
    assert (row["major_axis"], row["minor_axis"], row["roundness"]) == pytest.approx((120, 120, 1), rel=0.02)


def test_geojson_covers_the_right_pixels_and_turns_the_right_way(labels, tmp_path):
    grouper.export(objects_of(labels), tmp_path / "o.geojson", "geojson")
    features = json.loads((tmp_path / "o.geojson").read_bytes())["features"]
    assert len(features) == 4
    for feature in features:
        shape = shapely.geometry.shape(feature["geometry"])
        assert shape.is_valid
        assert np.array_equal(covered(shape, labels.shape), labels == feature["properties"]["label"])
        assert all(part.exterior.is_ccw and not any(hole.is_ccw for hole in part.interiors) for part in shape.geoms)


def test_a_roi_set_covers_the_right_pixels(labels, tmp_path):
    grouper.export(objects_of(labels), tmp_path / "o.zip", "roi")
    rois = roifile.roiread(tmp_path / "o.zip")
    assert [roi.name for roi in rois] == ["1", "2", "3", "4"]
    for roi in rois:
        rings = [covered(shapely.Polygon(ring), labels.shape) for ring in roi.coordinates(multi=True)]
        assert np.array_equal(np.logical_xor.reduce(rings), labels == int(roi.name))


def test_labels_past_16_bits_become_a_tiff(run):
    labels = np.arange(300 * 240).reshape(300, 240)
    grouper.save(objects_of(labels), "many.groups.npz")
    (path,) = run("export many.groups.npz --format labels").paths
    assert path.name == "many.labels.tif" and np.array_equal(tifffile.imread(path), labels)
    with pytest.raises(grouper.GrouperError, match=r"end its name in \.tif"):
        grouper.export(objects_of(labels), "many.png", "labels")
    grouper.export(objects_of(labels[:200]), "few.png", "labels")
    assert np.array_equal(iio.imread("few.png"), labels[:200])


@pytest.mark.parametrize("format", ["svg", "geojson", "csv", "json", "table", "roi", "boundary", "mask", "labels"])
def test_no_objects_give_an_empty_export(format, tmp_path):
    grouper.export(objects_of(np.zeros((9, 9), int)), tmp_path / "empty", format, source=np.zeros((9, 9)))
    assert (tmp_path / "empty").stat().st_size


def test_filters_keep_what_is_within_the_limits(labels):
    found = grouper.with_pixel_size(objects_of(labels), 2)

    def kept(**limits):
        chosen = grouper.select(found, **limits)
        assert np.array_equal(np.unique(chosen.labels), np.arange(len(chosen) + 1))
        return np.unique(labels[chosen.labels > 0]).tolist()

    assert kept(exclude_frame=True) == [1, 2, 4]
    assert kept(min_area=4 * 60) == [1, 2, 3]
    assert kept(max_area=4 * 60) == [3, 4]
    assert kept(min_length=48, max_length=56) == [1]
    assert kept(min_area=1e9) == []
