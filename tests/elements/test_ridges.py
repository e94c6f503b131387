import imageio.v3 as iio
import numpy as np
import pytest
from ridge_scenes import photograph
from scenes import disc, edge_pixels
from scipy import ndimage
from skimage import data

from grouper import GrouperError, extract_edge_map, extract_ridges, find_contours, ridge_graph, score, synthesize
from grouper.elements import reading


def traced(image):
    return find_contours(extract_ridges(image)).contours


def stroke(degrees, width, shape=(120, 160), aside=0.3):
    """A bright straight line of an exact width, right across the image."""
    y, x = np.indices(shape) - np.reshape(shape, (2, 1, 1)) / 2
    off = y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees)) - aside
    return np.clip(width / 2 + 0.5 - abs(off), 0, 1)


@pytest.mark.parametrize("degrees", [0, 30])
@pytest.mark.parametrize("width", [2, 4, 7, 10])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_line_is_one_contour_with_its_width_and_shade(rng, degrees, width, sign):
    ridges = extract_ridges(sign * stroke(degrees, width) + rng.normal(0, 0.08, (120, 160)))
    (contour,) = find_contours(ridges).contours
    x, y = (contour.points - (80, 60)).T
    assert ridges.shade == ("bright" if sign > 0 else "dark")
    assert contour.width == pytest.approx(width, abs=0.45 if width > 2 else 0.6)
    assert np.median(abs(y * np.cos(np.radians(degrees)) - x * np.sin(np.radians(degrees)) - 0.3)) < 0.5
    assert contour.length > 150


@pytest.mark.parametrize("width", [14, 18])
def test_a_wide_line_is_read_in_less_detail(rng, width):
    image = stroke(30, width, (300, 400)) + rng.normal(0, 0.1, (300, 400))
    assert [c.width for c in find_contours(extract_ridges(image)).contours] == pytest.approx([width], abs=1)


def test_a_stated_polarity_picks_its_own_lines():
    image = stroke(0, 3, aside=-30) - 0.6 * stroke(0, 3, aside=30)
    rows = {shade: find_contours(extract_ridges(image, polarity=shade)).contours for shade in ("dark", "bright")}
    assert {shade: [round(c.points[:, 1].mean()) for c in found] for shade, found in rows.items()} == {
        "dark": [90],
        "bright": [30],
    }
    with pytest.raises(GrouperError, match="dark or bright"):
        extract_ridges(image, polarity="grey")


def is_whole(contour):
    """Whether a fibre runs from frame to frame on one circle."""
    x, y = contour.points.T
    a, b, c = np.linalg.lstsq(np.c_[2 * x, 2 * y, np.ones(len(x))], x * x + y * y)[0]
    on_circle = abs(np.hypot(x - a, y - b) - np.sqrt(c + a * a + b * b)).max() < 4
    return on_circle and (abs(contour.points[[0, -1]] - 127.5).max(axis=1) > 120).all()


def test_fibres_stay_whole_through_gaps_and_crossings():
    whole = 0
    for seed in range(5):
        image, truth = synthesize("fibres", rng=seed)
        found = find_contours(extract_ridges(image))
        assert score(found, truth).figures["f"] > 0.95
        whole += sum(map(is_whole, found.contours))
    assert whole >= 13


@pytest.mark.parametrize(("degrees", "width"), [(20, 2), (30, 5), (45, 3), (60, 8), (90, 3)])
def test_lines_go_straight_through_a_crossing(rng, degrees, width):
    image = np.maximum(stroke(17, width), stroke(17 + degrees, width)) + rng.normal(0, 0.05, (120, 160))
    middles = [contour.points[[0, -1]].mean(axis=0) for contour in find_contours(extract_ridges(image)).contours]
    np.testing.assert_allclose(middles, [(80, 60)] * 2, atol=3)


