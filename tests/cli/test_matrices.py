import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import grouper

NAMES = ["=1+1", '<b>"x", y</b>', "$a^$ \x01", "日本"]


@pytest.fixture
def figure_1(run):
    """The paper's Figure 1 as an edge list, with awkward names for a, b, c and d."""
    a, b, c, d = NAMES
    links = [(u, v) for u in (a, b, c) for v in (a, b, c, d) if u != v] + [(d, c)]
    with Path("links.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("source", "target"), *links])


def test_names_reach_the_exports_and_stay_text(run, figure_1):
    assert "2 groups (0 beyond chance) from 4 of 4 nodes; 2 certified stable" in run("group links.csv --cliques").stderr
    table, document, picture = run("export export --format json render --format svg").paths
    groups = json.loads(document.read_bytes())["groups"]
    assert [set(group["members"]) for group in groups] == [set(NAMES[2:]), set(NAMES[:2])]
    with table.open(newline="", encoding="utf-8-sig") as file:
        rows = {row["node"]: (row["label"], row["weight"], row["status"]) for row in csv.DictReader(file)}
    expected = zip(["'=1+1", *NAMES[1:]], "2211", strict=True)
    assert rows == {name: (label, "0.5", "ess") for name, label in expected}
    assert not [element for element in ElementTree.parse(picture).iter() if element.tag.endswith("}b")]


def test_every_set_of_options_has_its_own_file(run, figure_1):
    lines = ["", "--alpha 0", "--alpha 0.5", "--restarts 5", "--assign", "--undirected", "--dynamics replicator"]
    lines += ["--groups 1", "--cliques", "--keep-diagonal", "--distances", "--transpose", "--method ess"]
    lines += ["--cliques --containing =1+1", "--cliques --containing 日本"]
    results = [run(f"group links.csv {line} render --dpi 30 export").paths for line in lines]
    assert len({path for paths in results for path in paths}) == 3 * len(lines)
    found = grouper.load(results[-1][0])
    assert set(found.names[found.labels == 1]) == set(NAMES[2:])


def test_overlapping_groups_survive_the_file(run):
    A = np.zeros((5, 5))
    A[:3, :3] = A[2:, 2:] = 1
    np.save("bowtie.npy", A)
    run("group bowtie.npy --restarts 6")
    groups = json.loads(run("export --format json").paths[0].read_text())["groups"]
    assert sorted(group["members"] for group in groups) == [[0, 1, 2], [2, 3, 4]]


def test_a_folder_of_matrices_goes_on_past_a_bad_one(run):
    Path("many").mkdir()
    np.save("many/bad.npy", np.ones((2, 3)))
    np.save("many/good.npy", 1 - np.eye(3))
    result = run("group many", status=1)
    assert [path.name for path in result.paths] == ["good.phase.groups.npz"]
    assert "bad.npy: the matrix must be square" in result.stderr


def test_the_weights_are_drawn_when_the_matrix_has_gone(run, figure_1):
    run("group links.csv")
    Path("links.csv").unlink()
    assert "drawn without its matrix" in run("render").stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("group links.csv --containing nobody", "no node is named 'nobody'"),
        ("group links.csv --at 1,2", "--at is not for the phase method on a matrix"),
        ("group links.csv export --format mask", "csv or json or graphml"),
        ("group image.png", "grouper extract"),
        ("extract image.png affinity group --restarts 3", "--restarts is not for the ess method on an affinity"),
        ("extract image.png affinity group --at 5000,1", "outside the scene"),
    ],
)
def test_options_that_do_not_fit_say_why(run, figure_1, line, cause):
    assert cause in run(line, status=1).stderr


def test_the_contour_at_a_point(run):
    turn = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    circles = [np.c_[x + 20 * np.cos(turn), 20 * np.sin(turn), turn - np.pi / 2] for x in (0, 100)]
    np.savetxt("two.csv", np.vstack(circles), delimiter=",")
    for point, labels in (("121,0", [0, 1]), ("0,-19", [1, 0]), ("50,0", [0, 0])):
        found = grouper.load(run(f"extract two.csv affinity group --at {point} render export").paths[0])
        assert found.labels.tolist() == np.repeat(labels, 60).tolist()
        assert [contour.label for contour in found.contours] == [1] * sum(labels)
