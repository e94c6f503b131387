"""Reach: the probability that the contour through one edgelet also passes another.

A contour is a chain of links, but an ESS is a clique. Reach turns the one into the other. It is
asymmetric: a spur leads onto a contour, which does not lead onto the spur.

Edgelets that are all but certain of one another share a node, so that a long contour does not
cost the square of its length.
"""

import numpy as np
from scipy import sparse

from grouper.affinity.contours.competition import Beliefs
from grouper.jit import kernel
from grouper.model import Floats, Ints

CERTAIN = 0.95
# Reach this high counts as full support. Without the ceiling a long contour, whose members all
# earn nearly 1, would shed every edgelet that is merely probable.
FULL_SUPPORT = 0.08
# Less probable edgelets get no node, and less probable continuations are not followed.
FAINT = 0.02
# A walk passes at most this many runs in each direction.
HORIZON = 100
LEAST_MASS = 0.2


def contour_game(beliefs: Beliefs, xy: Floats) -> tuple[sparse.csr_array, Floats, Ints]:
    """The support matrix, each node's mass of evidence, and each edgelet's node (-1 for none)."""
    ends, probability, figure = beliefs.ends, beliefs.probability, beliefs.figure
    run, exits, lengths = _runs(ends, probability, figure, xy)
    count = len(lengths)
    port = np.full(2 * len(figure), -1)
    port[exits] = np.arange(2 * count)

    # A step goes out by one port and in by another. Port 2k or 2k + 1 is an end of run k.
    out, into = np.r_[ends[:, 0], ends[:, 1]], np.r_[ends[:, 1], ends[:, 0]]
    chance = np.tile(probability, 2)
    chance = chance / np.maximum(figure[out // 2], np.bincount(out, chance)[out])
    stride = np.linalg.norm(xy[out // 2] - xy[into // 2], axis=1)
    usable = np.flatnonzero((port[out] >= 0) & (port[into] >= 0))
    usable = usable[np.argsort(port[out[usable]], kind="stable")]
    starts = np.searchsorted(port[out[usable]], np.arange(2 * count + 1))
    source, target, reach, sure = _walk(starts, port[into[usable]], chance[usable], stride[usable], lengths)

    node = _merge(sure, figure[exits[::2] // 2])
    size = int(node.max(initial=-1)) + 1
    matrix = _greatest(np.r_[node[target], :size], np.r_[node[source], :size], np.r_[reach, np.ones(size)], size)
    matrix.data = np.minimum(matrix.data / FULL_SUPPORT, 1)
    node = np.append(node, -1)[run]
    mass = np.bincount(node + 1, beliefs.evidence, size + 1)[1:]
    return matrix, np.maximum(mass, LEAST_MASS), node


def _greatest(rows: Ints, columns: Ints, values: Floats, size: int) -> sparse.csr_array:
    """A sparse matrix that keeps the greatest of the values given for each entry."""
    keys, entry = np.unique(rows * size + columns, return_inverse=True)
    greatest = np.zeros(len(keys))
    np.maximum.at(greatest, entry, values)
    return sparse.csr_array((greatest, np.divmod(keys, max(size, 1))), shape=(size, size))


@kernel
def _runs(ends: Ints, probability: Floats, figure: Floats, xy: Floats) -> tuple[Ints, Ints, Floats]:
    """Chain edgelets along certain links: each edgelet's run, each run's two outer ends, and its length."""
    n = len(figure)
    partner, run = np.empty(2 * n, np.int64), np.empty(n, np.int64)
    for i in range(n):
        partner[2 * i] = partner[2 * i + 1] = run[i] = -1
    for link in range(len(ends)):
        e, f = ends[link, 0], ends[link, 1]
        if probability[link] > CERTAIN * max(figure[e >> 1], figure[f >> 1], FAINT) and max(partner[e], partner[f]) < 0:
            partner[e], partner[f] = f, e
    exits, lengths = np.empty(2 * n, np.int64), np.zeros(n)
    count = 0
    for i in range(n):
        if run[i] >= 0 or figure[i] < FAINT:
            continue
        run[i] = count
        for side in range(2):
            end = 2 * i + side
            while partner[end] >= 0 and run[partner[end] >> 1] < 0:
                here, there = end >> 1, partner[end] >> 1
                lengths[count] += np.hypot(xy[here, 0] - xy[there, 0], xy[here, 1] - xy[there, 1])
                run[there], end = count, partner[end] ^ 1
            exits[2 * count + side] = end
        count += 1
    return run, exits[: 2 * count], lengths[:count]


@kernel
def _walk(starts: Ints, into: Ints, chance: Floats, stride: Floats, lengths: Floats) -> tuple[Ints, Ints, Floats, Ints]:
    """Follow the contour out of both ports of every run.

    Returns (source run, target run, reach) triples, and for each port the first port that it is
    certain to enter, or -1. The nearest arrival is followed first, so that branches which rejoin
    are added up before they go on; and no port is entered twice.
    """
    count = len(lengths)
    room = count * 2 * HORIZON
    source, target, reach = np.empty(room, np.int64), np.empty(room, np.int64), np.zeros(room)
    sure, front = np.empty(2 * count, np.int64), np.empty(2 * count, np.int64)
    arrived, distance = np.zeros(2 * count), np.zeros(2 * count)
    visitor, entry = np.zeros(2 * count, np.int64), np.zeros(count, np.int64)
    found = 0
    for origin in range(2 * count):
        run = origin >> 1
        first = found if origin % 2 == 0 else entry[run]
        entry[run], sure[origin] = first, -1
        visitor[origin] = visitor[origin ^ 1] = origin + 1
        port, flow, travelled, waiting = origin, 1.0, 0.0, 0
        for _ in range(HORIZON):
            for step in range(starts[port], starts[port + 1]):
                ahead = into[step]
                if visitor[ahead] != origin + 1:
                    visitor[ahead], arrived[ahead], distance[ahead] = origin + 1, 0.0, travelled + stride[step]
                    front[waiting] = ahead
                    waiting += 1
                arrived[ahead] += flow * chance[step]
            best = -1
            for place in range(waiting):
                if arrived[front[place]] >= FAINT and (best < 0 or distance[front[place]] < distance[front[best]]):
                    best = place
            if best < 0:
                break
            entered = front[best]
            waiting -= 1
            front[best] = front[waiting]
            other = entered >> 1
            port, flow, travelled = entered ^ 1, min(arrived[entered], 1.0), distance[entered] + lengths[other]
            if sure[origin] < 0 and flow > CERTAIN:
                sure[origin] = entered
            if not (first <= entry[other] < found and target[entry[other]] == other):
                entry[other], source[found], target[found] = found, run, other
                found += 1
            reach[entry[other]] += flow * (1 - reach[entry[other]])
    return source[:found], target[:found], reach[:found], sure


@kernel
def _root(parent: Ints, i: int) -> int:
    while parent[i] != i:
        parent[i] = parent[parent[i]]
        i = parent[i]
    return i


@kernel
def _merge(sure: Ints, figure: Floats) -> Ints:
    """Number the nodes: runs certain of each other share one, with the probable runs that lie between them."""
    count = len(figure)
    parent, node = np.empty(count, np.int64), np.empty(count, np.int64)
    for run in range(count):
        parent[run] = run
    for port in range(2 * count):
        if sure[port] >= 0 and sure[sure[port]] == port:
            parent[_root(parent, port >> 1)] = _root(parent, sure[port] >> 1)
    for run in range(count):
        ahead, behind = sure[2 * run], sure[2 * run + 1]
        if min(ahead, behind) >= 0 and figure[run] > 0.5 and _root(parent, ahead >> 1) == _root(parent, behind >> 1):
            parent[_root(parent, run)] = _root(parent, ahead >> 1)
    size = 0
    for run in range(count):
        if parent[run] == run:
            node[run] = size
            size += 1
    for run in range(count):
        node[run] = node[_root(parent, run)]
    return node
