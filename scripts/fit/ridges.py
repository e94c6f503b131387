"""Fit the rules that choose among the network's ridges, and the links between their edgelets.

Usage: python -m scripts.fit.ridges FITTED, the folder that held_out.py lays out. Prints the RULES of
grouper/elements/ridge_choice.py and the RIDGES of grouper/affinity/contours/from_image.py.
Pictures are cropped, and some are resized, so that no rule comes to depend on one size.
"""

import argparse
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

import grouper
from grouper.affinity.contours import from_image
from grouper.elements.ridge_choice import RULES, Reading, Rules, chosen
from grouper.elements.ridges import read_levels
from grouper.geometry.rasters import contour_boundary
from scripts.centre_lines import CentreLines, f_measure
from scripts.datasets import ridge_pictures
from scripts.fit.search import Numbers, climb
from scripts.fit.strands import strands, wholeness

# Of each labelled set, one picture in this many is taken.
LABELLED = frozendict({"crackforest": 3, "deepcrack": 2, "drive": 3, "roots": 2, "tile-crack": 3})
SOUND = ("pavement-free", "tile-free")
ZOOMS, SIDE = (1, 1, 0.6, 1, 2.5), 512
# The factor by which each number is moved.
FACTORS = frozendict(
    accompanied=1.4,
    alone=1.6,
    sure=1.12,
    company=2.0,
    coarse=1.6,
    enlarged=1.4,
    thin=1.25,
    wide=1.4,
    margin=2.0,
    power=1.2,
    open_end=2.5,
    gap=1.6,
    wiggly=2.0,
)
# Beside the sets' mean F, this much counts against the share of sound surfaces with a find, and this for wholeness.
ALARM, WHOLE = 0.25, 0.08
STRANDS = 20

type Scene = tuple[list[list[Reading]], CentreLines]


def prepared(rng: np.random.Generator, layers: tuple[np.ndarray, ...], zoom: float) -> Scene:
    """A resized crop of a picture, its mask and its field, round some labelled point."""
    height, width = layers[1].shape
    half = round(SIDE / zoom / 2)
    y, x = rng.choice(np.argwhere(layers[1])).clip(half, np.maximum([height - half, width - half], half))
    crops = [Image.fromarray(layer[y - half : y + half, x - half : x + half]) for layer in layers]
    size = round(zoom * crops[0].width), round(zoom * crops[0].height)
    image, mask, field = (np.array(crop.convert(crop.mode.replace("1", "L")).resize(size)) for crop in crops)
    return read_levels(image), CentreLines(mask > 100, field > 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fitted", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--without", choices=LABELLED, help="leave a set out of the search, and only report on it")
    args = parser.parse_args()

    rng = np.random.default_rng(1)
    sets = {}
    for name, step in LABELLED.items():
        pictures = islice(ridge_pictures(args.fitted / name), 0, None, step)
        sets[name] = [prepared(rng, layers, zoom) for layers, zoom in zip(pictures, cycle(ZOOMS))]
    sound = [read_levels(image) for name in SOUND for image, _, _ in ridge_pictures(args.fitted / name)]
    crossing = [(read_levels(image), curves) for image, curves in (strands(rng) for _ in range(STRANDS))]

    def figures(numbers: Numbers) -> Numbers:
        rules, curves = parted(numbers)

        def traced(levels: list[list[Reading]]) -> grouper.Contours:
            return grouper.find_contours(chosen(levels, rules))

        with patch.object(from_image, "RIDGES", curves):
            found = {
                name: f_measure([truth.counts(contour_boundary(traced(levels))) for levels, truth in scenes])
                for name, scenes in sets.items()
            }
            found["alarms"] = float(np.mean([len(traced(levels)) > 0 for levels in sound]))
            found["whole"] = wholeness((chosen(levels, rules), labels) for levels, labels in crossing)
        return found

    def worth(numbers: Numbers) -> float:
        found = figures(numbers)
        mean_f = np.mean([found[name] for name in sets if name != args.without])
        return float(mean_f - ALARM * found["alarms"] + WHOLE * found["whole"])

    best = climb(worth, RULES._asdict() | from_image.RIDGES._asdict(), FACTORS, args.rounds)
    print({name: round(figure, 3) for name, figure in figures(best).items()}, *parted(best), sep="\n")


def parted(numbers: Numbers) -> tuple[Rules, from_image.Curves]:
    rules = Rules(*(numbers[name] for name in Rules._fields))
    return rules, from_image.Curves(*(numbers[name] for name in from_image.Curves._fields))


if __name__ == "__main__":
    main()
