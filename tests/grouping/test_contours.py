"""All stages together, on scenes whose contours are known."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from reference import assert_valid_peeling
from scenes import SQUARE, along, circle, clutter, disc, edge_pixels, table
from scipy import ndimage
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from skimage import data, draw

from grouper import Edgelets, edgelet_affinity, ess_groups, extract_edgelets, find_contours, group_edgelets, synthesize
from grouper.elements.boundaries import DETAILS


@pytest.mark.parametrize(("degrees", "width"), [(0, 1), (0, 2), (90, 3), (20, 1), (45, 1)])
def test_a_drawn_line_is_traced_once(degrees, width):
    image = np.zeros((80, 80))
    dx, dy = round(49 * np.cos(np.radians(degrees))), round(49 * np.sin(np.radians(degrees)))
    for shift in range(width):
        y, x = (15 + shift, 15) if degrees < 90 else (15, 15 + shift)
        image[draw.line(y, x, y + dy, x + dx)] = 1
    (contour,) = find_contours(image).contours
    assert not contour.closed
    assert contour.area is None
    assert contour.length == pytest.approx(50, abs=5)


@pytest.mark.parametrize(("hollow", "side"), [(False, 10), (True, 9)])
def test_a_drawn_10_px_square_closes(hollow, side):
    image = np.pad(np.pad(np.full((8, 8), not hollow), 1, constant_values=True), 10)
    (contour,) = find_contours(image).contours
    assert contour.closed
    assert contour.area == pytest.approx(side**2, rel=0.15)


@pytest.mark.parametrize("step", [1, 2.5, 5])
def test_a_tabled_line_and_square(step):
    (line,) = find_contours(table(along([(0, 0), (50, 0)], step))).contours
    assert (line.closed, line.length) == (False, pytest.approx(50 - step))
    (square,) = find_contours(table(along(10 * SQUARE, step))).contours
    assert (square.closed, square.area) == (True, pytest.approx(100 - step**2 / 2))


def test_a_noisy_disc_has_its_length_and_area(rng):
    (contour,) = find_contours(disc() + rng.normal(0, 0.15, (80, 100))).contours
    assert contour.length == pytest.approx(2 * np.pi * 25, rel=0.02)
    assert contour.area == pytest.approx(np.pi * 25**2, rel=0.02)


def test_a_gap_is_bridged_along_the_circle_and_marked():
    image = np.zeros((80, 80))
    image[draw.circle_perimeter(40, 40, 28)] = 1
    image[31:50, 60:] = 0
    (contour,) = find_contours(image).contours
    (bridge,) = [points for bridged, points in contour.stretches() if bridged]
    assert contour.closed
    assert 15 < contour.bridged_length < 25
    assert bridge[:, 0].min() > 60
    assert abs(np.linalg.norm(bridge - 40, axis=1) - 28).max() < 1.2


def test_crossing_circles_stay_apart(rng):
    found = find_contours(table(along(circle(60, (100, 128)), 7), along(circle(60, (160, 128)), 7), clutter(200, rng)))
    assert [contour.area for contour in found.contours] == pytest.approx([np.pi * 60**2] * 2, rel=0.02)


@pytest.mark.parametrize("measure", ["wt", "hh", "wt-sym"])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e4])
def test_a_shape_in_clutter_in_any_unit(rng, measure, unit):
    edgelets = table(np.r_[along(60 + 130 * SQUARE, count=60, rng=rng), clutter(300, rng)] * [unit, unit, 1])
    labels = group_edgelets(edgelet_affinity(edgelets, measure=measure)).labels
    assert (labels[:60] == 1).sum() >= 57
    assert (labels[60:] > 0).sum() <= 6


def test_an_open_curve_in_clutter_comes_out_whole_and_in_order(rng):
    found = find_contours(table(along(circle(90, turns=0.5), 6), clutter(300, rng)))
    (contour,) = found.contours
    turn = np.diff(np.arctan2(*(contour.points - 128).T[::-1]))
    assert (found.labels[:47] == 1).all()
    assert not contour.closed
    assert (turn > 0).all() or (turn < 0).all()


def test_a_roughly_measured_circle_is_traced_once_round(rng):
    scenes = [table(along(circle(80), count=70, rng=rng, noise=(1.2, 0.12)), clutter(200, rng)) for _ in range(8)]
    turns = [sum(c.length for c in find_contours(scene).contours) / (2 * np.pi * 80) for scene in scenes]
    assert np.mean(turns) == pytest.approx(1, abs=0.12)


def test_clutter_alone_gives_nothing(rng):
    assert [len(find_contours(table(clutter(count, rng)))) for count in (5, 20, 350, 2000)] == [0] * 4
    assert len(find_contours(rng.random((200, 200)))) == 0


def test_an_oriented_texture_is_clutter_but_two_lines_are_not(rng):
    def lines(heights, count):
        return [along([(0, y), (256, y)], count=count, rng=rng, noise=(0.4, 0.05)) for y in heights]

    labels = find_contours(table(along(circle(80), count=70, rng=rng), *lines(range(8, 256, 16), 18))).labels
    assert (labels[:70] > 0).mean() > 0.85
    assert (labels[70:] > 0).mean() < 0.1
    assert (find_contours(table(*lines([100, 140], 50))).labels > 0).mean() > 0.9


def test_a_list_of_edge_pixels_is_traced_once():
    y, x = np.nonzero(edge_pixels(disc()))
    dy, dx = (ndimage.gaussian_filter(disc(), 2, order)[y, x] for order in ((1, 0), (0, 1)))
    found = find_contours(Edgelets.from_arrays(np.c_[x, y], np.arctan2(dy, dx) + np.pi / 2))
    assert found.labels.all()
    assert [(c.closed, c.length) for c in found.contours] == [(True, pytest.approx(2 * np.pi * 25, rel=0.05))]


@pytest.mark.parametrize("copies", ["all twice", "all 30 times", "some", "rounded", "turned round"])
def test_repeated_rows_change_nothing(rng, copies):
    rows = np.r_[along(circle(80), count=50, rng=rng), clutter(200, rng)]
    repeated = rng.permutation(250)[:100] if copies == "some" else np.arange(250).repeat(29 if "30" in copies else 1)
    again = rows[repeated].round(2) if copies == "rounded" else rows[repeated]
    again[:, 2] += np.pi * (copies == "turned round")
    both = np.r_[rows, again]
    once = find_contours(table(rows)).labels
    assert once.max() == 1
    found = find_contours(Edgelets.from_arrays(both[:, :2], both[:, 2]))
    np.testing.assert_array_equal(found.labels, np.r_[once, once[repeated]])


def test_row_order_and_rotation_do_not_matter(rng):
    rows = np.r_[along(circle(80), count=50, rng=rng), clutter(300, rng)]
    order, z = rng.permutation(350), (rows[:, 0] + 1j * rows[:, 1]) * np.exp(0.7j)
    turned = np.c_[z.real, z.imag, rows[:, 2] + 0.7][order]
    np.testing.assert_array_equal(find_contours(table(turned)).labels, find_contours(table(rows)).labels[order])


def test_a_strength_of_zero_leaves_an_edgelet_out():
    rows = np.r_[along(circle(40), 8), along(circle(90), 8)]
    strength = np.hypot(*(rows[:, :2] - 128).T) > 60
    np.testing.assert_array_equal(
        find_contours(Edgelets.from_arrays(rows[:, :2], rows[:, 2], strength)).labels, strength
    )


def test_a_photographs_groups_are_equilibria_and_not_components():
    affinity = edgelet_affinity(extract_edgelets(data.astronaut()[:300], detail="fine"))
    found = ess_groups(affinity.matrix, alpha=affinity.alpha, mass=affinity.mass)
    assert_valid_peeling(affinity.matrix.toarray() - np.diag(affinity.alpha / affinity.mass), found)
    component = connected_components(affinity.matrix, connection="strong")[1]
    assert len(set(component[found.labels > 0])) < len(found)

    grouping = group_edgelets(affinity)
    np.testing.assert_array_equal(grouping.labels[affinity.element], found.labels[affinity.node])
    np.testing.assert_allclose(np.bincount(grouping.labels, grouping.weights)[1:], 1)
    limited = group_edgelets(affinity, n_groups=3)
    np.testing.assert_array_equal(limited.labels, np.where(grouping.labels <= 3, grouping.labels, 0))


def test_every_coin_is_closed():
    assert sum(c.closed and 900 < c.area < 3300 for c in find_contours(data.coins()).contours) == 24


def test_a_loop_that_touches_a_line_is_closed():
    image = disc() + (np.arange(100) > 72.5) * 0.6
    assert [round(c.area / (np.pi * 25**2), 1) for c in find_contours(image).contours if c.closed] == [1]


def test_a_large_grainy_photograph_holds_the_outline_of_its_small_copy(rng):
    small = data.coffee()[50:350, 100:400]
    large = np.asarray(Image.fromarray(small).resize((1500, 1500), Image.Resampling.BICUBIC))
    grainy = large + 10 * rng.standard_normal((1500, 1500, 1), np.float32)
    ours, theirs = (find_contours(image) for image in (grainy, small))
    detailed, plain = (ours.edgelets.xy[ours.labels > 0] + 0.5) / 5 - 0.5, theirs.edgelets.xy[theirs.labels > 0]
    assert (KDTree(detailed).query(plain)[0] < 2.5).mean() > 0.9
    assert (KDTree(plain).query(detailed)[0] < 2.5).mean() > 0.6


def test_a_small_disc_and_a_large_blurred_one_are_found_in_one_image(rng):
    y, x = np.mgrid[:700, :900]
    image = ndimage.gaussian_filter(1.0 * (np.hypot(x - 550, y - 350) < 250), 9) + (np.hypot(x - 90, y - 90) < 6)
    found = find_contours(rng.normal(image, 0.03))
    radii = sorted((contour.area / np.pi) ** 0.5 for contour in found.contours if contour.closed)
    assert len(found) == 2 and radii == pytest.approx([6, 250], rel=0.03)


def test_rounding_steps_and_jpeg_blocks_have_no_contours(rng):
    vignette = np.uint8(200 - 8 * (np.hypot(*np.mgrid[-200:200, -250:250]) / 250) ** 2)
    file = io.BytesIO()
    Image.fromarray(rng.normal(130, 1, (300, 300)).round().astype(np.uint8)).save(file, "JPEG", quality=75)
    assert [len(find_contours(image)) for image in (vignette, np.array(Image.open(file)))] == [0, 0]
    vignette[150:250, 200:300] += 8
    assert [contour.area for contour in find_contours(vignette).contours] == [pytest.approx(100**2, rel=0.02)]


def test_the_outline_in_front_mostly_closes_across_its_junctions_and_faces_inward():
    inward = []
    for seed in range(40):
        image, layers = synthesize("layers", rng=seed)
        found, area = find_contours(image), (layers == 1).sum()
        for outline in (contour for contour in found.contours if contour.area == pytest.approx(area, rel=0.03)):
            own = found.edgelets.subset(found.labels == outline.label)
            facing = own.angle + np.where(own.front > 0.5, np.pi / 2, -np.pi / 2)
            x, y = np.rint(own.xy + 3 * np.c_[np.cos(facing), np.sin(facing)]).astype(int).T
            inward.append((layers[y, x] == 1).mean())
    assert len(inward) >= 20 and np.mean(inward) > 0.85


def test_fine_detail_finds_more_edges():
    lengths = [(find_contours(extract_edgelets(data.camera(), detail=one)).labels > 0).sum() for one in DETAILS]
    assert lengths[1] > 1.3 * lengths[0]


def test_the_two_directions_of_a_pairwise_contour_are_one_group():
    found = group_edgelets(edgelet_affinity(table(along(circle(40), 10)), pairwise=True), n_groups=5)
    assert len(found) == 1
    assert found.weights.sum() == pytest.approx(1)


rows = st.tuples(st.integers(0, 6), st.integers(0, 2), st.sampled_from([0, 0.1, np.pi / 2]))


@given(st.lists(rows, max_size=25), st.sampled_from(["wt", "hh", "wt-sym"]), st.booleans())
def test_degenerate_tables_give_consistent_results(rows, measure, pairwise):
    found = group_edgelets(edgelet_affinity(table(np.reshape(rows, (-1, 3))), measure=measure, pairwise=pairwise))
    assert found.labels.shape == (len(rows),)
    assert set(found.labels) - {0} == {contour.label for contour in found.contours}
    assert all(np.isfinite(c.points).all() and len(c.bridged) == len(c.points) - 1 for c in found.contours)