@pytest.mark.parametrize("apart", [7, 10, 16])
@pytest.mark.parametrize("margin", [0, 30])
def test_parallel_lines_stay_apart(apart, margin):
    image = sum(stroke(0, 2, aside=apart * line) for line in (-1, 0, 1, 2)) * (abs(np.arange(160) - 79.5) < 80 - margin)
    lengths = [contour.length for contour in find_contours(extract_ridges(image, polarity="bright")).contours]
    assert lengths == pytest.approx([160 - 2 * margin] * 4, abs=5)


def test_rings_that_touch_stay_rings():
    y, x = np.indices((90, 150))
    image = np.maximum(*(np.clip(2 - abs(np.hypot(x - centre, y - 45) - 30), 0, 1) for centre in (44, 105)))
    areas = [contour.area for contour in find_contours(extract_ridges(image)).contours]
    assert areas == pytest.approx([np.pi * 30**2] * 2, rel=0.04)


def test_branches_are_contours_that_meet_their_trunk():
    teeth = sum(stroke(70, 3, aside=aside) for aside in (-30, 0, 30)) * (abs(np.arange(120) - 80) < 20)[:, None]
    trunk, *branches = sorted(
        find_contours(extract_ridges(np.maximum(stroke(0, 3), teeth))).contours, key=lambda c: -c.length
    )
    assert trunk.length == pytest.approx(160, abs=6)
    assert [branch.length for branch in branches] == pytest.approx([42] * 3, abs=5)
    assert all(min(trunk.distance(*branch.points[end]) for end in (0, -1)) < 0.01 for branch in branches)


