"""Displays of bars, with 1 for each bar that pops out and 2 for the rest."""

from dataclasses import replace

import numpy as np

from grouper.model import Edgelets, Ints


def lattice(
    rng: np.random.Generator, patch: int, turn: float = 0, varied: int = 0, growth: float = 1
) -> tuple[Edgelets, Ints]:
    """A lattice of bars in which a square `patch` is turned and grown. The bars labelled `varied` vary widely."""
    place = np.argwhere(np.ones((13, 13)))
    within = place - rng.integers(2, 8, 2)
    labels = 2 - ((within >= 0) & (within < patch)).all(axis=1) if patch else np.ones(len(place), int)
    figure = (labels == 1) & (patch > 0)
    degrees = turn * figure + (labels == varied) * rng.uniform(-45, 45, len(place)) + rng.normal(0, 3, len(place))
    xy, length = 24 * (place + 1) + rng.normal(0, 2, place.shape), rng.normal(12, 0.3, len(place)) * growth**figure
    return Edgelets.from_arrays(xy, np.radians(degrees + rng.uniform(0, 180)) % np.pi, length=length), np.asarray(
        labels
    )


def scattered(rng: np.random.Generator) -> tuple[Edgelets, Ints]:
    """Three lone targets, as unlike one another as they are unlike the ground."""
    bars, _ = lattice(rng, 0)
    targets, turn = rng.choice(len(bars), 3, replace=False), np.zeros(len(bars))
    turn[targets] = np.radians([45, 90, 135])
    return replace(bars, angle=(bars.angle + turn) % np.pi), np.where(turn > 0, 1, 2)
