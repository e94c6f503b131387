"""Scores, physical units, edge maps and `info`, through the command line."""

import csv
import json
import shlex
import shutil
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from click.testing import CliRunner
from scenes import disc
from scipy.io import savemat
from skimage import draw

from grouper import load
from grouper.cli import main


def figures(result):
    return json.loads(result.paths[-1].read_text())


def test_stimuli_are_scored_against_the_truth_beside_them(run):
    result = run("run - score", stdin=run("synth star --clutter 100 --count 3").stdout)
    (summary,) = Path("grouper-out").glob("summary-*.csv")
    for seed, row in enumerate(csv.DictReader(summary.read_text("utf-8-sig").splitlines())):
        truth, kept = np.load(row["input"].replace(".csv", ".truth.npy")) > 0, load(result.paths[3 * seed]).labels > 0
        assert (float(row["fpr"]), float(row["fnr"])) == (kept[~truth].mean(), (~kept[truth]).mean())
    assert seed == 2
    assert "over 3 scored: fpr 0.0" in result.stderr


def test_stimuli_with_other_options_keep_their_own_files(run, picture):
    picture("other.png", 10)
    lines = ["", "--texture brick", "--clutter 9", "--silhouette image.png", "--silhouette other.png"]
    assert len({run(f"synth silhouette {line}").paths[0] for line in lines}) == 5
    assert "missing.png: no such file" in run("synth star --texture missing.png", status=1).stderr
    run("synth layers --clutter 5", status=2)


def test_a_folder_of_truths_in_any_form(run, picture):
    line, people = np.zeros((80, 100), np.uint8), np.empty((1, 2), object)
    line[draw.circle_perimeter(41, 47, 25)] = 1
    people[0] = [{"Boundaries": line, "Segmentation": 1 + (disc() > 0.5)}] * 2
    Path("truth").mkdir()
    savemat("truth/a.mat", {"groundTruth": people})
    iio.imwrite("truth/b.png", np.array([[200, 0, 0], [0, 0, 200]], np.uint8)[(disc() > 0.5) * 1])
    np.save("truth/c.npy", disc() > 0.5)
    for name in "abcd":
        picture(f"photos/{name}.png")
    result = run("extract photos affinity group score --truth truth --tolerance 2", status=1)
    assert [json.loads(path.read_text())["f"] > 0.95 for path in result.paths[1::2]] == [True] * 3
    assert "photos/d.png: truth has no truth named d" in result.stderr
    assert figures(run("run photos/a.png --preset regions score --truth truth"))["covering"] > 0.97


@pytest.mark.parametrize(
    "text",
    [
        "node,label\nd,y\nc,y\nb,x\na,x\n",
        "a\t1\nb\t1\nc\t2\nd\t2\n",
        "1\n1.0\n2\n2\n",
        "Survey\n\nLabel;id\nx;a\nx;b\ny;c\ny;d\n",
    ],
)
def test_labels_of_nodes_are_matched_by_name(run, text):
    Path("links.csv").write_text("source,target\na,b\nb,a\nc,d\nd,c\n")
    Path("labels.csv").write_text(text)
    assert figures(run("group links.csv --cliques score --truth labels.csv"))["ari"] == 1


def test_a_changed_truth_is_scored_again(run):
    for radius, low, high in ((25, 0.95, 1), (12, 0.2, 0.3)):
        np.save("image.truth.npy", disc(radius) > 0.5)
        assert low < figures(run("extract image.png affinity group score"))["iou"] <= high


@pytest.mark.parametrize("method", ["mean-field", "closed-walk"])
def test_the_baselines_are_methods(run, method):
    run(f"extract {run('synth circle --clutter 50').paths[0]} affinity --pairwise")
    assert figures(run(f"group --method {method} render export score"))["fnr"] < 0.7
    Path("links.csv").write_text("source,target\na,b\nb,a\nc,a\nd,e\ne,f\n")
    found = load(run(f"group links.csv --method {method} --threshold 1e-3 render export").paths[0])
    assert {"a", "b"} <= set(found.names[found.labels > 0])


