"""The network's operations in NumPy, on arrays of (H, W, C)."""

from collections.abc import Mapping, Sequence

import numpy as np

from grouper.imaging.network.architecture import LAYERS
from grouper.imaging.network.convolution import Convolution, prepared


class NumpyOperations:
    """Runs `architecture` with some weights. A layer is prepared when it is first used."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        # Once it has freed a large block, glibc keeps smaller ones for reuse, which saves a tenth of the time.
        np.empty(31_000_000, np.uint8)
        self._ready: dict[tuple[str, ...], Convolution] = {}

    def _joined(self, *layers: str) -> Convolution:
        """One convolution that gives the outputs of several layers of one shape."""
        if layers not in self._ready:
            weight = np.concatenate([self._arrays[f"{layer}.weight"] for layer in layers])
            bias = np.concatenate([self._arrays[f"{layer}.bias"] for layer in layers])
            self._ready[layers] = prepared(weight, bias, LAYERS[layers[0]].stride)
        return self._ready[layers]

    def convolved(self, layer: str, features: np.ndarray) -> np.ndarray:
        return self._joined(layer)(features)

    def rectified(self, features: np.ndarray) -> np.ndarray:
        zeros = np.zeros(features.shape[1:], np.float32)  # NumPy is twice as fast with a row as with a number.
        return np.maximum(features, zeros, out=features)

    def pooled(self, features: np.ndarray) -> np.ndarray:
        rows = np.maximum(features[0::2], features[1::2])
        np.maximum(rows[1:], features[1:-1:2], out=rows[1:])
        pixels = np.maximum(rows[:, 0::2], rows[:, 1::2])
        np.maximum(pixels[:, 1:], rows[:, 1:-1:2], out=pixels[:, 1:])
        return pixels

    def summed(self, features: np.ndarray, others: np.ndarray) -> np.ndarray:
        features += others
        return features

    def merged(self, features: np.ndarray, coarse: np.ndarray) -> np.ndarray:
        wide = coarse.repeat(2, axis=1)[:, : features.shape[1]]
        features[0::2] += wide
        features[1::2] += wide[: len(features) // 2]
        return features

    def heads(self, names: Sequence[str], features: np.ndarray) -> list[np.ndarray]:
        height, width, _ = features.shape
        squares = self._joined(*names)(features)
        maps = np.empty((len(names), 2 * height, 2 * width), np.float32)
        for corner in range(4):
            maps[:, corner // 2 :: 2, corner % 2 :: 2] = squares[..., corner::4].transpose(2, 0, 1)
        return list(maps)
