import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
import tifffile
from scenes import disc

from grouper import GrouperError, load
from grouper.pipeline.steps import extract

RADII = (12, 20, 28)


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def named(done, kind):
    return rows(re.search(rf"\S*{kind}-\w{{8}}\.csv", done.stderr)[0])


@pytest.fixture
def stack(run):
    """Three slices of growing discs in DAPI, with a GFP that is 1000, 2000 and 3000 all over."""
    planes = [[100 + 900 * disc(radius), 0 * disc() + 1000 * z] for z, radius in enumerate(RADII, 1)]
    metadata = {"axes": "ZCYX", "Channel": {"Name": ["DAPI", "GFP"]}, "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5}
    tifffile.imwrite("stack.tif", np.array(planes).astype(np.uint16), ome=True, metadata=metadata)


def test_each_plane_has_its_own_result_and_rows(run, stack):
    done = run("run stack.tif --channel DAPI export --format table")
    assert [path.name.split(".")[1] for path in done.paths[::3]] == [f"page{z}-channel_dapi" for z in (1, 2, 3)]
    assert [(row["plane"], row["place"]) for row in named(done, "summary")] == [(z, f"z={z}") for z in "123"]
    table = named(done, "table")
    assert list(table[0])[:2] == ["file", "plane"]
    assert [(row["file"], row["plane"], row["unit"]) for row in table] == [("stack.tif", z, "um") for z in "123"]
    assert [float(row["mean_intensity_GFP"]) for row in table] == [1000, 2000, 3000]
    assert [float(row["area"]) for row in table] == pytest.approx(np.pi * np.square(RADII) / 4, rel=0.05)
    # A later command reopens the same planes.
    assert named(run("export --format table"), "table") == table


def test_one_page_or_a_projection(run, stack):
    groups, drawn = run("run stack.tif --page 2").paths
    assert load(groups).contours[0].area == pytest.approx(np.pi * 400, rel=0.05)
    before = drawn.read_bytes()
    assert run("render").paths[0].read_bytes() == before
    (row,) = rows(run("run stack.tif --project max export --format table").paths[-1])
    assert (float(row["area"]), row["mean_intensity_GFP"]) == (pytest.approx(np.pi * 14**2, rel=0.05), "3000.0")
    assert "no page 4; the file has 3" in run("run stack.tif --page 4", status=1).stderr


def test_the_table_of_everything_after_a_failure_and_a_rerun(run, stack, picture):
    line = "extract stack.tif image.png late.png affinity group export --format table"
    Path("late.png").write_text("damaged")
    done = run(line, status=1)
    assert "without the 1 that failed" in done.stderr
    assert [row["file"] for row in named(done, "table")] == ["stack.tif"] * 3 + ["image.png"]
    picture("late.png")
    done = run(line)
    assert "4 up to date" in done.stderr
    table = named(done, "table")
    assert [row["mean_intensity_GFP"] for row in table] == ["1000.0", "2000.0", "3000.0", "", ""]
    assert len(list(Path("grouper-out").glob("table-*"))) == 1


def test_a_page_that_fails_is_named_and_remembered(run, stack, monkeypatch):
    read = extract.read_pixels

    def fails_on_the_second(path, options):
        if options["page"] == 2:
            raise GrouperError("damaged")
        return read(path, options)

    monkeypatch.setattr(extract, "read_pixels", fails_on_the_second)
    done = run("extract stack.tif", status=1)
    assert "stack.tif: page 2: damaged" in done.stderr
    assert [row["status"] for row in named(done, "summary")] == ["done", "failed", "done"]
    assert len(list(Path("grouper-out/.grouper/failed").iterdir())) == 1


def test_each_plane_is_scored_against_its_own_truth(run, stack):
    tifffile.imwrite("truth.tif", [disc(radius) > 0.5 for radius in RADII], photometric="minisblack")
    done = run("extract stack.tif affinity group score --truth truth.tif")
    assert min(float(row["iou"]) for row in named(done, "summary")) > 0.9


def test_oblong_pixels_are_measured_rightly_everywhere(run):
    y, x = np.mgrid[-40:40, -70:70]
    image = (255 * (25.5 - np.hypot(0.5 * x, y)).clip(0, 1)).astype(np.uint8)
    Path("in").mkdir()
    tifffile.imwrite("in/disc.tif", image, imagej=True, resolution=(2, 1), metadata={"unit": "um"})
    done = run("run in --min-area 1800 --max-area 2100 export --format table export --format geojson")
    (summary,), (row,) = named(done, "summary"), named(done, "table")
    shape = json.loads(done.paths[-1].read_text())["features"][0]["properties"]
    areas = summary["total_area"], row["area"], shape["area"]
    lengths = summary["total_length"], row["perimeter"], shape["length"]
    assert list(map(float, areas)) == pytest.approx([np.pi * 25**2] * 3, rel=0.04)
    assert list(map(float, lengths)) == pytest.approx([np.pi * 50] * 3, rel=0.04)
    assert [float(row["major_axis"]), float(row["minor_axis"])] == pytest.approx([50, 50], rel=0.04)


def test_a_report_shows_each_plane(run, stack):
    page = run("extract stack.tif --channel 1 affinity group report").paths[-1].read_text("utf-8")
    assert re.findall(r'"place": ?"z=(\d)"', page) == ["1", "2", "3"]
