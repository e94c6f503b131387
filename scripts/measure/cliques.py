"""The largest clique that restarts find in DIMACS graphs, against the best known."""

import argparse
import csv
import time
from pathlib import Path

import numpy as np

import grouper


def read_graph(path):
    """The adjacency matrix of a .clq file, whose lines "e i j" count vertices from 1."""
    ends = np.array([line.split()[1:3] for line in path.read_text().splitlines() if line.startswith("e")], int) - 1
    links = np.zeros((ends.max() + 1,) * 2, bool)
    links[ends[:, 0], ends[:, 1]] = True
    return links | links.T


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the .clq files, and best_known.csv with columns graph, clique")
    parser.add_argument("--restarts", type=int, default=1_000)
    args = parser.parse_args()
    grouper.clique_groups(np.ones((2, 2)), restarts=2)

    shares, maximal, seconds = [], [], 0.0
    for row in csv.DictReader((args.folder / "best_known.csv").read_text().splitlines()):
        links = read_graph(args.folder / f"{row['graph']}.clq")
        start = time.perf_counter()
        clique = np.flatnonzero(grouper.clique_groups(links, restarts=args.restarts, n_groups=1).labels)
        seconds += time.perf_counter() - start
        ties = links[:, clique].sum(axis=1)
        maximal.append((ties[clique] == len(clique) - 1).all() and ties.max() < len(clique))
        shares.append(len(clique) / int(row["clique"]))
        print(f"{row['graph']:16} {len(clique):3} of {row['clique']}")
    print(f"{sum(maximal)} of {len(maximal)} are maximal cliques, {np.mean(shares):.1%} of the best known on average")
    print(f"{seconds / len(shares):.2f} s a graph")


if __name__ == "__main__":
    main()
