"""The network in PyTorch, for fitting."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from grouper.imaging.network.architecture import FAMILY_OF, LAYERS, Layer


class Convolution(nn.Module):
    """One layer. Its weights are kept as a matrix with a row for each output, which is what the optimiser takes."""

    def __init__(self, layer: Layer, *, batch_norm: bool) -> None:
        super().__init__()
        self.layer = layer
        fan_in = layer.size**2 * layer.inputs
        self.weight = nn.Parameter(torch.randn(layer.outputs, fan_in) / fan_in**0.5)
        self.bias: Any = None if batch_norm else nn.Parameter(torch.zeros(layer.outputs))
        self.norm = nn.BatchNorm2d(layer.outputs, momentum=0.02) if batch_norm else None

    def kernel(self) -> Tensor:
        """The weights in PyTorch's order of axes."""
        layer = self.layer
        return self.weight.view(layer.outputs, layer.size, layer.size, layer.inputs).permute(0, 3, 1, 2)

    def forward(self, features: Tensor) -> Tensor:
        output = functional.conv2d(features, self.kernel(), self.bias, self.layer.stride, self.layer.size // 2)
        return output if self.norm is None else self.norm(output)

    @torch.no_grad()
    def folded(self) -> tuple[Tensor, Tensor]:
        """The weights and bias of a plain convolution that does the same."""
        weight = self.kernel().permute(0, 2, 3, 1)
        if self.norm is None:
            return weight.clone(), self.bias.clone()
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return weight * gain[:, None, None, None], self.norm.bias - gain * self.norm.running_mean


class Network(nn.Module):
    """Some of the network's layers, with the operations that `architecture` asks for, on (N, C, H, W) tensors."""

    def __init__(self, names: Iterable[str] = LAYERS, *, batch_norm: bool = False) -> None:
        super().__init__()
        self.layers: dict[str, Convolution] = {}
        for name in names:
            self.layers[name] = Convolution(LAYERS[name], batch_norm=batch_norm and name.startswith("encoder."))
            self.add_module(name.replace(".", "_"), self.layers[name])
            if name.partition(".")[2] in FAMILY_OF:
                nn.init.zeros_(self.layers[name].weight)

    @torch.no_grad()
    def load_arrays(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take the weights of a model file."""
        for name, layer in self.layers.items():
            layer.weight.copy_(torch.tensor(arrays[f"{name}.weight"]).flatten(1))
            layer.bias.copy_(torch.tensor(arrays[f"{name}.bias"]))

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights as a model file holds them."""
        arrays = {}
        for name, layer in self.layers.items():
            weight, bias = layer.folded()
            arrays[f"{name}.weight"] = weight.contiguous().half().numpy()
            arrays[f"{name}.bias"] = bias.numpy()
        return arrays

    def convolved(self, layer: str, features: Tensor) -> Tensor:
        return self.layers[layer](features)

    def rectified(self, features: Tensor) -> Tensor:
        return features.relu_()

    def pooled(self, features: Tensor) -> Tensor:
        return functional.max_pool2d(features, 3, stride=2, padding=1)

    def summed(self, features: Tensor, others: Tensor) -> Tensor:
        return features.add_(others)

    def merged(self, features: Tensor, coarse: Tensor) -> Tensor:
        height, width = features.shape[2:]
        repeated = functional.interpolate(coarse, scale_factor=2)
        if repeated.shape != features.shape:
            repeated = repeated[:, :, :height, :width]
        return features.add_(repeated)

    def heads(self, names: Sequence[str], features: Tensor) -> list[Tensor]:
        kernel = torch.cat([self.layers[name].kernel() for name in names])
        bias = torch.cat([self.layers[name].bias for name in names])
        squares = functional.conv2d(features, kernel, bias, padding=1)
        return list(functional.pixel_shuffle(squares.contiguous(), 2).float().unbind(1))
