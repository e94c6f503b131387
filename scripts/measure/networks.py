"""Networks and tables at default settings, beside Leiden, Infomap and HDBSCAN. It needs the extra `bench`.

Each cell is the adjusted Rand index, with ground as one group, and the CPU time. The peers' graphs are built before
their clocks start.
"""

import argparse
import csv
import random
import time
from pathlib import Path

import igraph
import networkx
import numpy as np
from scipy import sparse
from sklearn import datasets
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import grouper
from scripts.measure import planted


def as_igraph(matrix):
    links = sparse.triu(sparse.coo_array(matrix + matrix.T), 1)
    return igraph.Graph(matrix.shape[0], np.c_[links.row, links.col], edge_attrs={"weight": links.data})


# For each method, what prepares its input and what finds the labels.
FOR_NETWORKS = {
    "phase": (grouper.Network, lambda network: grouper.partition_network(network).labels),
    "ess": (grouper.Network, lambda network: grouper.group_network(network).labels),
    "Leiden": (as_igraph, lambda graph: graph.community_leiden("modularity", "weight").membership),
    "Infomap": (as_igraph, lambda graph: graph.community_infomap("weight", trials=1).membership),
}
FOR_TABLES = {
    "ess": (grouper.Features, lambda table: grouper.group_features(table).labels),
    "HDBSCAN": (scale, HDBSCAN(copy=True).fit_predict),
    "HDBSCAN of 15": (scale, HDBSCAN(15, copy=True).fit_predict),
}


def compare(name, methods, given, truth):
    """Print a row, and return each method's seconds."""
    cells, seconds = [], {}
    for method, (prepare, find) in methods.items():
        prepared = prepare(given)
        start = time.process_time()
        labels = find(prepared)
        seconds[method] = time.process_time() - start
        cells.append(f"{method} {adjusted_rand_score(truth, labels):.2f} in {seconds[method]:.2g} s")
    print(name, *cells, sep=" | ", flush=True)
    return seconds


def growing(name, methods, make):
    """A row for each size. A peer drops out once it has taken too long."""
    for n in args.nodes:
        seconds = compare(f"{name}, {n:,}", methods, *make(n))
        methods = {
            key: pair for key, pair in methods.items() if key in ("phase", "ess") or seconds[key] < args.patience
        }


def labelled(rng):
    for folder in args.folders:
        network = grouper.read_matrix(folder / "edges.csv")
        with (folder / "labels.csv").open(encoding="utf-8-sig") as file:
            label = dict(csv.reader(file))
        compare(folder.name, FOR_NETWORKS, network.matrix, [label[name] for name in network.names])


def generated(rng):
    """Networks that networkx makes or ships."""
    graphs = {
        f"LFR, mixing {mixing}": networkx.LFR_benchmark_graph(
            1000,
            2.5,
            1.5,
            mixing,
            average_degree=15,
            max_degree=50,
            min_community=20,
            max_community=100,
            seed=args.seed,
        )
        for mixing in (0.2, 0.35, 0.45)
    }
    for name, graph in graphs.items():
        truth = [min(community) for _, community in graph.nodes(data="community")]
        compare(name, FOR_NETWORKS, grouper.Network(graph).matrix, truth)
    sizes = [30, 60, 120, 240, 480]
    chances = np.diag([12 / size for size in sizes]) + 0.004
    graph = networkx.stochastic_block_model(sizes, chances.tolist(), seed=args.seed)
    compare("blocks of 30 to 480", FOR_NETWORKS, grouper.Network(graph).matrix, np.repeat(sizes, sizes))
    graph = networkx.ring_of_cliques(60, 5)
    compare("ring of 60 cliques", FOR_NETWORKS, grouper.Network(graph).matrix, np.array(graph) // 5)


def tables(rng):
    """Tables that scikit-learn makes or ships."""
    for load in datasets.load_digits, datasets.load_wine, datasets.load_iris, datasets.load_breast_cancer:
        compare(load.__name__.removeprefix("load_"), FOR_TABLES, *load(return_X_y=True))
    for make, options in (datasets.make_moons, {}), (datasets.make_circles, {"factor": 0.5}):
        points, truth = make(490, noise=0.05, random_state=args.seed, **options)
        clutter = rng.uniform(points.min(axis=0) - 0.2, points.max(axis=0) + 0.2, (210, 2))
        name = f"{make.__name__.removeprefix('make_')} in clutter"
        compare(name, FOR_TABLES, np.r_[points, clutter], np.r_[truth, [-1] * 210])


def many_groups(rng):
    growing("groups of 20 to 200", FOR_NETWORKS, lambda n: planted.uneven(rng, n, mixing=0.3))


def few_groups(rng):
    growing("8 groups", FOR_NETWORKS, lambda n: planted.even(rng, n, groups=8, degree=12, mixing=0.4))


def clouds(rng):
    growing("10 clouds in clutter", FOR_TABLES, lambda n: planted.blobs(rng, n, groups=10, columns=3, clutter=0.2))


JOBS = {job.__name__: job for job in (labelled, generated, tables, many_groups, few_groups, clouds)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", choices=JOBS)
    parser.add_argument("--folders", type=Path, nargs="*", default=[], help="each with an edges.csv and a labels.csv")
    parser.add_argument("--nodes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--patience", type=float, default=10, help="the seconds after which a peer drops out")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    # igraph draws from Python's own generator.
    random.seed(args.seed)
    rehearsal = planted.even(np.random.default_rng(0), 1000, 4, 10, 0.2)[0]
    for method in grouper.partition_network, grouper.group_network:
        method(rehearsal)
    for job in args.jobs or JOBS:
        JOBS[job](np.random.default_rng(args.seed))
