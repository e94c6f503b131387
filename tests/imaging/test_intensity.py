import numpy as np
import pytest
from scipy import ndimage
from skimage import data

from grouper.imaging.intensity import no_data, normalised

Y, X = np.mgrid[:240, :240]
DISCS = np.hypot(X % 80 - 40, Y % 80 - 40) < 12
FAR = np.hypot(X % 80 - 40, Y % 80 - 40) > 20
RADIUS = np.hypot(X - 83, Y - 78)


def cells(seed=0, ground=300, contrast=200, noise=8):
    return np.random.default_rng(seed).normal(ground + contrast * ndimage.gaussian_filter(DISCS * 1.0, 0.7), noise)


def contrast_of(planes, inside=DISCS, outside=FAR):
    return np.abs(np.median(planes[:, inside], axis=1) - np.median(planes[:, outside], axis=1)).max()


OUTLIERS = {
    "speck": lambda image: np.where(RADIUS < 2, 65535, image),
    "bar": lambda image: np.where((Y > 232) & (X > 100), 65535, image).astype("u2"),
    "glare": lambda image: image + 60000 * np.exp(-(RADIUS**2) / 50),
    "hot pixels": lambda image: np.where((X * 37 + Y * 101) % 311 == 0, 200.0 * X + Y, image),
    "bar and fill": lambda image: np.where(Y > 225, 65535, np.where(X < 15, 0, image + 9000)),
    "large offset": lambda image: image + 1e12,
    "tiny values": lambda image: image * 1e-12,
}


@pytest.mark.parametrize("name", OUTLIERS)
def test_outliers_leave_the_contrast(name):
    assert 0.7 < contrast_of(normalised(OUTLIERS[name](cells()))) < 1.1


@pytest.mark.parametrize("fill", [0, -9999, -32768, -3.4e38, np.nan, np.inf])
def test_a_border_wider_than_the_picture_leaves_the_contrast(fill):
    framed = np.pad(cells(ground=5000), 130, constant_values=fill).astype("f4")
    assert 0.7 < contrast_of(normalised(framed)[:, 130:-130, 130:-130]) < 1.1


@pytest.mark.parametrize("noise", [0, 1e-3, 0.03])
def test_one_small_object_keeps_its_profile(noise):
    spot = ndimage.gaussian_filter((RADIUS < 6) * 1.0, 1.5)
    plane = normalised(np.random.default_rng(0).normal(spot, noise))[0]
    assert 0.8 < plane[78, 83] - np.median(plane) < 1.3


@pytest.mark.parametrize("dtype", ["bool", "u1", "i4", "f2", "f4"])
def test_a_mask_of_0_and_1_has_full_contrast(dtype):
    assert contrast_of(normalised(DISCS.astype(dtype))) == 1


def test_an_object_that_the_sample_misses_is_kept():
    image = np.zeros((2000, 2000), "u1")
    image[30:33, 30:33] = 9
    assert normalised(image)[0, 31, 31] == 1


@pytest.mark.parametrize("factor", [np.uint8(1), np.uint16(257), 1 / 255])
def test_the_steps_of_a_blank_picture_stay_small(factor):
    vignette = (200 - RADIUS**2 / 6000).astype("u1")
    assert np.ptp(normalised(vignette * factor)) < 0.25


def test_noise_is_not_stretched():
    rng = np.random.default_rng(0)
    assert normalised(rng.normal(100, 5, (200, 200))).std() < 0.11
    assert normalised(rng.poisson(0.04, (200, 200))).std() < 0.01
    assert not normalised(np.full((9, 9, 3), 0.3)).any()


@pytest.mark.parametrize("photograph", [data.astronaut, data.camera, data.coffee])
def test_a_photograph_keeps_its_range(photograph):
    image = photograph()
    natural = np.moveaxis(np.atleast_3d(image), 2, 0) / 255
    assert np.abs(normalised(image) - natural).max() < 0.1


@pytest.mark.parametrize("count", [2, 3, 4, 5, 8])
def test_every_channel_counts(count):
    quiet = np.dstack([cells(seed, 500 * 3**seed, 0, 5 * 2**seed) for seed in range(count)])
    for channel in range(count):
        image = quiet.copy()
        image[DISCS, channel] += 150 * 2**channel
        assert contrast_of(normalised(image)) > 0.5
        other = (channel + 1) % count
        image[DISCS, other] -= 150 * 2**other
        assert contrast_of(normalised(image)) > 0.3


@pytest.mark.parametrize("scale", [1, 2.5])
def test_a_gap_has_no_edge(scale):
    image = cells(contrast=0, noise=1) + X
    image[(X < 7) | (RADIUS < 30)] = np.nan
    plane = normalised(image, scale)[0]
    assert np.abs(np.gradient(plane)).max() < 0.03 * scale
    assert np.array_equal(no_data(image), np.isnan(image))
    assert no_data(cells()) is None
