"""The trade between the encoder's depth, its time and boundary F. Each depth is fitted on boundaries for equal time.

Usage: python -m scripts.measure.network_sizes DATA WORK, with the folders of scripts.fit.network.
"""

import argparse
import copy
import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

import grouper
from grouper.evaluation.totals import pooled
from grouper.imaging.intensity import normalised
from grouper.imaging.network import Model, architecture, evidence, inference
from grouper.training import losses
from grouper.training.augment import view_of
from grouper.training.fit import Descent, schedule
from scripts.datasets import photographs
from scripts.fit.network import pretrained
from scripts.fit.network_data import examples_of
from scripts.fit.network_mix import PHOTOGRAPH

STAGES = ("layer1", "layer2", "layer3")
SECONDS, PHOTOGRAPHS = 100, 20


def decoded(run, levels, family, names):
    """As `architecture.decoded`, from however many levels there are."""
    coarse = None
    for pixel, level in reversed(list(zip((2, 4, 8, 16), levels, strict=False))):
        features = run.convolved(f"{family}.side{pixel}", level)
        features = features if coarse is None else run.merged(features, coarse)
        coarse = run.rectified(run.convolved(f"{family}.mix{pixel}", run.rectified(features)))
    return run.heads([f"{family}.{name}" for name in names], coarse)


def fitted(network, examples) -> Model:
    rng = np.random.default_rng(0)
    descent = Descent(network, encoder_rate=0.005, decoder_rate=0.018)
    start = time.process_time()
    while (progress := (time.process_time() - start) / SECONDS) < 1:
        batch = [view_of(rng, examples[place], 128, PHOTOGRAPH) for place in rng.integers(len(examples), size=6)]
        descent.step(batch, schedule(progress, warm_up=0.05, cool_down=0.7))
    return Model("trial", network.arrays(), {})


def measure(model: Model, data: Path) -> tuple[float, float]:
    """The least CPU time for a photograph's map, and the F of the contours at their best common salience."""
    times, scores = [], []
    for image, truths in islice(photographs(data / "bsds500", "val"), PHOTOGRAPHS):
        planes, start = normalised(image), time.process_time()
        evidence(planes, ["boundary"], model)
        times.append(time.process_time() - start)
        scores.append(grouper.score(grouper.find_contours(grouper.extract_edgelets(image, model=model)), truths))
    return min(times), pooled(scores).figures["ods"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    torch.set_num_threads(1)
    examples = examples_of(args.data, "bsds500", args.work)
    torch.manual_seed(0)
    start = pretrained()
    for depth in (1, 2, 3):
        with (
            patch.object(architecture, "_STAGES", STAGES[:depth]),
            patch.object(losses, "decoded", decoded),
            patch.object(inference, "decoded", decoded),
        ):
            model = fitted(copy.deepcopy(start), examples)
            seconds, f = measure(model, args.data)
        used = ("encoder.stem", *(f"encoder.{stage}" for stage in STAGES[:depth]))
        numbers = sum(array.size for name, array in model.arrays.items() if name.startswith(used))
        print(f"{depth} stages: {numbers / 1e6:.2f}M numbers in the encoder, {seconds:.3f} s, F {f:.3f}", flush=True)


if __name__ == "__main__":
    main()
