from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage import data
from skimage.measure import label

import grouper
from grouper import Edgelets, GrouperError, extract_regions, partition, relate, synthesize
from grouper.affinity.relations import occlusion
from grouper.affinity.relations.outline_cues import junctions, lead
from grouper.elements.basins import basins
from grouper.evaluation.overlaps import adjusted_rand


def labels_of(image, measure, **options):
    return partition(relate(extract_regions(image), measure=measure), **options).labels


def test_basins_are_where_a_slow_walk_downhill_ends(rng):
    relief = rng.random((14, 17)).astype(np.float32)

    def bottom(y, x):
        steps = [(y, x), (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
        lowest = min((p for p in steps if 0 <= p[0] < 14 and 0 <= p[1] < 17), key=relief.__getitem__)
        return (y, x) if lowest == (y, x) else bottom(*lowest)

    ends, found = [bottom(*place) for place in np.ndindex(relief.shape)], basins(relief).ravel()
    assert len(set(zip(ends, found, strict=True))) == len(set(ends)) == found.max() + 1


def test_boundaries_are_closed_at_every_level():
    regions = extract_regions(data.coffee()[::2, ::2])
    assert 50 < len(regions) <= 600
    assert label(regions.tiles + 1, connectivity=1).max() == len(regions)
    for level in (0.2, 0.5, 0.8):
        piece = regions.joined(regions.boundary < level)
        assert np.array_equal(np.not_equal(*piece[regions.pairs.T]), regions.boundary >= level)


def test_coins_are_regions():
    areas = np.bincount(labels_of(data.coins(), "boundary").ravel())
    assert 22 <= np.count_nonzero((areas > 900) & (areas < 3500)) <= 24


def test_a_crowd_of_cells_stays_apart():
    offsets = np.indices((480, 480)) % 20 - 10
    cells = np.hypot(*offsets) < 6
    labels = labels_of(cells * 1.0, "boundary")
    assert len(np.unique(labels[10::20, 10::20])) == 576


def test_depth_orders_only_the_most_distinct_of_too_many_regions(monkeypatch, caplog):
    regions = extract_regions(data.coffee()[::2, ::2])
    monkeypatch.setattr(occlusion, "MAX_GROUPS", 4)
    assert 1 < len(partition(relate(regions, measure="occlusion"))) <= 4
    assert "most distinct" in caplog.text
    with pytest.raises(GrouperError, match="past the limit of 4"):
        relate(replace(regions, boundary=np.ones(len(regions.pairs))), measure="occlusion")


def test_the_subject_of_a_photograph_is_in_front_of_its_ground():
    labels = labels_of(data.camera()[::2, ::2], "occlusion")
    coat, sky, grass = labels[130, 50], labels[20, 220], labels[220, 230]
    assert coat < min(sky, grass)


def test_a_t_junction_puts_the_region_that_runs_through_in_front():
    labels = np.zeros((60, 60), int)
    labels[25:50, 20:40], labels[10:25, 10:50] = 1, 2
    assert sorted(junctions(labels)[0].tolist(), key=abs) == [19.5 + 24.5j, 39.5 + 24.5j]
    evidence = lead(labels)
    assert evidence[2, 1] > 0.5 and evidence[1, 0] > 0.5


def test_layers_come_out_front_to_back():
    right = 0
    for seed in range(2_000, 2_020):
        image, truth = synthesize("layers", rng=seed)
        labels = labels_of(image, "occlusion")
        # A pocket of backdrop between the shapes may be a region of its own.
        ranks = [np.bincount(labels[truth == layer]).argmax() for layer in np.unique(truth)]
        right += (np.diff(ranks) > 0).all() and np.mean(np.take(ranks, truth - 1) == labels) > 0.98
    assert right >= 16


def test_pixels_are_ordered_as_superpixels_are():
    image, truth = synthesize("layers", rng=2_000)
    found = partition(relate(extract_regions(image, pixels=True), measure="occlusion"))
    assert np.mean(found.labels == truth) > 0.98


@pytest.mark.parametrize("thickness", [8, 28])
def test_a_ring_is_neither_its_hole_nor_the_outside(rng, thickness):
    radius = np.hypot(*(np.indices((200, 200)) - 96))
    part = 1 * (radius > 70 - thickness) + (radius > 70)
    regions = extract_regions(rng.normal(40 + 190 * (part == 1), 2))
    assert adjusted_rand(partition(relate(regions)).labels.ravel(), part.ravel()) > 0.99
    assert np.mean((partition(relate(regions, measure="figure")).labels == 1) == (part == 1)) > 0.99


def test_an_object_may_leave_the_frame(rng):
    inside = np.hypot(*(np.indices((160, 200)) - [[[140]], [[90]]])) < 65
    assert np.mean((labels_of(rng.normal(60 + 120 * inside, 4), "figure") == 1) == inside) > 0.995


def test_small_things_in_a_large_image_are_whole_regions(rng):
    discs = np.hypot(*(np.indices((900, 1200)) % 300 - 150)) < 6
    assert adjusted_rand(labels_of(rng.normal(60 + 120 * discs, 3), "boundary").ravel(), label(discs).ravel()) > 0.95


def test_noise_and_a_vignette_have_one_region_and_no_object(rng):
    vignette = np.rint(200 - 8 * (np.hypot(*np.mgrid[-80:80, -100:100]) / 100) ** 2).astype(np.uint8)
    for image in (rng.random((150, 150)), rng.random((150, 150, 3)), vignette):
        regions = extract_regions(image)
        assert [len(partition(relate(regions, measure=measure))) for measure in ("boundary", "figure")] == [1, 1]


def test_an_enclosed_shape_is_in_front_without_any_junction():
    radius = np.hypot(*(np.indices((120, 120)) - 60))
    truth = 1 + (radius > 18) + (radius > 42)
    assert np.mean(labels_of(np.array([0, 0.5, 0.9, 0.1])[truth], "occlusion") == truth) > 0.99


def test_an_object_of_two_shades_is_one_figure_at_any_size():
    image, truth = synthesize("blob", rng=2_000)
    assert np.mean(labels_of(image, "figure") == truth) > 0.99
    assert np.mean(labels_of(ndimage.zoom(image, 7, order=1), "figure") == np.kron(truth, np.ones((7, 7)))) > 0.98


def test_repulsion_unites_discs_that_attraction_leaves_apart():
    image, truth = synthesize("discs")
    pixels = extract_regions(image, pixels=True)
    hat, plain, wide = (
        partition(relate(pixels, measure=measure, sigma=0.3, radius=radius), n_groups=2, regularization=0).labels
        for measure, radius in (("mexican-hat", 1), ("similarity", 1), ("similarity", 12))
    )
    assert np.array_equal(hat, truth) and np.array_equal(wide, truth)
    assert ndimage.label(plain == 1)[1] == 1


@pytest.mark.parametrize(
    "name", ["singleton", "coherent", "incoherent-figure", "incoherent-ground", "scattered", "size", "uniform"]
)
def test_popout(name):
    for seed in range(3):
        bars, truth = synthesize(name, rng=seed)
        assert np.array_equal(partition(relate(bars, measure="contrast")).labels, truth)


def test_nothing_pops_out_of_random_bars_or_of_like_bars_far_apart(rng):
    bars, _ = synthesize("uniform")
    random = Edgelets.from_arrays(bars.xy, rng.uniform(0, np.pi, len(bars)))
    apart = Edgelets.from_arrays(np.r_[bars.xy, bars.xy + 5_000], np.r_[bars.angle, bars.angle])
    assert [len(partition(relate(scene, measure="contrast"))) for scene in (random, apart)] == [1, 1]


def test_a_picture_of_bars_pops_out_as_its_table_does():
    bars, truth = synthesize("singleton")
    canvas, half = Image.new("L", (700, 700), 255), 12 * np.c_[np.cos(bars.angle), np.sin(bars.angle)]
    for ends in np.c_[2 * bars.xy - half, 2 * bars.xy + half].tolist():
        ImageDraw.Draw(canvas).line(ends, 0, 3)
    seen = grouper.extract_bars(np.asarray(canvas))
    found = partition(relate(seen, measure="contrast"))
    assert len(seen) == len(bars)
    assert np.allclose(seen.xy[found.labels == 1], 2 * bars.xy[truth == 1], atol=1.5)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (2, 2), (50, 60, 3)])
@pytest.mark.parametrize("measure", ["boundary", "occlusion", "figure"])
def test_a_blank_or_tiny_image_is_one_region(shape, measure):
    assert np.array_equal(labels_of(np.full(shape, 7), measure), np.ones(shape[:2]))


def test_a_contour_affinity_is_partitioned_with_its_clutter_last():
    star = grouper.read_table("data/star.csv")
    affinity = grouper.edgelet_affinity(star)
    found = partition(affinity)
    assert np.mean((found.labels == 1) == (grouper.group_edgelets(affinity).labels == 1)) > 0.97
    assert np.bincount(found.labels).argmax() == len(found)
    assert set(partition(grouper.edgelet_affinity(star, pairwise=True), n_groups=3).labels) == {1, 2, 3}


def test_a_measure_says_which_elements_it_needs():
    with pytest.raises(GrouperError, match="--elements superpixels"):
        relate(synthesize("size")[0], measure="figure")
