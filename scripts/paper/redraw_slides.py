"""Redraw each result of Yu and Shi's slides "Grouping with Directed Relationships", and print its figures.

Usage: python -m scripts.paper.redraw_slides [FOLDER]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

import grouper
from grouper.render import layers
from grouper.render.colours import group_colours
from grouper.render.plane import plot_map, plot_plane
from grouper.render.tiles import draw_tiles

TRIALS = 20
SIGMA = 0.3


def sheet(columns, rows=1):
    figure = Figure(figsize=(3.1 * columns, 3.3 * rows), layout="constrained")
    return figure, figure.subplots(rows, columns)


def show(axes, title, image=None, found=None, view=None):
    """An image, or a partition of it or of bars."""
    if found is None:
        axes.imshow(image, "gray")
    elif image is not None:
        draw_tiles(axes, found.elements, found, image, view)
    else:
        left, top, width, height = found.elements.extent
        layers.bars(axes, found.elements, group_colours(found, view)[found.element_labels - 1])
        axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal")
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, size=10)


def solved(found, truth):
    """Whether the smaller of two groups is the figure, to an overlap of 0.85."""
    smaller = found.labels == 1 + np.bincount(found.labels.ravel())[1:].argmin()
    return (smaller & (truth == 1)).sum() > 0.85 * (smaller | (truth == 1)).sum()


def halves(pixels, measure, radius=1):
    """Two groups by the slides' own criterion, with the same sigma for either kernel."""
    relations = grouper.relate(pixels, measure=measure, radius=radius, sigma=SIGMA)
    return grouper.partition(relations, n_groups=2, regularization=0)


def depth():
    image, _ = grouper.synthesize("layers", rng=0)
    relations = grouper.relate(grouper.extract_regions(image, pixels=True), measure="occlusion")
    found, flow = grouper.partition(relations), relations.repulsion - relations.repulsion.T
    figure, axes = sheet(4)
    show(axes[0], "image", image)
    lead = np.sign(flow.sum(axis=1))
    plot_map(axes[1], found.elements, lead, "ownership; red is in front", "bwr", (-1, 1))
    plot_plane(axes[2], found)
    show(axes[3], "depth", image, found, "depth")
    return figure


def interaction():
    image, _ = grouper.synthesize("discs")
    both = grouper.relate(grouper.extract_regions(image, pixels=True), measure="mexican-hat", sigma=SIGMA)
    cases = {
        "attraction alone": replace(both, repulsion=0 * both.repulsion),
        "repulsion alone": replace(both, attraction=0 * both.attraction),
        "both": both,
    }
    figure, axes = sheet(4)
    show(axes[0], "image", image)
    for panel, (title, relations) in zip(axes[1:], cases.items(), strict=True):
        show(panel, title, image, grouper.partition(relations, n_groups=2, regularization=0))
    return figure


def figure_ground():
    image, _ = grouper.synthesize("blob")
    regions = grouper.extract_regions(image)
    found = grouper.partition(grouper.relate(regions, measure="figure"))
    figure, axes = sheet(4)
    show(axes[0], "image", image)
    show(axes[1], "attraction oversegments", image, grouper.partition(grouper.relate(regions)))
    show(axes[2], "direction finds the figure", image, found)
    plot_plane(axes[3], found)
    return figure


def mexican_hat():
    image, _ = grouper.synthesize("discs", rng=1)
    pixels, x = grouper.extract_regions(image, pixels=True), np.linspace(-8, 8, 200)
    figure, axes = sheet(3)
    axes[0].plot(x, np.exp(-(x**2) / 2), label="Gaussian")
    axes[0].plot(x, np.exp(-(x**2) / 2) - np.exp(-(x**2) / 18) / 3, label="Mexican hat")
    axes[0].set_xlabel("difference over sigma")
    axes[0].legend(fontsize=8)
    for panel, measure in zip(axes[1:], ("similarity", "mexican-hat"), strict=True):
        show(panel, measure, image, halves(pixels, measure))
    return figure


def popout():
    figure, axes = sheet(3)
    for panel, name in zip(axes, ("singleton", "size", "uniform"), strict=True):
        show(panel, name, found=grouper.partition(grouper.relate(grouper.synthesize(name)[0], measure="contrast")))
    return figure


def coherence():
    """The slides' plain kernel with each of their additions, and then the measure `contrast`."""

    def plain(bars, repulsion, regularization):
        turn = np.degrees(np.arcsin(np.abs(np.sin(bars.angle[:, None] - bars.angle))))
        near = np.exp(-((cdist(bars.xy, bars.xy) / 100) ** 2)) - np.eye(len(bars))
        signed = near * ((1 + repulsion) * np.exp(-((turn / 12) ** 2) / 2) - repulsion)
        return replace(grouper.phase_groups(signed, n_groups=2, regularization=regularization), elements=bars)

    ways = {
        "attraction": lambda bars: plain(bars, 0, 0),
        "+ repulsion": lambda bars: plain(bars, 0.02, 0),
        "+ regularization": lambda bars: plain(bars, 0.02, 0.3),
        "contrast": lambda bars: grouper.partition(grouper.relate(bars, measure="contrast")),
    }
    figure, axes = sheet(4, 4)
    for row, name in zip(axes, ("coherent", "incoherent-figure", "incoherent-ground", "scattered"), strict=True):
        displays = [grouper.synthesize(name, rng=seed) for seed in range(TRIALS)]
        for panel, (way, find) in zip(row, ways.items(), strict=True):
            share = np.mean([solved(find(bars), truth) for bars, truth in displays])
            show(panel, f"{way}: {share:.0%} solved", found=find(displays[0][0]))
            print(f"{name}, {way}: {share:.0%} of {TRIALS}")
        row[0].set_ylabel(name)
    return figure


def radius():
    scenes = [grouper.synthesize("discs", rng=seed) for seed in range(TRIALS)]
    scenes = [(grouper.extract_regions(image, pixels=True), truth) for image, truth in scenes]
    radii, (figure, axes) = (1, 2, 4, 8, 12, 16), sheet(1)
    for measure in ("similarity", "mexican-hat"):
        shares = [np.mean([solved(halves(pixels, measure, r), truth) for pixels, truth in scenes]) for r in radii]
        axes.plot(radii, shares, "o-", label=measure)
        print(f"four discs as one group, {measure}:", *(f"{s:.0%} at {r}," for r, s in zip(radii, shares, strict=True)))
    axes.set(xlabel="radius in pixels", ylabel="share solved")
    axes.legend(fontsize=8)
    return figure


def main():
    folder = Path(sys.argv[1] if sys.argv[1:] else "grouper-out/slides")
    folder.mkdir(parents=True, exist_ok=True)
    for slide in (depth, interaction, figure_ground, mexican_hat, popout, coherence, radius):
        slide().savefig(path := folder / f"{slide.__name__}.png", dpi=150, bbox_inches="tight")
        print(path, flush=True)


if __name__ == "__main__":
    main()
