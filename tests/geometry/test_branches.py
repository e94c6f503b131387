import csv
from itertools import combinations

import numpy as np
import pytest
from ridge_scenes import traced

from grouper import GrouperError, export, find_contours, ridge_graph, synthesize, with_pixel_size
from grouper.render.wording import counts

TRUNK = [20 + 100j, 100 + 100j, 180 + 100j]
RING = list(100 + 100j + 50 * np.exp(2j * np.pi * (np.arange(65) % 64) / 64))
# The paths, and then the lengths of their branches and the counts of junctions and tips.
SHAPES = {
    "nothing": ([], [], 0, 0),
    "a line": ([TRUNK], [160], 0, 2),
    "a tee": ([TRUNK, [100 + 100j, 100 + 150j]], [50, 80, 80], 1, 3),
    "a tee that overshoots": ([TRUNK, [101 + 97j, 101 + 150j]], [50, 79, 81], 1, 3),
    "a cross": ([TRUNK, [61 + 60j, 61 + 150j]], [40, 41, 50, 119], 1, 4),
    "a cross made of two tees": (
        [[20 + 100j, 99 + 100j, 101 + 100j, 180 + 100j], [99 + 100j, 99 + 60j], [101 + 100j, 101 + 150j]],
        [40, 50, 80, 80],
        1,
        4,
    ),
    "two contours end to end": ([TRUNK[:2], [100 + 100j, 100 + 150j]], [130], 0, 2),
    "a near miss": ([TRUNK, [100 + 101j, 100 + 150j]], [49, 160], 0, 4),
    "a ring": ([RING], [314], 0, 0),
    "a ring with a tail": ([RING, [150 + 100j, 190 + 100j]], [40, 314], 1, 1),
    "a line that crosses itself": ([[20 + 50j, 101 + 50j, 101 + 20j, 61 + 20j, 61 + 91j]], [41, 41, 140], 1, 2),
    "a tiny star": ([[97 + 100j, 103 + 100j], [100 + 97j, 100 + 103j]], [3] * 4, 1, 4),
}


def length(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1).sum()


@pytest.mark.parametrize(("paths", "lengths", "junctions", "tips"), SHAPES.values(), ids=SHAPES)
def test_known_shapes(paths, lengths, junctions, tips):
    graph = ridge_graph(traced(paths))
    assert sorted(length(branch.points) for branch in graph.branches) == pytest.approx(lengths, abs=0.5)
    assert (len(graph.junctions), len(graph.tips)) == (junctions, tips)
    for branch in graph.branches:
        assert np.array_equal(branch.points[[0, -1]], graph.nodes[[branch.start, branch.end]])


def test_random_lines_cross_where_algebra_says(rng):
    ends = rng.uniform(0, 5000, (12, 2, 2))
    crossings = []
    for (a, b), (c, d) in combinations(ends, 2):
        shares = np.linalg.solve(np.c_[b - a, c - d], c - a)
        if ((shares > 0) & (shares < 1)).all():
            crossings.append(a + shares[0] * (b - a))
    graph = ridge_graph(traced([list(pair @ [1, 1j]) for pair in ends], 1.0, (5000, 5000)))
    np.testing.assert_allclose(sorted(graph.junctions.tolist()), sorted(np.array(crossings).tolist()), atol=0.05)
    assert len(graph.branches) == len(ends) + 2 * len(crossings)


def test_the_export_and_the_summary_are_physical(tmp_path):
    found = with_pixel_size(traced([TRUNK, [100 + 100j, 100 + 140j, 130 + 140j]], [6, 2]), "0.5mm")
    export(found, tmp_path / "branches.csv", "branches")
    with (tmp_path / "branches.csv").open(encoding="utf-8-sig") as file:
        *trunk, bent = csv.DictReader(file)
    assert [float(row["width"]) for row in (*trunk, bent)] == [3, 3, 1]
    assert [float(bent[name]) for name in ("length", "tortuosity")] == pytest.approx([35, 70 / 50], rel=1e-3)
    ends = {bent[f"{end}_kind"]: (float(bent[f"{end}_x"]), float(bent[f"{end}_y"])) for end in ("from", "to")}
    assert ends == {"junction": (50, 50), "tip": (65, 70)}
    assert (bent["label"], bent["unit"]) == ("2", "mm")
    assert len(set.intersection(*({row["from"], row["to"]} for row in (*trunk, bent)))) == 1
    expected = {"total_length": 115, "density": 115 / 100**2, "branches": 3, "junctions": 1, "tips": 3}
    assert {name: counts(found)[name] for name in expected} == pytest.approx(expected, rel=1e-3)


def test_other_contours_have_no_branches():
    with pytest.raises(GrouperError, match="only ridges"):
        ridge_graph(find_contours(synthesize("circle")[0]))
