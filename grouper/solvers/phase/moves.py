"""Raising the criterion by moving single nodes between groups, and groups within the depth order."""

import math

import numpy as np

from grouper.jit import kernel
from grouper.model import MAX_GROUPS, Floats, Ints
from grouper.solvers.phase.hermitian import Graph

# A move must gain this much.
LEAST_GAIN = 1e-13
SWEEPS = 40
# In a larger graph a node only tries its neighbours' groups, unless it shares its own with an enemy;
# and it tries again only once a neighbour has moved.
THOROUGH = 500


def improve(graph: Graph, labels: Ints) -> Ints:
    """A local optimum near `labels`, with as many groups, numbered from the front."""
    labels = labels.astype(np.uint32)
    for _ in range(3 if graph.directed and len(graph) <= THOROUGH else 1):
        if graph.directed:
            labels = depth_ranks(graph.contract(labels))[labels]
        k = int(labels.max()) + 1
        if not _move(graph.starts, graph.columns, graph.u, graph.v, graph.degree, graph.toll, labels, k):
            break
    return labels


def depth_ranks(between: Graph) -> Ints:
    """Each group's place in an order with much flow from front to back. Ties keep the order that they have.

    The group that least flow runs into goes first, which is exact if the flow has no cycle. Then groups are
    moved one at a time while that gains.
    """
    k, flow = len(between), between.dense(between.normalised().imag)
    against, order = np.maximum(flow, 0).sum(axis=0), []
    for _ in range(k):
        order.append(first := int(np.argmax(against <= against.min() + LEAST_GAIN)))
        against -= np.maximum(flow[first], 0)
        against[first] = np.inf
    best = max((_reinsert(flow, start) for start in (list(range(k)), order)), key=lambda found: round(found[0], 12))
    return np.argsort(best[1]).astype(np.uint32)


def _reinsert(flow: Floats, order: list[int]) -> tuple[float, list[int]]:
    moved = True
    while moved:
        moved = False
        for group in list(order):
            place = order.index(group)
            order.pop(place)
            lost = np.r_[0, flow[group, order].cumsum()]
            if lost.min() < lost[place] - LEAST_GAIN:
                place, moved = int(lost.argmin()), True
            order.insert(place, group)
    return float(np.triu(flow[np.ix_(order, order)]).sum()), order


@kernel
def _move(starts: Ints, columns: Ints, u: Floats, v: Floats, degree: Floats, toll: float, labels: Ints, k: int) -> int:
    """Move nodes, in place, to the groups where they gain most; count the moves. No group is emptied."""
    n, directed, moves = len(labels), len(v) > 0, 0
    ordered = k if directed else 0
    inside, size, count, flow = np.zeros(k), np.zeros(k), np.zeros(k, np.int64), np.zeros((ordered, ordered))
    # A node's ties to each group, and whether it may have anywhere to go.
    tie, lead, root, restless = np.zeros(k), np.zeros(k), np.zeros(k), np.zeros(n, np.bool_)
    # The first `near` of these are the groups that the node tries.
    nearby, listed, near = np.zeros(k, np.int64), np.zeros(k, np.bool_), 0
    for i in range(n):
        a, within, uneasy = labels[i], 0.0, n <= THOROUGH
        for entry in range(starts[i], starts[i + 1]):
            b = labels[columns[entry]]
            within += u[entry] if a == b else 0.0
            uneasy |= (a != b) | (u[entry] < 0)
            if directed:
                flow[a, b] += v[entry]
        inside[a], size[a], count[a], restless[i] = inside[a] + within, size[a] + degree[i], count[a] + 1, uneasy
    for t in range(k):
        size[t] += toll
        root[t] = 1 / math.sqrt(size[t])
    for _ in range(SWEEPS):
        before = moves
        for i in range(n):
            if not restless[i]:
                continue
            a, own = labels[i], 0.0
            restless[i] = anywhere = n <= THOROUGH
            if count[a] == 1 or size[a] - degree[i] <= 1e-9 * size[a]:
                continue
            while near:
                near -= 1
                tie[nearby[near]], lead[nearby[near]], listed[nearby[near]] = 0.0, 0.0, False
            for entry in range(starts[i], starts[i + 1]):
                b = labels[columns[entry]]
                if columns[entry] == i:
                    own += u[entry]
                else:
                    tie[b] += u[entry]
                    anywhere |= a == b and u[entry] < 0
                    lead[b] += v[entry] if directed else 0.0
                    if not listed[b]:
                        nearby[near], listed[b], near = b, True, near + 1
            anywhere &= k <= MAX_GROUPS
            left, left_root = inside[a] - 2 * tie[a] - own, 1 / math.sqrt(size[a] - degree[i])
            leaving, best, target = left / (size[a] - degree[i]) - inside[a] / size[a], LEAST_GAIN, a
            for place in range(k if anywhere else near):
                b = place if anywhere else nearby[place]
                if b == a:
                    continue
                gain = leaving + (inside[b] + 2 * tie[b] + own) / (size[b] + degree[i]) - inside[b] / size[b]
                joined_root = 1 / math.sqrt(size[b] + degree[i])
                for t in range(ordered):
                    if t == b:
                        change = (flow[a, b] - lead[a] - lead[b]) * left_root * joined_root
                        gain += (2 if a < b else -2) * (change - flow[a, b] * root[a] * root[b])
                    elif t != a:
                        from_a = (flow[a, t] - lead[t]) * left_root - flow[a, t] * root[a]
                        from_b = (flow[b, t] + lead[t]) * joined_root - flow[b, t] * root[b]
                        gain += 2 * root[t] * ((from_a if a < t else -from_a) + (from_b if b < t else -from_b))
                if gain > best:
                    best, target = gain, b
            if target != a:
                b, moves = target, moves + 1
                inside[a], inside[b], labels[i] = left, inside[b] + 2 * tie[b] + own, b
                for sign in (-1, 1):
                    group = a if sign < 0 else b
                    size[group] += sign * degree[i]
                    count[group] += sign
                    root[group] = 1 / math.sqrt(size[group])
                    for t in range(ordered):
                        flow[group, t] += sign * lead[t]
                        flow[t, group] -= sign * lead[t]
                for entry in range(starts[i], starts[i + 1]):
                    restless[columns[entry]] = True
        if moves == before:
            break
    return moves
