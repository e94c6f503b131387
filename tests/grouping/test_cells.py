import numpy as np
import pytest
from scipy import ndimage
from skimage import data, draw

import grouper
from grouper.affinity.contacts import ALPHA
from grouper.evaluation.overlaps import object_counts


def photographed(labels, rng, sign=1):
    light = np.r_[0, rng.uniform(60, 120, labels.max())][labels]
    return rng.normal(500 + sign * ndimage.gaussian_filter(light, 0.8), 5)


def pairs_of_discs(radius):
    """Six discs, in three pairs that touch."""
    labels = np.zeros((7 * radius, 17 * radius), int)
    for pair, turn in enumerate((0, 0.8, 1.6)):
        for side in (-0.92, 0.92):
            centre = radius * np.array([3.5 + side * np.sin(turn), 3 + 5.5 * pair + side * np.cos(turn)])
            labels[draw.disk(centre, radius)] = labels.max() + 1
    return labels


@pytest.mark.parametrize(("radius", "sign"), [(7, 1), (7, -1), (22, 1), (22, -1), (90, 1)])
def test_touching_discs_come_apart_at_any_size_and_shade(rng, radius, sign):
    labels = pairs_of_discs(radius)
    found = grouper.find_cells(photographed(labels, rng, sign))
    assert object_counts(found.labels, labels) == [6, 6, 6, 6]
    assert (found.labels > 0).sum() == pytest.approx((labels > 0).sum(), rel=0.08)
    assert (found.status == "ess").all()


def test_a_long_object_stays_whole(rng):
    labels = np.zeros((90, 130), int)
    labels[draw.ellipse(45, 65, 7, 45, rotation=0.4)] = 1
    assert object_counts(grouper.find_cells(photographed(labels, rng)).labels, labels) == [1, 1, 1, 1]


def test_small_and_huge_objects_are_found_in_one_image(rng):
    labels = np.zeros((500, 700), int)
    labels[draw.disk((250, 450), 190)] = 1
    labels[:42, :102] = np.where(pairs_of_discs(6), pairs_of_discs(6) + 1, 0)
    assert object_counts(grouper.find_cells(photographed(labels, rng)).labels, labels) == [7, 7, 7, 7]


def test_every_coin_is_an_object():
    areas = np.sort(grouper.measure(grouper.find_cells(data.coins()))["area"])
    coins, specks = areas[-24:], areas[:-24]
    assert coins.min() > 900 and coins.max() < 3300 and specks.sum() < 300


def test_nothing_has_no_objects(rng):
    vignette = np.uint8(200 - 8 * (np.hypot(*np.mgrid[-200:200, -250:250]) / 250) ** 2)
    noises = rng.normal(size=(200, 200)), rng.poisson(3, (200, 200)), rng.poisson(0.04, (200, 200))
    for image in (np.zeros((1, 1)), np.ones((50, 60)), vignette, *noises):
        assert len(grouper.find_cells(image)) == 0


def test_likely_contacts_join_and_a_faint_fragment_joins_its_neighbour_or_stays_ground():
    # In a row: two halves and a strong neighbour behind a wall; two faint ones with a doubtful wall; a lone faint one.
    evidence = ALPHA * np.array([20, 20, 20, 0.9, 0.9, 0.9])
    pairs, together = np.array([[0, 1], [1, 2], [3, 4]]), np.array([0.8, 0.3, 0.4])
    fragments = grouper.Fragments(np.arange(7, dtype=np.uint8)[None], np.ones(6), evidence, pairs, together)
    found = grouper.group_fragments(grouper.fragment_affinity(fragments))
    assert found.labels.tolist() == [[0, 1, 1, 2, 3, 3, 0]]


def test_each_stage_is_stored_and_drawn_and_filters_reach_the_exports(run):
    paths = run("extract image.png --elements fragments render").paths + run("affinity render").paths
    assert [grouper.load(path).kind for path in paths[::2]] == ["fragments", "contacts"]
    groups, _, table = run("group render export --format table").paths
    assert np.load(groups)["labels"].shape == grouper.read_image("image.png").shape
    assert len(table.read_text("utf-8").splitlines()) == 2
    *_, table = run("run image.png --preset cells --max-area 100 export --format table").paths
    assert len(table.read_text("utf-8").splitlines()) == 1
    assert "--min-area is not for" in run("run image.png --preset regions --min-area 3", 1).stderr
