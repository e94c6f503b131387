"""The network, described once. NumPy runs it and PyTorch fits it, each by supplying a few operations.

A shared encoder (ResNet-18 through its third stage) feeds one thin decoder for each family of maps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

STRIDE = 16
"""The sides of an input are multiples of this."""

FAMILIES = frozendict(
    contours=("boundary", "edge", "front_x", "front_y"),
    ridges=("dark_ridge", "bright_ridge", "ridge_width"),
    cells=("inside", "depth", "wall"),
    object=("figure",),
)
"""The maps that each decoder gives."""

FAMILY_OF = frozendict({name: family for family, names in FAMILIES.items() for name in names})

_STAGES = ("layer1", "layer2", "layer3")


@dataclass(frozen=True)
class Layer:
    """A convolution with a bias, padded with zeros. Its weights are (outputs, size, size, inputs)."""

    inputs: int
    outputs: int
    size: int = 3
    stride: int = 1


class Operations[Array](Protocol):
    """What a library supplies to run the network. `rectified` and the sums may overwrite their first argument."""

    def convolved(self, layer: str, features: Array) -> Array:
        """The output of a layer."""

    def rectified(self, features: Array) -> Array:
        """Negative values set to zero."""

    def pooled(self, features: Array) -> Array:
        """The maximum over 3 x 3 pixels, at every second pixel."""

    def summed(self, features: Array, others: Array) -> Array:
        """The sum of two arrays of one size."""

    def merged(self, features: Array, coarse: Array) -> Array:
        """The sum of an array and one of half its size, whose pixels are repeated."""

    def heads(self, names: Sequence[str], features: Array) -> list[Array]:
        """A map of twice the size from each named layer, whose four outputs are the four pixels of a square."""


def _encoder_layers() -> dict[str, Layer]:
    layers = {"encoder.stem": Layer(3, 64, size=7, stride=2)}
    for stage, inputs, width in zip(_STAGES, (64, 64, 128), (64, 128, 256), strict=True):
        stride = width // inputs
        layers[f"encoder.{stage}.0.conv1"] = Layer(inputs, width, stride=stride)
        for name in ("0.conv2", "1.conv1", "1.conv2"):
            layers[f"encoder.{stage}.{name}"] = Layer(width, width)
        if stride > 1:
            layers[f"encoder.{stage}.0.shortcut"] = Layer(inputs, width, size=1, stride=stride)
    return layers


def _decoder_layers(family: str) -> dict[str, Layer]:
    """A number in a name is the layer's pixel, in pixels of the image."""
    layers = {
        "side16": Layer(256, 64, size=1),
        "mix16": Layer(64, 64),
        "side8": Layer(128, 64, size=1),
        "mix8": Layer(64, 64),
        "side4": Layer(64, 64, size=1),
        "mix4": Layer(64, 32),
        "side2": Layer(64, 32, size=1),
        "mix2": Layer(32, 32),
    }
    if family == "object":
        layers["down32"] = Layer(256, 128, stride=2)
        layers["mix32"] = Layer(128, 128)
        layers["up32"] = Layer(128, 64)
    for name in FAMILIES[family]:
        layers[name] = Layer(32, 4)
    return {f"{family}.{name}": layer for name, layer in layers.items()}


LAYERS = frozendict(
    _encoder_layers() | {name: layer for family in FAMILIES for name, layer in _decoder_layers(family).items()}
)


def layers_of(families: Sequence[str]) -> list[str]:
    """The names of the layers that some families of maps need."""
    return [name for name in LAYERS if name.partition(".")[0] in ("encoder", *families)]


def _residual_block[Array](run: Operations[Array], block: str, features: Array) -> Array:
    change = run.rectified(run.convolved(f"{block}.conv1", features))
    change = run.convolved(f"{block}.conv2", change)
    if f"{block}.shortcut" in LAYERS:
        features = run.convolved(f"{block}.shortcut", features)
    return run.rectified(run.summed(change, features))


def centred(planes: np.ndarray) -> np.ndarray:
    """Values of 0 to 1 in the range that the encoder takes."""
    return (planes - 0.45) / 0.225


def encoded[Array](run: Operations[Array], image: Array) -> list[Array]:
    """The features of a centred colour image at a half, a quarter, an eighth and a sixteenth of its size."""
    levels = [run.rectified(run.convolved("encoder.stem", image))]
    features = run.pooled(levels[0])
    for stage in _STAGES:
        for block in (0, 1):
            features = _residual_block(run, f"encoder.{stage}.{block}", features)
        levels.append(features)
    return levels


def _whole_view[Array](run: Operations[Array], features: Array) -> Array:
    """Three coarser layers, through which each pixel sees all of a small image."""
    for name in ("down32", "mix32", "up32"):
        features = run.rectified(run.convolved(f"object.{name}", features))
    return features


def decoded[Array](run: Operations[Array], levels: Sequence[Array], family: str, names: Sequence[str]) -> list[Array]:
    """The raw scores of some maps of one family, at the size of the image."""
    coarse = _whole_view(run, levels[-1]) if family == "object" else None
    for pixel, level in zip((16, 8, 4, 2), reversed(levels), strict=True):
        features = run.convolved(f"{family}.side{pixel}", level)
        if coarse is not None:
            features = run.merged(features, coarse)
        features = run.convolved(f"{family}.mix{pixel}", run.rectified(features))
        coarse = features = run.rectified(features)
    return run.heads([f"{family}.{name}" for name in names], features)
