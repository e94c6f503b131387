"""The classic dynamics, which start every group from the barycentre of all that is in play.

They choose the equilibrium. The active-set search then makes it exact, and finishes where they cycle.
"""

from collections.abc import Callable

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints
from grouper.solvers.ess.game import GONE, Game, earnings, is_dense

# The dynamics are at rest once no payoff is further from the mean than this fraction of the largest entry.
REST = 1e-6
# A node dies out when its weight falls below this fraction of the largest.
EXTINCT = 1e-12
GENERATIONS = 1_000
# The search takes over at most this many nodes, and admits the others if it needs them.
HANDED_OVER = 200


@kernel
def _payoffs(game: Game, x: Floats, payoff: Floats) -> None:
    """Write each active node's payoff against x to `payoff`, which is indexed by node."""
    for index in range(earnings(game, x)):
        payoff[game.reached[index]] = game.earned[index]
    for i in range(len(x)):
        payoff[game.active[i]] -= game.penalty[game.active[i]] * x[i]


@kernel
def replicator(game: Game, x: Floats, low: float, scale: float) -> None:
    """x_i <- x_i (A x)_i / x'A x, with a constant added to payoffs that could be negative."""
    active, payoff = game.active, np.zeros(len(game.slot))
    for _ in range(GENERATIONS):
        _payoffs(game, x, payoff)
        mean, shift, unrest, top = 0.0, 0.0, 0.0, 0.0
        for i in range(len(x)):
            mean, top = mean + x[i] * payoff[active[i]], max(top, x[i])
            shift = max(shift, game.penalty[active[i]] * x[i])
        for i in range(len(x)):
            unrest = max(unrest, x[i] / top * abs(payoff[active[i]] - mean))
        shift -= low
        if unrest <= REST * scale or mean + shift <= 0:
            return
        for i in range(len(x)):
            x[i] *= (payoff[active[i]] + shift) / (mean + shift) if x[i] > EXTINCT * top else 0.0


@kernel
def infection_immunization(game: Game, x: Floats, low: float, scale: float) -> None:
    """Rota Bulò and Bomze's dynamics: move toward the best outsider, or away from the worst member, until
    that stops paying."""
    active, n = game.active, len(game.slot)
    payoff, column = np.zeros(n), np.zeros(n)
    _payoffs(game, x, payoff)
    for _ in range(GENERATIONS + 4 * len(x)):
        mean, chosen, excess = 0.0, 0, 0.0
        for i in range(len(x)):
            mean += x[i] * payoff[active[i]]
        for i in range(len(x)):
            gain = payoff[active[i]] - mean
            if abs(gain) > abs(excess) and (gain > 0 or 0 < x[i] < 1):
                chosen, excess = i, gain
        if abs(excess) <= REST * scale:
            return
        node, against = active[chosen], 0.0
        for i in range(len(x)):
            column[active[i]] = 0.0
        for entry in range(game.starts[node], game.starts[node + 1]):
            column[entry - game.starts[node] if is_dense(game) else game.rows[entry]] = game.values[entry]
        column[node] -= game.penalty[node]
        for i in range(len(x)):
            against += x[i] * column[active[i]]
        curvature = column[node] - payoff[node] - against + mean
        limit = 1.0 if excess > 0 else x[chosen] / (x[chosen] - 1)
        inside = curvature < 0 and abs(excess / curvature) < abs(limit)
        step = -excess / curvature if inside else limit
        for i in range(len(x)):
            x[i] *= 1 - step
            payoff[active[i]] += step * (column[active[i]] - payoff[active[i]])
        x[chosen] = x[chosen] + step if inside or excess > 0 else 0.0


type Dynamics = Callable[[Game, Floats, float, float], None]
DYNAMICS: frozendict[str, Dynamics | None] = frozendict(
    {
        "active-set": None,
        "replicator": replicator,
        "infection-immunization": infection_immunization,
    }
)


def evolve(dynamics: Dynamics, game: Game, mass: Floats, low: float, scale: float) -> tuple[Ints, Floats]:
    """The nodes and weights at which `dynamics` end. No entry is below `low`, and none is larger than `scale`."""
    nodes = np.flatnonzero(game.slot > GONE)
    game.active[: len(nodes)] = nodes
    x = mass[nodes] / mass[nodes].sum()
    dynamics(game, x, low, scale)
    # They may rest on a saddle, such as the barycentre of a regular graph. A fixed nudge leaves it.
    x *= 1 + 0.1 * np.random.default_rng(0).random(len(x))
    x /= x.sum()
    dynamics(game, x, low, scale)
    heaviest = np.argsort(-x, kind="stable")[: min(HANDED_OVER, np.count_nonzero(x > 1e-4 * x.max()))]
    return nodes[heaviest], x[heaviest] / x[heaviest].sum()
