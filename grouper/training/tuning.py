"""A short fit that starts from the shipped weights."""

from collections.abc import Iterable, Sequence

import numpy as np

from grouper.imaging.network import load_model
from grouper.imaging.network.architecture import layers_of
from grouper.training.augment import Variety, view_of
from grouper.training.fit import Descent, schedule
from grouper.training.module import Network
from grouper.training.targets import Example

SIDE = 128
BATCH = 6
ENCODER_RATE = 0.01
DECODER_RATE = 0.02

# Size and colour may be what the user's labels go by, so the views change them little.
VARIETY = Variety(zoom=1.15, recoloured=0, degraded=0.15, light=0.5, aimed=0.5)


def tuned(examples: Sequence[Example], family: str, steps: int, ticks: Iterable[int]) -> dict[str, np.ndarray]:
    """The weights of the encoder and of one family's decoder after `steps` steps, which `ticks` counts off."""
    network = Network(layers_of([family]))
    network.load_arrays(load_model().arrays)
    network.layers["encoder.stem"].requires_grad_(False)
    descent = Descent(network, encoder_rate=ENCODER_RATE, decoder_rate=DECODER_RATE)
    rng = np.random.default_rng(0)
    for step in ticks:
        batch = [view_of(rng, examples[place], SIDE, VARIETY) for place in rng.integers(len(examples), size=BATCH)]
        descent.step(batch, schedule(step / steps, warm_up=0.08, cool_down=0.7))
    return network.arrays()
