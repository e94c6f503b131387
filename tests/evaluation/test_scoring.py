from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import disc
from scipy.optimize import linear_sum_assignment
from scipy.spatial import distance
from skimage import data, draw

from grouper import GrouperError, extract_regions, find_contours, partition, relate, score, synthesize
from grouper.evaluation.matching import marks, match_counts
from grouper.evaluation.overlaps import adjusted_rand, covering
from grouper.evaluation.stimuli.clutter import SHAPES
from grouper.evaluation.totals import Scores, pooled
from grouper.solvers.baselines import uncertified

pairs = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=2, max_size=14).map(lambda p: np.array(p).T)


@given(pairs)
def test_the_rand_index_counts_pairs(labels):
    same = np.array([[one[i] == one[j] for one in labels] for i, j in combinations(range(labels.shape[1]), 2)])
    a, b, c, d = (((same == kind).all(axis=1)).sum() for kind in ([1, 1], [1, 0], [0, 1], [0, 0]))
    expected = 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d)) if b + c else 1
    assert adjusted_rand(*labels) == pytest.approx(expected, abs=1e-12)


@given(pairs)
def test_covering_is_the_mean_best_overlap(labels):
    found, true = ([one == value for value in set(one)] for one in labels)
    expected = sum(t.mean() * max((t & f).sum() / (t | f).sum() for f in found) for t in true)
    assert covering(*labels) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_boundary_pixels_are_matched_one_to_one(seed):
    found, true = np.random.default_rng(seed).random((2, 25, 25)) < 0.1
    far = distance.cdist(np.argwhere(found), np.argwhere(true)) > 2.5
    most = (~far[linear_sum_assignment(far)]).sum()
    assert match_counts(found, [marks(true, 2.5)], 2.5) == [most, found.sum(), most, true.sum()]


def test_rates_of_edgelets():
    found = uncertified(np.array([1, 1, 2, 0, 0, 0, 0]), np.zeros(7), np.ones(2))
    assert list(score(found, [1, 1, 0, 1, 0, 0, 0]).figures.values())[:2] == [1 / 4, 1 / 3]
    with pytest.raises(GrouperError, match="3 labels"):
        score(found, [1, 0, 1])


def test_a_disc_against_masks_lines_and_regions():
    contours, regions = find_contours(disc()), partition(relate(extract_regions(disc())))
    line, inside = np.zeros((80, 100), np.uint8), disc() > 0.5
    line[draw.circle_perimeter(41, 47, 25)] = 255
    for truth in (inside, (255 * disc()).astype(np.uint8), 2 - inside, line, 255 - line, [line, line]):
        for result in (contours, regions):
            figures = score(result, truth, 2).figures
            assert min(figures.values()) > 0.93
            assert ("iou" in figures) == (np.count_nonzero(np.asarray(truth) % 255) > 0)
    moved = score(contours, np.roll(inside, 25, axis=1)).figures
    assert moved["f"] < 0.15
    assert moved["iou"] == pytest.approx(0.243, abs=0.02)
    with pytest.raises(GrouperError, match=r"image's shape, \(80, 100\)"):
        score(contours, inside.T)


def test_pooling_counts_pixels_and_finds_the_best_common_salience():
    first, second = Scores({"iou": 0.2}, [[10, 40, 10, 10], [10, 10, 10, 10]]), Scores({"iou": 0.6}, [[5, 10, 5, 20]])
    expected = {"iou": 0.4, "precision": 0.3, "recall": 0.5, "f": 0.375, "ods": 0.6}
    assert pooled([first, second]).figures == pytest.approx(expected)


@pytest.mark.parametrize("name", [*SHAPES, "silhouette"])
def test_a_scenes_truth_marks_its_outline(name):
    edgelets, truth = synthesize(name, rng=3, edgelets=90, clutter=120)
    figures = score(find_contours(edgelets), truth).figures
    assert np.bincount(truth).tolist() == [120, 90]
    assert figures["fpr"] + figures["fnr"] < (0.8 if name == "silhouette" else 0.06)


def test_any_silhouette_on_any_texture():
    stripes = np.sin(np.arange(100) / 3) * np.ones((100, 1)) + data.grass()[:100, :100] / 2550
    for silhouette in (disc(), 1 - disc(), np.dstack([disc()] * 3)):
        edgelets, truth = synthesize("silhouette", silhouette=silhouette, texture=stripes, clutter=100)
        assert abs(np.linalg.norm(edgelets.xy[truth == 1] - 128, axis=1) - 96).max() < 3.5
        assert abs(edgelets.angle[truth == 0] - np.pi / 2).max() < 0.2
    with pytest.raises(GrouperError, match="no shape"):
        synthesize("silhouette", silhouette=np.zeros((9, 9)))
    with pytest.raises(GrouperError, match="too few"):
        synthesize("star", texture=np.zeros((90, 90)))
