import numpy as np
import pytest
from scenes import disc
from scipy import ndimage
from scipy.spatial import KDTree

from grouper import GrouperError, extract_edgelets
from grouper.imaging.planes import blur

CENTRE = np.array([47.3, 40.6])


def test_edgelets_of_a_disc_are_sub_pixel_tangent_and_evenly_spaced():
    edgelets = extract_edgelets(disc())
    outward = edgelets.xy - CENTRE
    radius = np.linalg.norm(outward, axis=1)
    normal = np.c_[-np.sin(edgelets.angle), np.cos(edgelets.angle)]
    assert abs(radius - 25).max() < 0.15
    assert (edgelets.polarity * (normal * outward).sum(axis=1) / radius < -0.98).all()
    assert len(edgelets) == pytest.approx(2 * np.pi * 25 / edgelets.spacing, abs=1.5)
    assert np.quantile(abs(KDTree(edgelets.xy).query(edgelets.xy, 2)[0][:, 1] - edgelets.spacing), 0.9) < 0.05
    assert edgelets.strength.min() > 0.9


@pytest.mark.parametrize(
    "convert",
    [
        lambda image: (255 * image).astype(np.uint8),
        lambda image: (4095 * image - 2000).astype(">i2"),
        lambda image: 1e9 + image,
        lambda image: 1e-30 * image,
        lambda image: image > 0.5,
        lambda image: np.dstack([0.55 * image, 0.3 * (1 - image), 0 * image]),
    ],
    ids=["8-bit", "signed", "offset", "tiny", "boolean", "equally bright colours"],
)
def test_depth_range_and_colour_do_not_matter(convert):
    xy = extract_edgelets(convert(disc())).xy
    assert len(xy) > 60
    assert abs(np.linalg.norm(xy - CENTRE, axis=1) - 25).max() < 0.5


def test_a_stated_scale_keeps_the_images_coordinates():
    edgelets = extract_edgelets(disc(), scale=2)
    assert (edgelets.spacings == 5).all()
    assert abs(np.linalg.norm(edgelets.xy - CENTRE, axis=1) - 25).max() < 0.4


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (2, 2), (30, 1, 3), (40, 50), (700, 900, 3)])
@pytest.mark.parametrize("value", [0, 0.1, 255])
def test_a_blank_image_has_no_edgelets(shape, value):
    assert len(extract_edgelets(np.full(shape, value))) == 0
    assert len(extract_edgelets(np.full(shape, value).astype(np.uint8))) == 0


@pytest.mark.parametrize(("image", "cause"), [(np.zeros(5), "shape"), (np.zeros((4, 4), complex), "real numbers")])
def test_bad_arrays_are_refused(image, cause):
    with pytest.raises(GrouperError, match=cause):
        extract_edgelets(image)


@pytest.mark.parametrize("shape", [(2, 17, 23), (1, 2, 1)])
def test_blur_matches_scipy(rng, shape):
    planes = rng.random(shape, np.float32)
    expected = ndimage.gaussian_filter(planes, (0, 1.2, 1.2), mode="nearest", radius=3)
    np.testing.assert_allclose(blur(planes, 1.2), expected, atol=1e-6)