@pytest.mark.parametrize(("width", "zoom"), [(2, 1), (3, 8)], ids=["a hair", "a small picture enlarged"])
def test_the_scale_follows_the_curves(rng, width, zoom):
    small = stroke(20, width, (720 // zoom, 960 // zoom))
    (contour,) = find_contours(
        extract_ridges(ndimage.zoom(small + rng.normal(0, 0.1, small.shape), zoom, order=1))
    ).contours
    assert contour.width == pytest.approx(width * zoom, rel=0.2)
    assert contour.length == pytest.approx(960 / np.cos(np.radians(20)), rel=0.03)


def test_a_broad_line_is_found_between_thin_ones(rng):
    lines = [(x + 0j, x + 12 + 299j, width) for x, width in ((40, 3), (150, 36), (260, 3))]
    found = sorted(traced(photograph(lines, (300, 300), rng)), key=lambda contour: contour.points[0, 0])
    assert [contour.width for contour in found] == pytest.approx([3, 36, 3], abs=1)
    assert [contour.length for contour in found] == pytest.approx([300] * 3, rel=0.03)


def test_thin_lines_have_their_true_lengths(rng):
    lines = [(rng.uniform(20, 60) + 25j * row, rng.uniform(140, 180) + 25j * row + 5j, 2) for row in range(1, 8)]
    lengths = [contour.length for contour in traced(photograph(lines, (200, 200), rng))]
    assert len(lengths) == 7
    assert np.mean(lengths) == pytest.approx(np.mean([abs(end - start) for start, end, _ in lines]), abs=1.5)


@pytest.mark.parametrize("other", [(100 + 58j, 190 + 58j, 3), (55 + 66j, 55 + 140j, 3)], ids=["beside", "short of it"])
def test_ends_that_are_merely_near_stay_apart(rng, other):
    first, second = traced(photograph([(10 + 50j, 100 + 50j, 3), other], (150, 200), rng))
    assert min(first.distance(*point) for point in second.points) > 4


def test_a_ladder_keeps_its_rungs(rng):
    rails = [(x + 0j, x + 199j, 7) for x in (60, 96)]
    rungs = [(60 + y * 1j, 96 + y * 1j, 7) for y in (50, 100, 150)]
    graph = ridge_graph(find_contours(extract_ridges(photograph(rails + rungs, (200, 160), rng))))
    assert (len(graph.branches), len(graph.junctions), len(graph.tips)) == (11, 6, 4)


def test_a_thin_branch_meets_a_broad_trunk(rng):
    image = photograph([(130 + 0j, 140 + 399j, 60), (135 + 200j, 350 + 150j, 3)], (400, 400), rng)
    graph = ridge_graph(find_contours(extract_ridges(image)))
    assert (len(graph.branches), len(graph.junctions)) == (3, 1)


def test_a_ring_with_a_piece_missing_stays_open(rng):
    at = np.arange(200) + 1j * np.arange(200)[:, None] - (100 + 100j)
    arc = np.clip(2 - abs(abs(at) - 80), 0, 1) * (abs(np.angle(at)) > 0.35)
    (contour,) = traced(rng.normal(arc, 0.04))
    assert not contour.closed
    assert contour.length == pytest.approx(80 * (2 * np.pi - 0.7), rel=0.02)


def test_the_rim_of_missing_data_is_no_ridge(rng):
    image = photograph([(60 + 30j, 140 + 100j, 3)], (130, 160), rng)
    image[:, :25] = image[-9:] = np.nan
    assert [contour.length for contour in traced(image)] == pytest.approx([abs(80 + 70j)], abs=4)


def test_bands_leave_no_seam(rng, monkeypatch):
    image = photograph([(20 + 10j, 70 + 590j, 4)], (600, 90), rng)
    monkeypatch.setattr(reading, "BAND_PIXELS", 1)
    (contour,) = traced(image)
    assert contour.length == pytest.approx(abs(50 + 580j), abs=4)
    assert not contour.bridged.any()


def test_grain_steps_and_blanks_have_no_ridges(rng):
    vignette = np.rint(200 - 8 * (np.hypot(*np.mgrid[-80:80, -100:100]) / 100) ** 2).astype(np.uint8)
    blocks = iio.imread(iio.imwrite("<bytes>", rng.normal(128, 1, (160, 160)).astype(np.uint8), extension=".jpg"))
    assert not any(map(traced, (vignette, blocks, rng.poisson(0.04, (200, 200)))))
    step = (np.arange(150) > 70) + rng.normal(0, 0.05, (150, 150))
    for image in (rng.random((200, 200)), step, np.zeros((30, 40)), np.ones((1, 1)), rng.random((2, 50, 3))):
        assert len(find_contours(extract_ridges(image))) == 0


RING = np.exp(-((np.hypot(*(np.indices((80, 100)) - [[[40.6]], [[47.3]]])) - 25) ** 2) / 5)
MAPS = {
    "float": (0.8 * RING, 0.8),
    "8-bit": ((204 * RING).astype(np.uint8), 0.8),
    "16-bit": ((0.6 * 65535 * RING).astype(np.uint16), 0.6),
    "dark on white": (np.dstack([255 - (204 * RING).astype(np.uint8)] * 3), 0.8),
    "saturated": (np.minimum(9 * RING, 1), 1),
    "thin": (edge_pixels(disc(25.5)), 1),
    "thin, of 0 and 1": (edge_pixels(disc(25.5)).astype(np.uint8), 1),
}


@pytest.mark.parametrize(("chances", "peak"), MAPS.values(), ids=MAPS)
def test_an_edge_map_gives_its_crest_and_its_own_strength(chances, peak):
    (contour,) = find_contours(extract_edge_map(chances)).contours
    assert contour.area == pytest.approx(np.pi * 25**2, rel=0.03)
    assert contour.salience == pytest.approx(peak, abs=0.1)
    assert contour.width is None


@pytest.mark.parametrize(("chances", "cause"), [(9 * RING - 4, "from 0 to 1"), (data.coffee(), "must be grey")])
def test_what_is_no_edge_map_is_refused(chances, cause):
    with pytest.raises(GrouperError, match=cause):
        extract_edge_map(chances)
