"""Links: how much likelier it is that two edgelets follow each other on a contour than that both are clutter.

A link leaves one edgelet and enters another. With a and b the angles from its chord to the two
tangents, u = (a + b) / 2 is zero if they are cocircular, and v = b - a is the turn. A chord's
length r is in its edgelets' local unit, and x is r over the model's spacing.
"""

import math
from typing import NamedTuple

import numpy as np

from grouper.jit import kernel
from grouper.model import Edgelets, Floats, Ints

SHARPEST_CORNER = 2.7
# Links with a smaller likelihood ratio are left out.
FAINTEST = 1e-3


class LinkModel(NamedTuple):
    """The distribution of the step from one edgelet of a contour to the next.

    Attributes
    ----------
    bends : (c, 4)
        For each kind of smooth step, (u0, u1, v0, v1): before noise, u has variance u0 + u1 x, and v has v0 + v1 x.
    shares : (c + 1,)
        How common each kind is, and last, corners.
    spacing
        The mean step, in the local unit.
    position_noise, angle_noise
        Standard deviations of measurement, in spacings and in radians.
    even, gap
        The share of steps that are one spacing long. The others have mean `gap` and a Lomax
        distribution: nearly exponential, with more room for a long gap.
    """

    bends: Floats
    shares: Floats
    spacing: float
    position_noise: float
    angle_noise: float
    even: float = 0.0
    gap: float = 1.0


class Links(NamedTuple):
    """Links as pairs of ends (2i is the front of edgelet i, 2i + 1 its back), with (r, a, b) and each kind's ratio."""

    ends: Ints
    geometry: Floats
    ratio: Floats


@kernel
def _step_length(model: LinkModel, x: float) -> float:
    density = (1 - model.even) * 1.2 / model.gap / (1 + x / (5 * model.gap)) ** 7
    if x < 2 and model.even > 0:
        density += model.even * 1.6 * math.exp(-8 * (x - 1) ** 2)
    return density


@kernel
def _density(model: LinkModel, r: float, a: float, b: float, parts: Floats) -> float:
    """Probability per unit area and radian of one step; `parts` receives each kind's term."""
    x = max(r / model.spacing, 1e-6)
    u, v = (a + b) / 2, b - a
    u_noise = model.angle_noise**2 / 2 + 2 * (model.position_noise / x) ** 2
    smooth = 0.0
    for kind in range(len(model.bends)):
        u_variance = u_noise + model.bends[kind, 0] + model.bends[kind, 1] * x
        v_variance = 2 * model.angle_noise**2 + model.bends[kind, 2] + model.bends[kind, 3] * x
        cost = (u * u / u_variance + v * v / v_variance) / 2
        parts[kind] = 0.0
        if cost < 12:
            if smooth == 0:
                smooth = _step_length(model, x * (1 + v * v / 24 + u * u / 4)) / (2 * math.pi * x)
            parts[kind] = smooth * math.exp(-cost) / math.sqrt(u_variance * v_variance)

    # A corner: straight on for `before`, a turn of any size, straight on for `after`. The Jacobian is 1 / sin v.
    parts[-1] = 0.0
    if abs(v) > 0.3:
        sine = math.sin(v)
        before, after = x * math.sin(b) / sine, -x * math.sin(a) / sine
        blur = 0.6 * (2 * model.position_noise + model.angle_noise * x) / abs(sine)
        if min(before, after) > -5 * blur:
            inside = 1 / (1 + math.exp(-min(before, after) / blur))
            parts[-1] = _step_length(model, abs(before) + abs(after)) * inside / abs(sine) / (2 * SHARPEST_CORNER)

    total = 0.0
    for kind in range(len(parts)):
        parts[kind] *= model.shares[kind] / model.spacing**2
        total += parts[kind]
    return total


@kernel
def step_densities(model: LinkModel, geometry: Floats) -> Floats:
    """For each (r, a, b), the density that each kind of step contributes."""
    parts = np.zeros((len(geometry), len(model.shares)))
    for link in range(len(geometry)):
        _density(model, geometry[link, 0], geometry[link, 1], geometry[link, 2], parts[link])
    return parts


@kernel
def _wrap(angle: float) -> float:
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@kernel
def _scan(
    model: LinkModel, edgelets: tuple[Floats, ...], unit: Floats, rarity: Floats, neighbours: Ints, found: Links
) -> int:
    """Write the links between neighbours into `found` while it has room, and return how many there are."""
    xy, angle, contrast = edgelets
    parts = np.zeros(len(model.shares))
    count = 0
    for i in range(len(xy)):
        for j in neighbours[i]:
            seen = False
            if j < i:
                for rank in range(neighbours.shape[1]):
                    seen |= neighbours[j, rank] == i
            if seen:
                continue
            dx, dy = xy[j, 0] - xy[i, 0], xy[j, 1] - xy[i, 1]
            r, chord = math.sqrt((dx * dx + dy * dy) / (unit[i] * unit[j])), math.atan2(dy, dx)
            alike = contrast[i, 0] * contrast[j, 0] + contrast[i, 1] * contrast[j, 1] + contrast[i, 2] * contrast[j, 2]
            for back_i in range(2):
                a = _wrap(angle[i] + back_i * math.pi - chord)
                for back_j in range(2):
                    b = _wrap(angle[j] + back_j * math.pi - chord)
                    if abs(b - a) > SHARPEST_CORNER or not -math.pi <= a + b < math.pi:
                        continue
                    agreement = 1 + 0.95 * (alike if back_i == back_j else -alike)
                    factor = agreement * rarity[i] * rarity[j]
                    if _density(model, r, a, b, parts) * factor > FAINTEST:
                        if count < len(found.ratio):
                            found.ends[count, 0], found.ends[count, 1] = 2 * i + back_i, 2 * j + 1 - back_j
                            found.geometry[count, 0], found.geometry[count, 1], found.geometry[count, 2] = r, a, b
                            for kind in range(len(parts)):
                                found.ratio[count, kind] = parts[kind] * factor
                        count += 1
    return count


def find_links(model: LinkModel, edgelets: Edgelets, unit: Floats, neighbours: Ints, clutter: Floats) -> Links:
    """The plausible links between neighbours, against `clutter` edgelets per unit area and radian."""
    arrays, rarity = (edgelets.xy, edgelets.angle, edgelets.contrast), 1 / (unit * np.sqrt(clutter))
    room = neighbours.size // 2
    while True:
        found = Links(np.empty((room, 2), np.int64), np.empty((room, 3)), np.empty((room, len(model.shares))))
        count = _scan(model, arrays, unit, rarity, neighbours, found)
        if count <= room:
            return Links(found.ends[:count], found.geometry[:count], found.ratio[:count])
        room = count
