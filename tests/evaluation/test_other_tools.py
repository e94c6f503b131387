"""Scores of objects, and of other tools' pictures."""

import json
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scenes import disc, edge_pixels, objects_of
from scipy import ndimage

from grouper import score, score_picture
from grouper.evaluation.matching import marks, match_counts
from grouper.evaluation.overlaps import object_counts

LABELS = arrays(np.int64, (4, 5), elements=st.integers(0, 3))
SQUARES = np.kron([[1, 0, 2, 0, 3, 0, 4]], np.pad(np.ones((12, 12), np.uint16), ((5, 5), (0, 0))))


@given(LABELS, LABELS)
def test_objects_are_counted_as_by_trying_every_pair(found, true):
    ours, theirs = ([labels == one for one in np.unique(labels) if one] for labels in (found, true))
    right = sum((a & b).sum() > 0.5 * (a | b).sum() for a in ours for b in theirs)
    assert object_counts(found, true) == [right, len(ours), right, len(theirs)]


def test_our_objects_and_another_tools_score_alike():
    merged = np.minimum(SQUARES, 3)
    expected = {"precision": 2 / 3, "recall": 0.5, "f": 4 / 7, "iou": 1}
    assert score(objects_of(merged), SQUARES).figures == pytest.approx(expected)
    assert score_picture(merged, SQUARES).figures == pytest.approx(expected)
    assert score_picture(SQUARES > 0, 255 * (SQUARES > 0)).figures["f"] == 1


def test_an_edge_map_is_known_in_any_form():
    line = edge_pixels(disc())
    soft = ndimage.gaussian_filter(line * 1.0, 1.2)
    soft /= soft.max()
    for picture in (line, soft, (255 * soft).astype(np.uint8), (255 * ~line).astype(np.uint8)):
        assert score_picture(picture, line, 2).figures["f"] > 0.9
    assert score_picture(np.roll(soft, 30, axis=0), line, 2).figures["f"] < 0.3


def test_a_wide_tolerance_matches_what_is_near_and_nothing_else():
    true = np.zeros((200, 400), bool)
    true[100] = True
    near = np.roll(true, 15, axis=0) | np.roll(true, -15, axis=0)
    assert match_counts(near, [marks(true, 20)], 20) == [400, 800, 400, 400]
    assert match_counts(np.roll(true, 21, axis=0), [marks(true, 20)], 20) == [0, 400, 0, 400]


def test_a_folder_of_another_tools_labels_is_scored(run):
    for folder, labels in (("theirs", SQUARES * (SQUARES < 4)), ("truth", SQUARES)):
        Path(folder).mkdir()
        iio.imwrite(f"{folder}/a.png", labels.astype(np.uint16))
    (path,) = run("score theirs --truth truth").paths
    assert json.loads(path.read_bytes())["recall"] == 0.75
    assert "takes our own results" in run("score theirs/a.png --truth truth export", 1).stderr
