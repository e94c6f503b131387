"""What a scene is drawn from: the image, edgelets, links and contours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
lazy from scipy import sparse

from grouper.imaging.display import levels
from grouper.model import Affinity, Contours, Edgelets, Floats, Relations
from grouper.model.palette import colour_of
from grouper.render.pictures import show_picture

# The image is shown at no more than this many pixels a side, and this share of its contrast.
BACKDROP_SIDE = 1800
BACKDROP_CONTRAST = 0.62
MOST_TIES = 30_000
# Ticks on a contour's nearer side are this share of the scene apart, and this long. They need this much certainty.
TICK_STEP, TICK_LENGTH, SURE_FRONT = 1 / 55, 1 / 150, 0.6


def backdrop(axes: Axes, image: np.ndarray) -> None:
    """The image, paled so that lines stand out on its darkest parts."""
    (height, width), level = image.shape[:2], levels(image, BACKDROP_SIDE)
    grey = level @ np.full((level.shape[2], 1), 1 / level.shape[2], np.float32)
    pale = 255 * (1 - BACKDROP_CONTRAST * (1 - (level + grey) / 2))
    show_picture(axes, pale.astype(np.uint8), height, width)


def dashes(edgelets: Edgelets) -> Floats:
    """Each edgelet as a short segment."""
    _, _, width, height = edgelets.extent
    length: Any = 0.7 * max(width, height) / np.sqrt(600 + 2 * len(edgelets))
    if edgelets.spacing:
        length = 0.7 * edgelets.spacings[:, None]
    if edgelets.length is not None and edgelets.length.min(initial=1) > 0 and len(edgelets):
        # A table's lengths may be in another unit than its places.
        length = edgelets.length[:, None] * (1 if edgelets.from_image else 1.6 * length / np.median(edgelets.length))
    half = length / 2 * np.c_[np.cos(edgelets.angle), np.sin(edgelets.angle)]
    return np.stack([edgelets.xy - half, edgelets.xy + half], axis=1)


def _pen(edgelets: Edgelets) -> float:
    """The width of a fine line, in points: thinner where the scene is crowded."""
    return float(np.clip(60 / np.sqrt(len(edgelets) + 1), 0.2, 0.9))


def _add(axes: Axes, lines: Floats | list[Floats], **style: Any) -> None:
    axes.add_collection(LineCollection(list(lines), rasterized=len(lines) > 50_000, **style), autolim=False)


def edgelets(axes: Axes, shown: Edgelets) -> None:
    """Every edgelet, darker where it is stronger."""
    strength = shown.strength / (shown.strength.max(initial=0) or 1)
    colours = np.c_[np.tile([0.05, 0.05, 0.3], (len(shown), 1)), 0.25 + 0.75 * strength]
    _add(axes, dashes(shown), colors=colours, linewidths=_pen(shown))


def links(axes: Axes, affinity: Affinity) -> None:
    """The links over their edgelets, as opaque as they are strong."""
    scene, visible = affinity.edgelets, affinity.link_weight > 0.03
    _add(axes, dashes(scene), colors="0.55", linewidths=0.7 * _pen(scene))
    colours = np.c_[np.tile([0.75, 0.0, 0.15], (int(visible.sum()), 1)), np.sqrt(affinity.link_weight[visible])]
    _add(axes, scene.xy[affinity.link_ends[visible] // 2], colors=colours, linewidths=1.3 * _pen(scene))


def bars(axes: Axes, shown: Edgelets, colours: Floats, width: float | None = None) -> None:
    """Every edgelet in a colour of its own."""
    width = width or min(35 / np.sqrt(len(shown) + 1), 3) + 0.3
    _add(axes, dashes(shown), colors=colours, linewidths=width, capstyle="round")


def relations(axes: Axes, shown: Relations) -> None:
    """The strongest attractions in blue, and repulsions in red."""
    elements = shown.elements
    if isinstance(elements, Edgelets):
        xy = elements.xy
        edgelets(axes, elements)
    else:
        xy = (elements.centres + 0.5) * np.divide(elements.shape, elements.tiles.shape)[::-1] - 0.5
    for matrix, ink in ((shown.attraction, (0.05, 0.3, 0.9)), (shown.repulsion, (0.85, 0.0, 0.1))):
        ties = sparse.triu(matrix + matrix.T, 1, "coo")
        best = np.argsort(-ties.data, kind="stable")[: min(3 * len(xy), MOST_TIES)]
        colours = np.c_[np.tile(ink, (len(best), 1)), (ties.data[best] / ties.data.max(initial=1e-300)) ** 0.2]
        _add(axes, xy[np.c_[ties.row[best], ties.col[best]]], colors=colours, linewidths=0.6)


def groups(axes: Axes, grouping: Contours, *, with_clutter: bool) -> None:
    """Each contour in its colour, wider where more salient, with its bridges dotted."""
    scene = grouping.edgelets
    if with_clutter:
        colours = [colour_of(label) if label else "0.65" for label in grouping.labels]
        _add(axes, dashes(scene), colors=colours, linewidths=0.8 * _pen(scene))
    pen = _pen(scene)
    stretches = [
        (bridged, points, colour_of(contour.label), (0.9 + 1.4 * min(contour.salience, 1)) * pen)
        for contour in sorted(grouping.contours, key=lambda contour: contour.salience)
        for bridged, points in contour.stretches()
    ]
    halos = [width + 0.9 * pen for *_, width in stretches]
    _add(axes, [points for _, points, *_ in stretches], colors="white", alpha=0.7, linewidths=halos, capstyle="round")
    _front_ticks(axes, grouping, pen)
    for dotted, style in ((False, "solid"), (True, (0, (0.05, 1.7)))):
        if chosen := [stretch[1:] for stretch in stretches if stretch[0] == dotted]:
            lines, inks, widths = map(list, zip(*chosen, strict=True))
            _add(axes, lines, colors=inks, linewidths=widths, linestyles=[style], capstyle="round", joinstyle="round")


def _front_ticks(axes: Axes, grouping: Contours, pen: float) -> None:
    """Short strokes from each contour into its nearer side."""
    scene = grouping.edgelets
    if scene.front is None:
        return
    side = max(scene.extent[2:])
    sure = np.maximum(scene.front, 1 - scene.front) > SURE_FRONT
    # On a contour that is hardly longer than a tick, ticks would hide the shape.
    long = np.array([False, *(contour.length > 3 * TICK_STEP * side for contour in grouping.contours)])
    candidates = np.flatnonzero(sure & long[grouping.labels])
    # Edgelets come in order along their curves, so this takes one for each step of length.
    steps = scene.spacings[candidates].cumsum() // (TICK_STEP * side)
    chosen = candidates[np.unique(steps, return_index=True)[1]]

    facing = scene.angle[chosen] + np.where(scene.front[chosen] > 0.5, np.pi / 2, -np.pi / 2)
    tips = scene.xy[chosen] + TICK_LENGTH * side * np.c_[np.cos(facing), np.sin(facing)]
    inks = [colour_of(label) for label in grouping.labels[chosen]]
    _add(axes, np.stack([scene.xy[chosen], tips], axis=1), colors=inks, linewidths=0.9 * pen)
