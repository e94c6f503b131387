"""Steps of gradient descent: the one loop that fits both the shipped weights and a user's own."""

from collections.abc import Sequence
from typing import Any

import torch

from grouper.imaging.network.architecture import FAMILY_OF
from grouper.training.losses import batch_loss
from grouper.training.module import Network
from grouper.training.muon import Muon
from grouper.training.targets import Example


def schedule(progress: float, *, warm_up: float, cool_down: float) -> float:
    """The share of the full learning rate: it rises, holds, and falls to zero as `progress` goes from 0 to 1."""
    return max(0.0, min(1.0, 0.05 + progress / warm_up, (1 - progress) / cool_down))


class Descent:
    """Muon for the hidden layers, at a rate in proportion to each layer's weights, and Adam for the rest."""

    def __init__(self, network: Network, *, encoder_rate: float, decoder_rate: float) -> None:
        self.network = network
        self._half_precision = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        matrices: list[dict[str, Any]] = []
        for name, layer in network.layers.items():
            if name.partition(".")[2] not in FAMILY_OF:
                rate = encoder_rate if name.startswith("encoder.") else decoder_rate
                size = float(layer.weight.detach().square().mean().sqrt())
                matrices.append({"params": [layer.weight], "lr": rate * size, "weight_decay": 0.004 / size})
        taken = {group["params"][0] for group in matrices}
        others = [parameter for parameter in network.parameters() if parameter not in taken]
        self.optimisers = [
            Muon(matrices, torch.bfloat16 if self._half_precision else torch.float32),
            torch.optim.Adam(others, lr=0.04 * decoder_rate, betas=(0.9, 0.99), fused=True),
        ]
        self._groups = [(optimiser, [group["lr"] for group in optimiser.param_groups]) for optimiser in self.optimisers]

    def step(self, batch: Sequence[Example], share: float) -> float:
        """Learn from a batch at a share of the full rate, and return its loss."""
        with torch.autocast("cpu", torch.bfloat16, enabled=self._half_precision):
            loss = batch_loss(self.network, batch)
        self.network.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        for optimiser, rates in self._groups:
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = share * rate
            optimiser.step()
        return float(loss.detach())
