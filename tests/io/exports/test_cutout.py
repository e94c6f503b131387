import imageio.v3 as iio
import numpy as np
import pytest


@pytest.mark.parametrize("preset", ["object", "contours"])
def test_a_cutout_keeps_the_objects_pixels_and_erases_the_rest(run, rng, preset):
    inside = np.hypot(*(np.indices((120, 160)) - 60)) < 35
    image = rng.normal(np.where(inside[..., None], (220, 60, 40), (30, 90, 140)), 3).astype(np.uint8)
    iio.imwrite("ball.png", image)
    cutout = iio.imread(run(f"run ball.png --preset {preset} export --format cutout").paths[-1])
    opaque = cutout[..., 3] == 255
    assert np.mean(opaque == inside) > 0.995
    assert np.array_equal(cutout[opaque, :3], image[opaque])
    assert not cutout[~opaque].any()
