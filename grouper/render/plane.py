"""The phase plane, beside maps of magnitude and phase."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from grouper.model import Edgelets, Floats, Nodes, Partition, Regions
from grouper.render import layers
from grouper.render.colours import group_colours

MOST_POINTS = 20_000


def draw_plane(found: Partition) -> Figure:
    """Each element's point in its group's colour and, if the elements have places, the two maps."""
    elements = found.elements
    if isinstance(elements, Nodes):
        figure = Figure(figsize=(5, 5), layout="constrained")
        plot_plane(figure.subplots(), found)
        return figure
    figure = Figure(figsize=(11, 3.7), layout="constrained")
    plane, *maps = figure.subplots(1, 3)
    plot_plane(plane, found)
    plot_map(maps[0], elements, np.abs(found.embedding), "magnitude", "viridis", (0, 1))
    degrees = np.degrees(np.angle(found.embedding))
    plot_map(maps[1], elements, degrees, "phase in degrees; the front leads", "plasma", None)
    return figure


def plot_plane(axes: Axes, found: Partition) -> None:
    """The embedding inside the unit circle, with the front groups on top."""
    shown = np.arange(0, len(found.embedding), 1 + len(found.embedding) // MOST_POINTS)
    shown = shown[np.argsort(-found.element_labels[shown], kind="stable")]
    z, circle = found.embedding[shown], np.exp(2j * np.pi * np.linspace(0, 1, 181))
    for line in (circle, np.array([-1, 1]), np.array([-1j, 1j])):
        axes.plot(line.real, line.imag, color="0.8", linewidth=0.6, zorder=0)
    colours = group_colours(found, "regions")[found.element_labels[shown] - 1]
    axes.scatter(z.real, z.imag, np.clip(4000 / (len(z) + 1), 3, 30), colours, linewidths=0, rasterized=len(z) > 2000)
    axes.set(xlim=(-1.08, 1.08), ylim=(-1.08, 1.08), aspect="equal", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    axes.set_title(f"phase plane; criterion {found.criterion:.3f}", size=10)
    axes.tick_params(labelsize=8)


def plot_map(
    axes: Axes,
    elements: Edgelets | Regions,
    values: Floats,
    title: str,
    colours: str,
    limits: tuple[float, float] | None,
) -> None:
    """One value for each element, in its place."""
    low, high = limits or (values.min(initial=0) - 1e-3, values.max(initial=0) + 1e-3)
    scale, (left, top, width, height) = ScalarMappable(Normalize(float(low), float(high)), colours), elements.extent
    if isinstance(elements, Regions):
        axes.imshow(scale.to_rgba(values)[elements.tiles], extent=(left, left + width, top + height, top))
    else:
        layers.bars(axes, elements, np.asarray(scale.to_rgba(values)))
    axes.set(xlim=(left, left + width), ylim=(top + height, top), aspect="equal", xticks=[], yticks=[])
    axes.set_title(title, size=10)
    axes.figure.colorbar(scale, cax=axes.inset_axes((1.03, 0, 0.04, 1))).ax.tick_params(labelsize=8)
