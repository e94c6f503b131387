"""Redraw Figures 2, 4 and 5 of Torsello, Rota Bulò and Pelillo, with grouper's default beside them, and an ablation.

Usage: python -m scripts.paper.reproduce [--out FOLDER] [--repeats N]. It prints the tables and writes two pictures.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import argparse
import logging
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from skimage import data, draw

import grouper
from grouper.evaluation.stimuli.clutter import SHAPES, TEXTURES
from grouper.render import layers
from scripts.paper import pairings
from scripts.paper.ablation import VARIANTS

NOISE = range(0, 301, 50)
METHODS = [*pairings.PAIRINGS, "grouper"]
# The paper's own silhouettes are not published. These stand in for them, as outlines over t from 0 to 2 pi.
OUTLINES = {
    "Potato": lambda t: np.exp(1j * t) * (0.75 + 0.14 * np.cos(2 * t) + 0.05 * np.sin(3 * t) + 0.02 * np.cos(5 * t)),
    "Banana": lambda t: (1 + 0.2 * np.sin(t)) * np.exp(1j * np.cos(t)) - 0.8,
    "Leaf": lambda t: np.exp(1j * t) * (0.5 + 0.35 * abs(np.cos(2.5 * t)) ** 3 + 0.1 * np.cos(t)),
    "Tamarillo": lambda t: 0.9 * np.cos(t) + 0.6j * np.sin(t) * (1 - 0.25 * np.cos(t)),
}


def textured(name: str, seed: int):
    outline = 150 + 150j + 140 * OUTLINES[name](np.linspace(0, 2 * np.pi, 400)) * np.exp(1j * seed)
    mask = draw.polygon2mask((300, 300), np.c_[outline.imag, outline.real])
    return grouper.synthesize("silhouette", rng=seed, silhouette=mask, texture=TEXTURES[seed % 3])


def compare(scene, tuned) -> list[tuple[float, float]]:
    return [pairings.rates(kept, scene[1]) for kept in pairings.figures(scene[0], tuned).values()]


def ablate(scene, name: str, value) -> tuple[float, float]:
    return pairings.rates(VARIANTS[name][0](scene[0], value), scene[1])


def print_table(title: str, columns: list[str], rows: dict[str, np.ndarray]) -> None:
    print(f"\n{title}, FPR / FNR in %\n\n| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(f'{fpr:.1f} / {fnr:.1f}' for fpr, fnr in cells)} |", flush=True)


def by_method(errors: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(METHODS, errors.swapaxes(0, 1), strict=True))


def figure_2(errors: np.ndarray, path: Path) -> None:
    """`errors` has the axes shape, noise, method and rate."""
    figure = Figure(figsize=(11, 5.4), layout="constrained")
    for (rate, column), axes in np.ndenumerate(figure.subplots(2, len(SHAPES), sharex=True, sharey="row")):
        for name, curve in zip(METHODS, errors[column, :, :, rate].T, strict=True):
            colour = "k" if name == "grouper" else f"C{METHODS.index(name.removesuffix(', early'))}"
            axes.plot(NOISE, curve, ":" if "early" in name else "-o", color=colour, label=name, markersize=3)
        axes.set(xlabel="noise edgelets") if rate else axes.set(title=list(SHAPES)[column])
        axes.set(ylabel="" if column else ("FPR, %", "FNR, %")[rate])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=110)


def figure_5(tuned: dict, path: Path, mapper) -> None:
    """Every method gets the same edgelets of each photograph."""
    images = data.coffee(), data.camera(), data.coins()[170:300, :200]
    scenes = [grouper.extract_edgelets(image, scale=max(1, len(image) / 150)) for image in images]
    tuned = {name: values for name, values in tuned.items() if "early" not in name}
    figure = Figure(figsize=(14, 5.2), layout="constrained")
    panels = figure.subplots(len(images), len(tuned) + 2)
    found = mapper(partial(pairings.figures, tuned=tuned), scenes)
    for row, image, edgelets, kept in zip(panels, images, scenes, found, strict=True):
        for axes, (name, chosen) in zip(row, ({"edgelets": edgelets.strength > 0} | kept).items(), strict=True):
            layers.backdrop(axes, image)
            layers.bars(axes, edgelets.subset(chosen), np.array([0.8, 0, 0.1]), width=1.2)
            axes.set_title(name if image is images[0] else "", size=10)
            axes.set_aspect("equal")
            axes.set_axis_off()
    figure.savefig(path, dpi=100, pil_kwargs={"quality": 85})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("grouper-out"))
    parser.add_argument("--repeats", type=int, default=10)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    logging.getLogger("grouper").disabled = True
    seeds, repeats = iter(range(10**6)), range(args.repeats)
    practice = [grouper.synthesize(shape, rng=next(seeds), clutter=n) for shape, n in product(SHAPES, (0, 150, 300))]
    practice += [textured(name, next(seeds)) for name, _ in zip(cycle(OUTLINES), range(6))]
    shapes = [grouper.synthesize(s, rng=next(seeds), clutter=n) for s, n, _ in product(SHAPES, NOISE, repeats)]
    textures = [textured(name, next(seeds)) for name, _ in product(OUTLINES, repeats)]
    with ProcessPoolExecutor() as pool:

        def means(function, scenes, *shape):
            results = np.array(list(pool.map(function, scenes)))
            return results.reshape(*shape, -1, *results.shape[1:]).mean(axis=len(shape))

        tuned = pairings.tune(practice, pool.map)
        print(*(f"{name}: measure {values}, threshold {cut}" for name, (values, cut) in tuned.items()), sep="\n")
        errors = means(partial(compare, tuned=tuned), shapes, len(SHAPES), len(NOISE))
        figure_2(errors, args.out / "paper-2.png")
        print_table("Figure 2, over all noise levels", [*SHAPES], by_method(errors.mean(axis=1)))
        errors = means(partial(compare, tuned=tuned), textures, len(OUTLINES))
        print_table("Figure 4", [*OUTLINES], by_method(errors))
        figure_5(tuned, args.out / "paper-5.jpg", pool.map)

        crowded = [scene for scene in shapes if (scene[1] == 0).sum() == NOISE[-1]]
        alone = [grouper.synthesize("circle", rng=next(seeds), edgelets=0) for _ in range(4 * args.repeats)]
        rows = {}
        for name, (_, values) in VARIANTS.items():
            best = min(values, key=lambda value: means(partial(ablate, name=name, value=value), practice).sum())
            variant = partial(ablate, name=name, value=best)
            rows[f"{name} ({best})" if best is not None else name] = [
                means(variant, s) for s in (crowded, textures, alone)
            ]
        print_table("Ablation", ["Shapes in 300", "Silhouettes on texture", "Clutter alone"], rows)


if __name__ == "__main__":
    main()
