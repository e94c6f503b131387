"""Muon (Jordan et al., 2024): momentum whose update to each matrix is made nearly orthogonal.

PyTorch's own always works in bfloat16, which is some thirty times slower on a processor that lacks it.
"""

from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
# Each Newton-Schulz step takes a singular value s to a s + b s^3 + c s^5, which draws it toward 1.
STEPS, A, B, C = 4, 3.4445, -4.775, 2.0315


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix with the same singular vectors, and its larger singular values near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(STEPS):
        gram = matrix @ matrix.T
        matrix = A * matrix + (B * gram + C * gram @ gram) @ matrix
    return matrix


class Muon(torch.optim.Optimizer):
    """Each of the `groups` has its matrices as "params", a rate "lr" and a "weight_decay"."""

    def __init__(self, groups: list[dict[str, Any]], precision: torch.dtype) -> None:
        super().__init__(groups, {})
        self.precision = precision

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is not None:
                    weight.mul_(1 - group["lr"] * group["weight_decay"])
                    weight.sub_(self._update(weight), alpha=group["lr"])

    def _update(self, weight: Tensor) -> Tensor:
        """A step whose entries are about 0.2 in size, as Adam's are."""
        average = self.state[weight].setdefault("average", torch.zeros_like(weight))
        average.lerp_(weight.grad, 1 - MOMENTUM)
        ahead = weight.grad.lerp(average, MOMENTUM)
        return 0.2 * max(weight.shape) ** 0.5 * orthogonalised(ahead.to(self.precision))
