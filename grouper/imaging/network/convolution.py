"""Convolutions of (H, W, C) arrays as matrix products, a strip of rows at a time so that the work stays in cache."""

from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_STRIP_VALUES = 150_000

# Winograd's F(4, 3), from Lavin and Gray (2016): 4 outputs of a filter g of 3 taps over 6 inputs d are
# OUTPUT @ ((FILTER @ g) * (INPUT @ d)). In two dimensions that takes 36 products where the plain way takes 144.
_INPUT = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ],
    np.float32,
)
_FILTER = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float32) / 24
_OUTPUT = np.array([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]], np.float32)


class Convolution(Protocol):
    """A layer that is ready to run."""

    def __call__(self, features: np.ndarray) -> np.ndarray: ...


def _padded_rows(features: np.ndarray, top: int, height: int, margin: int, width: int) -> np.ndarray:
    """A window of `height` by `width` whose corner is at row `top` and column `-margin`, zero outside the array."""
    window = np.zeros((height, width, features.shape[2]), np.float32)
    rows = features[max(top, 0) : top + height]
    window[max(-top, 0) :][: len(rows), margin : margin + rows.shape[1]] = rows
    return window


class Pointwise:
    """A filter of one pixel."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray, stride: int) -> None:
        self.matrix = np.ascontiguousarray(weight[:, 0, 0].T, np.float32)
        self.bias, self.stride = bias, stride

    def __call__(self, features: np.ndarray) -> np.ndarray:
        output = features[:: self.stride, :: self.stride] @ self.matrix
        output += self.bias
        return output


class Patches:
    """Any filter: the patch under each output pixel is copied into a row of a matrix."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray, stride: int) -> None:
        self.matrix = np.ascontiguousarray(weight.reshape(len(weight), -1).T, np.float32)
        self.bias, self.stride, self.size = bias, stride, weight.shape[1]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        size, stride, margin = self.size, self.stride, self.size // 2
        height, width = (-(-side // stride) for side in features.shape[:2])
        output = np.empty((height, width, len(self.bias)), np.float32)
        rows = max(_STRIP_VALUES // len(self.matrix), 256) // width + 1
        for top in range(0, height, rows):
            strip = output[top : top + rows]
            needed = stride * (len(strip) - 1) + size
            window = _padded_rows(features, stride * top - margin, needed, margin, features.shape[1] + 2 * margin)
            patches = sliding_window_view(window, (size, size), axis=(0, 1))[::stride, ::stride]
            patches = patches.transpose(0, 1, 3, 4, 2).reshape(-1, len(self.matrix))
            np.matmul(patches, self.matrix, out=strip.reshape(len(patches), -1))
            strip += self.bias
        return output


def _transformed(window: np.ndarray) -> np.ndarray:
    """INPUT applied down and across each square of 6 x 6 pixels, as (6, 6, square's row, square's column, C)."""
    height, width, channels = window.shape
    down, across = height // 4, width // 4
    bands = sliding_window_view(window.reshape(height, -1), 6, axis=0)[::4].swapaxes(1, 2)
    half_done = (_INPUT @ bands).reshape(down, 6, width, channels)
    squares = sliding_window_view(half_done, 6, axis=2)[:, :, ::4].swapaxes(3, 4)
    spectra = np.empty((6, 6, down, across, channels), np.float32)
    np.matmul(_INPUT, squares, out=spectra.transpose(2, 0, 3, 1, 4))
    return spectra


def _transform_back(products: np.ndarray, strip: np.ndarray) -> None:
    """Apply OUTPUT down and across each square's 36 products, into a strip of (row, 4, column, 4, C)."""
    down, _, across, _, channels = strip.shape
    bands = products.reshape(6, 6, down, -1).transpose(1, 2, 0, 3)
    half_done = (_OUTPUT @ bands).reshape(6, down, 4, across, channels)
    np.matmul(_OUTPUT, half_done.transpose(1, 2, 3, 0, 4), out=strip)


class Winograd:
    """A 3 x 3 filter at every pixel, computed for squares of 4 x 4 pixels."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        outputs, _, _, inputs = weight.shape
        taps = weight.transpose(1, 2, 3, 0).reshape(9, -1).astype(np.float32)
        self.matrices = (np.kron(_FILTER, _FILTER) @ taps).reshape(36, inputs, outputs)
        self.bias = bias

    def __call__(self, features: np.ndarray) -> np.ndarray:
        height, width, inputs = features.shape
        down, across, outputs = -(-height // 4), -(-width // 4), len(self.bias)
        output = np.empty((down, 4, across, 4, outputs), np.float32)
        rows = max(_STRIP_VALUES // (36 * inputs), inputs // 2) // across + 1
        for top in range(0, down, rows):
            strip = output[top : top + rows]
            window = _padded_rows(features, 4 * top - 1, 4 * len(strip) + 2, 1, 4 * across + 2)
            spectra = _transformed(window)
            products = spectra.reshape(36, -1, inputs) @ self.matrices
            products[7] += self.bias  # This one product reaches all 16 outputs, each with a weight of 1.
            _transform_back(products, strip)
        return output.reshape(4 * down, 4 * across, outputs)[:height, :width]


def prepared(weight: np.ndarray, bias: np.ndarray, stride: int) -> Convolution:
    """The convolution by weights (outputs, size, size, inputs), in the form that suits its size and stride."""
    size = weight.shape[1]
    if size == 1:
        return Pointwise(weight, bias, stride)
    if size == 3 and stride == 1:
        return Winograd(weight, bias)
    return Patches(weight, bias, stride)
