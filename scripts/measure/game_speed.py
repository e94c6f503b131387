"""Time the ESS engine: against the classic dynamics on dense games, and against size on sparse ones."""

import argparse
import resource
import sys
import time

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

import grouper


def clouds(n, rng):
    """Dense and symmetric: a kernel on points in eight clouds."""
    points = rng.normal(size=(n, 3)) + 8 * rng.normal(size=(8, 3))[rng.integers(8, size=n)]
    return np.exp(-cdist(points, points) / 4) - np.eye(n)


def neighbours(n, rng):
    """Each point receives support from its ten nearest, on its own scale. The nodes are in random order."""
    points = rng.random((n, 2))
    distance, nearest = (found[:, 1:] for found in KDTree(points).query(points, 11))
    support = np.exp(-((distance / distance[:, 4:5]) ** 2))
    return sparse.csr_array((support.ravel(), nearest.ravel(), 10 * np.arange(n + 1)), shape=(n, n))


def communities(n, rng):
    """Sets of nine with random, unequal ties, and two more random links from each node to anywhere."""
    source = np.repeat(np.arange(n), 10)
    step = np.tile(np.arange(1, 11), n)
    inside = step < 9
    target = np.where(inside, source // 9 * 9 + (source + step) % 9, source + rng.integers(1, n, len(source))) % n
    weight, shuffle = rng.random(len(source)) + 0.5 * inside, rng.permutation(n)
    return sparse.csr_array((weight, (shuffle[target], shuffle[source])), shape=(n, n))


def timed(games, repeats, **options):
    """The median seconds of each game, taken in turns, and the groups of the last."""
    seconds = np.zeros((repeats, len(games)))
    for repeat, turn in np.ndindex(seconds.shape):
        start = time.perf_counter()
        found = grouper.ess_groups(games[turn], **options)
        seconds[repeat, turn] = time.perf_counter() - start
    return *np.median(seconds, axis=0), found


def describe(found):
    cohesiveness = found.cohesiveness[found.labels[found.labels > 0] - 1].sum() / len(found.labels)
    held, certified = np.mean(found.labels > 0), np.mean(found.status == "ess")
    return f"{len(found):,} groups hold {held:.0%}, {certified:.1%} certified, cohesiveness {cohesiveness:.4f} a node"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dense", type=int, default=2_000, help="nodes of the dense game")
    parser.add_argument("--sparse", type=int, default=1_000_000, help="nodes of the larger sparse games")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)

    A = clouds(args.dense, rng)
    for dynamics in ("active-set", "infection-immunization", "replicator"):
        timed([A[:20, :20]], 1, dynamics=dynamics)
        seconds, found = timed([A], 5 if dynamics == "active-set" else 1, dynamics=dynamics)
        print(f"dense, {dynamics}: {seconds:.3f} s; {describe(found)}", flush=True)

    for make in (neighbours, communities):
        small, large = make(args.sparse // 10, rng), make(args.sparse, rng)
        tenth, seconds, found = timed([small, large], 7)
        print(f"{make.__name__}, {large.nnz:,} entries: {seconds:.2f} s, {seconds / tenth:.1f} times a tenth's time")
        print(f"  {describe(found)}", flush=True)
        del small, large, found
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (30 if sys.platform == "darwin" else 20)
    print(f"peak memory, making the games included: {peak:.2f} GiB")


if __name__ == "__main__":
    main()
