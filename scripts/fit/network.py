"""Fit the shipped network. Run it again with the same arguments to go on from its last checkpoint.

python -m scripts.fit.network DATA WORK [--start MODEL]
"""

import argparse
import copy
import time
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file

from grouper.imaging.network.models import load_model, model_bytes
from grouper.training.fit import Descent, schedule
from grouper.training.module import Network
from scripts.fit.network_mix import batches

START = "timm/resnet18.a1_in1k"
CHECKPOINT_STEPS = 50
STEM_STEPS = 1500  # After these the first layer is held still, which saves a seventh of the time.


def pretrained() -> Network:
    """The network with an encoder that was fitted on ImageNet, and random decoders."""
    network = Network(batch_norm=True)
    resnet = load_file(hf_hub_download(START, "model.safetensors"))
    for name, layer in network.layers.items():
        if layer.norm is None:
            if ".side" in name:
                layer.weight.data *= 0.5
            if name.endswith(("boundary", "edge", "ridge", "wall")):
                layer.bias.data -= 3
            continue
        convolution = name.removeprefix("encoder.").replace("stem", "conv1").replace("shortcut", "downsample.0")
        norm = convolution.replace("conv", "bn").replace("downsample.0", "downsample.1")
        layer.weight.data.copy_(resnet[f"{convolution}.weight"].permute(0, 2, 3, 1).flatten(1))
        layer.norm.load_state_dict({key: resnet[f"{norm}.{key}"] for key in layer.norm.state_dict()})
    return network


def continued(model: Path) -> Network:
    """The network with the weights of an earlier fit. Its first layer is held still."""
    network = Network()
    network.load_arrays(load_model(model).arrays)
    network.layers["encoder.stem"].requires_grad_(False)
    return network


@torch.no_grad()
def follow(average: Network, network: Network, share: float) -> None:
    """Move a running average of the weights toward the present ones."""
    for mean, value in zip(average.state_dict().values(), network.state_dict().values(), strict=True):
        if mean.is_floating_point():
            mean.lerp_(value, share)


def fit(data: Path, work: Path, steps: int, seed: int, without: list[str], start: Path | None) -> None:
    """Fit up to step `steps`, writing `checkpoint.pt` and `weights.npz` in `work` along the way."""
    torch.manual_seed(seed)
    network = continued(start) if start else pretrained()
    origin = dict(load_model(start).about) if start else START
    average = copy.deepcopy(network)
    descent = Descent(network, encoder_rate=0.005, decoder_rate=0.012 if start else 0.018)
    parts = [network, average, *descent.optimisers]
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    stream = batches(data, work, np.random.default_rng([seed, done]), without)
    losses = []
    for step in range(done + 1, steps + 1):
        share = schedule(step / steps, warm_up=60 / steps, cool_down=0.7)
        if step > STEM_STEPS:
            network.layers["encoder.stem"].requires_grad_(False).eval()
        losses.append(descent.step(next(stream), share))
        if step % 5 == 0:
            follow(average, network, max(0.025, 40 / (step + 40)))
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            torch.save((step, [part.state_dict() for part in parts]), work / "checkpoint.part")
            (work / "checkpoint.part").replace(checkpoint)
            about = {"start": origin, "seed": seed, "steps": step, "without": without}
            (work / "weights.npz").write_bytes(model_bytes(average.arrays(), about))
            print(f"step {step}: loss {np.mean(losses):.4f} after {time.process_time():.0f} s", flush=True)
            losses.clear()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public sets")
    parser.add_argument("work", type=Path, help="a folder for checkpoints and prepared examples")
    parser.add_argument("--steps", type=int, default=8500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", nargs="*", default=[], metavar="SET", help="sets to leave out whole")
    parser.add_argument("--start", type=Path, metavar="MODEL", help="go on from these weights, and not from ImageNet's")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    fit(arguments.data, arguments.work, arguments.steps, arguments.seed, arguments.without, arguments.start)
