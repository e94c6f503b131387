import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import imageio.v3 as iio
import numpy as np
import pytest
from scipy import sparse
from skimage.measure import points_in_poly

from grouper import load


def test_a_stimulus_piped_to_a_preset_gives_its_truth(run):
    made = run("synth layers --seed 2000").stdout
    labels = np.load(run("run - --preset depth", stdin=made).paths[0])["labels"]
    assert np.mean(labels == np.load("grouper-out/layers-2000.truth.npy")) > 0.99


def test_separate_stages_give_what_the_preset_gives(run):
    whole = np.load(run("run image.png --preset object --dir whole").paths[0])
    for line in ("extract image.png --elements superpixels", "affinity --measure figure"):
        stage = run(line).paths[0]
        assert iio.imread(run(f"render {stage}").paths[0]).std() > 5
    assert sparse.load_npz(stage).shape == (len(whole["embedding"]),) * 2
    staged = np.load(run(f"group {stage} --method phase").paths[0])
    for name in ("labels", "weights", "scores", "status", "embedding", "criterion"):
        assert np.array_equal(staged[name], whole[name])
    assert staged["labels"].shape == staged["weights"].shape == iio.imread("image.png").shape[:2]


def test_every_export_shows_the_same_regions(run):
    groups = run("run image.png --preset object").paths[0]
    labels = load(groups).labels
    path = {
        name: run(f"export {groups} --format {name}").paths[0]
        for name in ("mask", "labels", "boundary", "geojson", "json", "csv", "svg")
    }
    assert np.array_equal(iio.imread(path["mask"]), 255 * (labels == 1))
    assert np.array_equal(iio.imread(path["labels"]), labels)
    assert np.count_nonzero(iio.imread(path["boundary"])) == pytest.approx(2 * np.pi * 25, rel=0.15)
    areas = [int(row["area"]) for row in csv.DictReader(path["csv"].read_text("utf-8-sig").splitlines())]
    assert areas == np.bincount(labels.ravel())[1:].tolist()
    assert areas[0] == pytest.approx(np.pi * 25**2, rel=0.04)
    shapes = [feature["geometry"]["coordinates"] for feature in json.loads(path["geojson"].read_text())["features"]]
    from_corner, shapes = shapes, [region["polygons"] for region in json.loads(path["json"].read_text())["regions"]]
    for [rings], [moved] in zip(shapes, from_corner, strict=True):
        assert [(np.array(ring) + 0.5).tolist() for ring in rings] == moved
    centres = np.argwhere(labels)[:, ::-1]
    for label, [rings] in enumerate(shapes, 1):
        inside = np.logical_xor.reduce([points_in_poly(centres, ring) for ring in rings])
        assert np.array_equal(inside, labels.ravel() == label)
    assert len(ElementTree.parse(path["svg"]).getroot()) == 2


def test_each_view_is_a_picture_of_its_own(run):
    paths = run("run image.png --preset depth render --view regions render --view phase render --no-image").paths[1:]
    assert len({path.read_bytes() for path in paths}) == 4


def test_a_display_without_a_target_says_so(run):
    assert "nothing pops out" in run(f"run {run('synth uniform').paths[0]} --preset popout").stderr
    found = load(run(f"run {run('synth size').paths[0]} --preset popout export").paths[0])
    assert np.array_equal(found.labels, np.load("grouper-out/size-0.truth.npy"))


@pytest.mark.parametrize("preset", ["regions", "object", "depth", "popout"])
def test_a_blank_image_is_no_error(run, preset):
    iio.imwrite("blank.png", np.zeros((30, 40), np.uint8))
    assert len(load(run(f"run blank.png --preset {preset} export render --view phase").paths[0])) <= 1


def test_a_repulsion_file_splits_named_nodes_and_names_stay_text(run):
    Path("likes.csv").write_text(
        "source,target\n" + "".join(f"{a},{b}\n{b},{a}\n" for a, b in ("ab", "ab", "bc", "cd", "cd", ("=x", "a")))
    )
    Path("hates.csv").write_text("source,target\na,c\nb,d\n=x,d\n")
    groups, _, table = run("group likes.csv --repulsion hates.csv --groups 2 render export").paths
    label = {row["node"]: row["label"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())}
    assert label["a"] != label["c"] and label["b"] == label["'=x"] != label["d"]
    Path("hates.csv").write_text("source,target\na,b\n")
    assert "hates.csv has changed" in run(f"render {groups}", status=1).stderr
    assert run("group likes.csv --repulsion hates.csv --groups 2").paths[0] != groups


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("extract image.png --elements superpixels affinity group --method ess", "use --method phase"),
        ("extract image.png --elements superpixels affinity --measure wt", "needs other elements"),
        ("extract image.png affinity --radius 2", "--radius is not for the measure wt"),
        ("extract image.png affinity group --method phase --alpha 1", "--alpha is not for the phase method"),
        ("run image.png render --view phase", "only the phase method"),
        ("run bars.csv --preset regions", "a table has no superpixels"),
        ("run bars.csv --preset popout export --format mask", "have no mask"),
        ("group links.csv --repulsion gone.csv", "gone.csv: no such file"),
        ("group links.csv --repulsion bars.csv", "bars.csv"),
    ],
)
def test_what_does_not_fit_says_why(run, line, cause):
    Path("bars.csv").write_text("x,y,angle\n1.5,1,0\n")
    Path("links.csv").write_text("source,target\na,b\n")
    assert cause in run(line, status=1).stderr