@pytest.mark.parametrize(
    "line", ["run image.png --pixel-size '0.5 µm' export", "run image.png export --pixel-size .5µm"]
)
def test_a_pixel_size_scales_lengths_and_areas_but_not_places(run, line):
    (plain,) = figures(run("run image.png export --format json"))["contours"]
    (sized,) = figures(run(f"{line} --format json"))["contours"]
    assert sized == plain | {"length": plain["length"] / 2, "area": plain["area"] / 4, "unit": "µm"}
    row = next(csv.DictReader(run(f"{line} --format csv").paths[-1].read_text("utf-8-sig").splitlines()))
    assert (float(row["area"]), row["unit"]) == (sized["area"], "µm")
    assert "µm²" in run(f"{line} --format svg").paths[-1].read_text("utf-8")


def test_regions_and_widths_are_physical_too(run):
    regions = figures(run("run image.png --preset regions --pixel-size 2 export --format json"))["regions"]
    assert sum(region["area"] for region in regions) == 4 * 80 * 100
    iio.imwrite("ring.png", (200 * (disc(27) - disc(23))).astype(np.uint8))
    groups = run("run ring.png --preset ridges --pixel-size 10nm").paths[0]
    (contour,) = figures(run("export --format json"))["contours"]
    assert contour["width"] == pytest.approx(40, rel=0.1) and contour["length"] == pytest.approx(1571, rel=0.02)
    with np.load(groups) as archive:
        assert [archive[name][0] for name in ("width", "length")] == [contour["width"], contour["length"]]


@pytest.mark.parametrize("option", ["--pixel-size 0", "--pixel-size '1<b>'", "--pixel-size 1,5", "--polarity dark"])
def test_wrong_options_are_usage_errors(run, option):
    run(f"run image.png {option}", status=2)


def test_a_folder_of_edge_maps(run):
    Path("maps").mkdir()
    np.save("maps/a.npy", (disc(26.5) - disc(23.5))[None, None])
    iio.imwrite("maps/b.png", (255 * (disc(16.5) - disc(13.5))).astype(np.uint8))
    areas = [load(path).contours[0].area for path in run("run maps --preset edge-map").paths[::2]]
    assert areas == pytest.approx(np.pi * np.array([25, 15]) ** 2, rel=0.04)


def info(*args):
    done = CliRunner().invoke(main, ["info", *map(str, args)], catch_exceptions=False)
    return done.exit_code, done.output


@pytest.mark.parametrize(
    "line", ["extract 'a b.png' --scale 1.5 affinity --measure hh group --at 47,15", "group m.csv --repulsion r.csv"]
)
def test_info_gives_the_command_that_makes_the_file_again(run, picture, line):
    picture("a b.png")
    Path("m.csv").write_text("source,target\na,b\nb,a\nc,d\n")
    Path("r.csv").write_text("source,target\na,d\n")
    (path,) = run(line).paths
    facts, before = json.loads(info(path, "--json")[1]), path.read_bytes()
    assert facts["kind"] == "groups" and facts["source"].endswith("(unchanged)") and "labels" in facts["arrays"]
    shutil.rmtree("grouper-out")
    assert run(shlex.split(facts["command"])[1:]).paths[0].read_bytes() == before
    picture("a b.png", 9)
    Path("r.csv").write_text("source,target\na,c\n")
    assert "(changed since)" in info(path)[1]
    assert "has changed since" in run(["export", str(path)], status=1).stderr


def test_info_on_inputs(run):
    Path("e.csv").write_text("x,y,angle\n1,2,0\n")
    Path("m.csv").write_text("source,target,weight\na,b,-1\n")
    status, text = info("image.png", "gone.npz", "e.csv", "m.csv")
    assert status == 1
    for words in ("100 x 80 grey", "gone.npz: no such file", "1 edgelet", "2 named nodes", "asymmetric and signed"):
        assert words in text


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("grouper ex", ["extract", "export"]),
        ("grouper run --preset r", ["ridges", "regions"]),
        ("grouper extract a.png affinity --measure hh group --met", ["--method"]),
        ("grouper extract a.png affinity --measure hh group --method p", ["phase"]),
        ("grouper run a.png rep", ["report"]),
    ],
)
def test_completion_follows_a_chain(line, offered):
    variables = {"_GROUPER_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    lines = CliRunner().invoke(main, env=variables, prog_name="grouper").stdout.split()
    assert [line.removeprefix("plain,") for line in lines if line.startswith("plain")] == offered
    assert "_GROUPER_COMPLETE=zsh_complete" in CliRunner().invoke(main, "completion zsh").stdout


@pytest.mark.parametrize("name", main.commands)
def test_each_commands_help_has_an_example(name):
    assert f"grouper {name}" in CliRunner().invoke(main, [name, "--help"]).stdout.split("\n", 1)[1]
