"""Time every function of the library and every command, on a small and a large input, and the first run.

Usage: python -m scripts.measure.speed [WORD ...]. Words pick rows by name. Functions get the best CPU time of two
calls, and commands the wall time of a whole process. The inputs are generated, or ship with scikit-image.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import inspect
import logging
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage, sparse
from scipy.spatial import KDTree
from skimage import data

import grouper as g
from grouper.cli import main as cli
from scripts.measure.cells import field

SIZES = "0.2 and 12 megapixels; 400 and 20,000 edgelets; 1,000 and 200,000 nodes; folders of 4 and 200 photographs"


class Inputs:
    """Files in the current folder, and results that are made when first needed."""

    def __init__(self, tiles: int, edgelets: int, nodes: int, files: int) -> None:
        rng, shipped = np.random.default_rng(5), (data.astronaut, data.chelsea, data.rocket, data.immunohistochemistry)
        photos = [ImageOps.fit(Image.fromarray(load()), (512, 384)) for load in shipped]
        self.image = np.vstack([np.hstack([photos[(i + j) % 4] for j in range(tiles)]) for i in range(tiles)])
        self.fibres = np.tile(g.synthesize("fibres", rng=5)[0], (2 * tiles, 2 * tiles))[: 384 * tiles]
        self.chances = np.clip(ndimage.gaussian_gradient_magnitude(self.image[..., 1], 2, float) / 15, 0, 1)
        self.field = field(443 * tiles)[0]
        self.table, self.truth = g.synthesize("star", rng=5, edgelets=edgelets // 5, clutter=edgelets * 4 // 5)
        near = KDTree(points := rng.random((nodes, 2))).query(points, 9)[1][:, 1:].ravel()
        self.points = points
        self.matrix = sparse.csr_array((rng.random(len(near)), (np.arange(nodes).repeat(8), near)))
        self.network, self.members = g.Network(self.matrix), near[:6]
        Image.fromarray(self.image).save("image.jpg", quality=92)
        Image.fromarray(self.fibres).save("fibres.png")
        Path("masks").mkdir()
        Image.fromarray(self.field).save("field.tif")
        Image.fromarray(self.field > 300).save("masks/field.png")
        np.save("image.truth.npy", self.image[..., 0] // 64)
        np.savetxt("table.csv", np.c_[self.table.xy, self.table.angle], "%.4f", ",")
        links = self.matrix.tocoo()
        np.savetxt(
            "links.csv", np.c_[links.col, links.row, links.data], "%d,%d,%.3f", header="from,to,weight", comments=""
        )
        Path("folder").mkdir()
        for index in range(files):
            photos[index % 4].rotate(index // 4).save(f"folder/{index}.jpg", quality=92)

    edgelets = cached_property(lambda self: g.extract_edgelets(self.image, scale=1))
    affinity = cached_property(lambda self: g.edgelet_affinity(self.edgelets))
    contours = cached_property(lambda self: g.group_edgelets(self.affinity))
    ridges = cached_property(lambda self: g.extract_ridges(self.fibres))
    pairwise = cached_property(lambda self: g.edgelet_affinity(self.table, pairwise=True))
    traced = cached_property(lambda self: g.find_contours(self.ridges))
    fragments = cached_property(lambda self: g.extract_fragments(self.field))
    contacts = cached_property(lambda self: g.fragment_affinity(self.fragments))
    cells = cached_property(lambda self: g.group_fragments(self.contacts))
    regions = cached_property(lambda self: g.extract_regions(self.image))
    relations = cached_property(lambda self: g.relate(self.regions))
    partition = cached_property(lambda self: g.partition(self.relations))


FUNCTIONS: dict[str, Callable[[Inputs], object]] = {
    "read_image": lambda i: g.read_image("image.jpg"),
    "read_table": lambda i: g.read_table("table.csv"),
    "read_matrix": lambda i: g.read_matrix("links.csv"),
    "read_truth": lambda i: g.read_truth("image.truth.npy"),
    "synthesize": lambda i: g.synthesize("star", clutter=len(i.table)),
    "find_contours image": lambda i: g.find_contours(i.image),
    "find_contours ridges": lambda i: g.find_contours(i.ridges),
    "find_contours table": lambda i: g.find_contours(i.table),
    "extract_edgelets at scale 1": lambda i: g.extract_edgelets(i.image, scale=1),
    "edgelet_affinity of those": lambda i: g.edgelet_affinity(i.edgelets),
    "group_edgelets of that": lambda i: g.group_edgelets(i.affinity),
    "edgelet_affinity pairwise": lambda i: g.edgelet_affinity(i.table, pairwise=True),
    "figure_edgelets mean-field": lambda i: g.figure_edgelets(i.pairwise, method="mean-field"),
    "figure_edgelets closed-walk": lambda i: g.figure_edgelets(i.pairwise, method="closed-walk"),
    "extract_ridges": lambda i: g.extract_ridges(i.fibres),
    "extract_edge_map": lambda i: g.extract_edge_map(i.chances),
    "extract_bars": lambda i: g.extract_bars(i.image),
    "extract_regions": lambda i: g.extract_regions(i.image),
    "relate boundary": lambda i: g.relate(i.regions),
    "relate occlusion": lambda i: g.relate(i.regions, measure="occlusion"),
    "relate figure": lambda i: g.relate(i.regions, measure="figure"),
    "relate contrast": lambda i: g.relate(i.table, measure="contrast"),
    "partition": lambda i: g.partition(i.relations),
    "ess_groups": lambda i: g.ess_groups(i.matrix),
    "group_network": lambda i: g.group_network(i.network),
    "clique_groups": lambda i: g.clique_groups(i.matrix),
    "baseline_groups": lambda i: g.baseline_groups(i.matrix, method="mean-field"),
    "phase_groups": lambda i: g.phase_groups(i.matrix, n_groups=10),
    "partition_network": lambda i: g.partition_network(i.network),
    "reinterpret": lambda i: g.reinterpret(i.network, undirected=True),
    "certify": lambda i: g.certify(i.matrix, i.members),
    "dominant_weights": lambda i: g.dominant_weights(i.matrix, i.members),
    "is_dominant_set": lambda i: g.is_dominant_set(i.matrix, i.members),
    "with_pixel_size": lambda i: g.with_pixel_size(i.contours, "2um"),
    "read_picture": lambda i: g.read_picture("image.jpg"),
    "read_features": lambda i: g.read_features("table.csv"),
    "find_cells": lambda i: g.find_cells(i.field),
    "extract_fragments": lambda i: g.extract_fragments(i.field),
    "fragment_affinity": lambda i: g.fragment_affinity(i.fragments),
    "group_fragments": lambda i: g.group_fragments(i.contacts),
    "measure": lambda i: g.measure(i.cells, i.field),
    "select": lambda i: g.select(i.cells, min_area=200),
    "ridge_graph": lambda i: g.ridge_graph(i.traced),
    "score_picture": lambda i: g.score_picture(i.cells.labels, i.field > 300),
    "group_features": lambda i: g.group_features(i.points),
    "partition_features": lambda i: g.partition_features(i.points),
    "train 10 steps": lambda i: g.train([i.field], [i.field > 300], steps=10),
    "save": lambda i: g.save(i.contours, "contours.npz"),
    "load": lambda i: g.load("contours.npz") if Path("contours.npz").exists() else g.save(i.contours, "contours.npz"),
    "export geojson": lambda i: g.export(i.contours, "export", "geojson"),
    "export boundary": lambda i: g.export(i.contours, "export", "boundary"),
    "export regions": lambda i: g.export(i.partition, "export", "geojson"),
    "draw": lambda i: g.draw(i.contours, i.image).savefig("drawn.png", dpi=200),
    "score contours": lambda i: g.score(i.contours, i.chances > 0.6, 4),
    "score regions": lambda i: g.score(i.partition, i.image[..., 0] // 64, 4),
}
# In order: some continue from the one before.
COMMANDS = [
    "--help",
    "completion bash",
    "synth star --count 10",
    "extract image.jpg",
    "affinity",
    "group",
    "render",
    "export",
    "score --tolerance 4",
    "info grouper-out/image.wt.ess.groups.npz",
    "run image.jpg --force",
    "run image.jpg --preset regions",
    "run image.jpg --preset object",
    "run image.jpg --preset depth",
    "run fibres.png --preset ridges",
    "run field.tif --preset cells export --format table",
    "train field.tif --labels masks --steps 10",
    "run table.csv",
    "group links.csv",
    "group links.csv --method phase",
    "run folder --dir one --jobs 1",
    "run folder --dir all",
    "run folder --dir all # up to date",
    "report --dir all",
]


def call(function: Callable[[Inputs], object], inputs: Inputs) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        function(inputs)
        times.append(time.process_time() - start)
    return min(times)


def command(line: str, **variables: str) -> float:
    start, words = time.perf_counter(), line.partition("#")[0].split()
    subprocess.run(
        [sys.executable, "-m", "grouper", *words], env=os.environ | variables, check=True, capture_output=True
    )
    return time.perf_counter() - start


def first_run(preset: str) -> float:
    """With nothing compiled, as after installing."""
    with tempfile.TemporaryDirectory() as empty:
        return command(f"run image.jpg --preset {preset} --force", NUMBA_CACHE_DIR=empty)


def main() -> None:
    named = {name.split()[0] for name in (*FUNCTIONS, *COMMANDS)}
    untimed = {*cli.commands, *(name for name in g.__all__ if inspect.isfunction(getattr(g, name)))} - named
    assert not untimed, untimed
    logging.getLogger("grouper").disabled = True

    def wanted(name: str) -> bool:
        return not sys.argv[1:] or any(word in name for word in sys.argv[1:])

    rows: dict[str, list[float]] = {}
    for size in ((1, 400, 1_000, 4), (8, 20_000, 200_000, 200)):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            inputs = Inputs(*size)
            for name in filter(wanted, FUNCTIONS):
                rows.setdefault(name, []).append(call(FUNCTIONS[name], inputs))
            for _ in range(2 if size[0] == 1 else 1):
                for folder in ("grouper-out", "one", "all"):
                    shutil.rmtree(folder, ignore_errors=True)
                times = {f"grouper {line}": command(line) for line in COMMANDS if wanted(f"grouper {line}")}
            if size[0] == 1 and wanted("first run"):
                times |= {f"first run of {preset}": first_run(preset) for preset in ("contours", "ridges", "regions")}
            for name, seconds in times.items():
                rows.setdefault(name, []).append(seconds)
    print(f"Seconds, for {SIZES}\n\n| | Small | Large |\n|---|---|---|")
    for name, seconds in rows.items():
        print(f"| `{name}` | {' | '.join(f'{value:.3f}' for value in seconds)} |")


if __name__ == "__main__":
    main()
