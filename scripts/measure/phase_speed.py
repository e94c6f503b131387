"""Time `phase_groups` beside scikit-learn's spectral clustering on pixel graphs, and on growing ones.

Usage: python -m scripts.measure.phase_speed [PHOTOGRAPH ...]. Without any, it uses those that scikit-image ships.
It needs the `bench` extra. Figures are CPU seconds on one thread.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import sys
import time
import warnings

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage, sparse
from skimage import data
from sklearn.cluster import spectral_clustering

import grouper


def pixel_graph(image):
    """Each pixel is tied to its four neighbours, less so across a step in brightness."""
    grey = ndimage.gaussian_filter(np.atleast_3d(image).mean(axis=2), 1.5)
    index = np.arange(grey.size, dtype=np.int32).reshape(grey.shape)
    a, b = np.r_[index[:, :-1].ravel(), index[:-1].ravel()], np.r_[index[:, 1:].ravel(), index[1:].ravel()]
    step = np.abs(grey.flat[a] - grey.flat[b])
    one_way = sparse.csr_array((np.exp(-step / (2 * step.mean())) + 1e-4, (a, b)), shape=(grey.size,) * 2)
    return one_way + one_way.T


def normalized_cut(A, labels):
    links = A.tocoo()
    cut = np.bincount(labels[links.row], links.data * (labels[links.row] != labels[links.col]))
    return (cut / np.bincount(labels, A.sum(axis=1)).clip(1e-300)).sum()


def timed(job, A, k):
    start = time.process_time()
    labels = job(A, k)
    return time.process_time() - start, normalized_cut(A, labels)


def ours(A, k):
    return grouper.phase_groups(A, n_groups=k, regularization=0).labels


def peer(solver):
    options = {"eigen_solver": solver, "assign_labels": "cluster_qr", "random_state": 0}
    return lambda A, k: spectral_clustering(sparse.csr_matrix(A), n_clusters=k, **options)


def main():
    warnings.simplefilter("ignore")
    shipped = data.astronaut(), data.chelsea(), data.coffee(), data.rocket(), data.stereo_motorcycle()[0]
    photographs = [grouper.read_image(path) for path in sys.argv[1:]]
    photographs = photographs or [np.asarray(ImageOps.fit(Image.fromarray(image), (481, 321))) for image in shipped]
    graphs = [pixel_graph(image) for image in photographs]
    ours(graphs[0], 2)
    for k in (2, 10):
        seconds, cuts = np.array([timed(ours, A, k) for A in graphs]).T
        print(f"{k} groups: {seconds.mean():.3f} s")
        for solver in ("amg", "arpack"):
            theirs, their_cuts = np.array([timed(peer(solver), A, k) for A in graphs]).T
            ratios = cuts / their_cuts
            print(f"  {solver}: {theirs.mean():.2f} s, {theirs.sum() / seconds.sum():.1f} times as long;", end=" ")
            print(f"our cut is {ratios.min():.2f} to {ratios.max():.2f} of its cut", flush=True)
    for tiles in (1, 3):
        A = pixel_graph(np.tile(data.coffee(), (tiles, tiles, 1)))
        print(f"{A.shape[0]:,} pixels: {timed(ours, A, 10)[0]:.2f} s")


if __name__ == "__main__":
    main()
