"""The colours of groups."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_rgba_array

from grouper.model import Floats, Partition
from grouper.model.palette import COLOURS

GROUND = (0.6, 0.6, 0.6)


def distinct(k: int) -> Floats:
    """RGB for k groups, going round the palette."""
    return np.asarray(to_rgba_array(COLOURS)[np.arange(k) % len(COLOURS), :3])


def shows_depth(found: Partition, view: str | None) -> bool:
    """Whether the picture is to show the groups' order."""
    return view == "depth" or (view is None and len(found) > 1 and bool((found.status == "ordered").all()))


def group_colours(found: Partition, view: str | None) -> Floats:
    """RGB for each group: from warm and light at the front to cold and dark, or else distinct ones."""
    k = len(found)
    if shows_depth(found, view) and k > 2:
        return np.asarray(colormaps["plasma"](np.linspace(0.92, 0, k))[:, :3])
    colours = distinct(k)
    if found.kind == "popout" and (k <= 2 or not found.scores[-1]):
        colours[-1:] = GROUND
    return colours
