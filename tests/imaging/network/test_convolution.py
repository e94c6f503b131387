"""Each form of convolution against the definition."""

import numpy as np
import pytest
from scipy.signal import correlate

from grouper.imaging.network import convolution


@pytest.mark.parametrize(("size", "stride"), [(1, 1), (1, 2), (3, 1), (3, 2), (7, 2)])
@pytest.mark.parametrize("shape", [(1, 1), (2, 7), (11, 11), (46, 53)])
def test_a_convolution_is_the_sum_over_each_patch(size, stride, shape, monkeypatch):
    monkeypatch.setattr(convolution, "_STRIP_VALUES", 1)
    rng = np.random.default_rng(0)
    features = rng.standard_normal((*shape, 5), np.float32)
    weight, bias = rng.standard_normal((6, size, size, 5), np.float32), rng.standard_normal(6, np.float32)

    padded = np.pad(features, ((size // 2,), (size // 2,), (0,)))
    expected = np.dstack([correlate(padded, kernel, "valid", "direct") for kernel in weight]) + bias
    found = convolution.prepared(weight, bias, stride)(features)
    np.testing.assert_allclose(found, expected[::stride, ::stride], atol=2e-4)
