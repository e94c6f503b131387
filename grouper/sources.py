"""A user's image or matrix, read as the steps' options say."""

from __future__ import annotations

import logging
from functools import partial
from pathlib import Path
from typing import Any

import grouper
from grouper.io.arrays import read_array
from grouper.job import Job, shown
from grouper.model import elements_of

# The options of `group` that say how to read a matrix.
READING = ("undirected", "distances")


def read_pixels(path: Path, page: int | None) -> Any:
    """An image, or an edge map that NumPy saved."""
    return read_array(path) if path.suffix.lower() == ".npy" else grouper.read_image(path, page=page)


def read_network(path: Path, options: dict[str, Any]) -> grouper.Network:
    """A matrix or an edge list."""
    return grouper.reinterpret(grouper.read_matrix(path), **{name: options[name] for name in READING})


def read_repulsion(path: Path, options: dict[str, Any]) -> grouper.Network:
    """The same, but never as distances."""
    return read_network(path, options | {"distances": False})


def backdrop(job: Job) -> Any:
    """The image or the signed matrix to draw a result over, if it has one that is still there."""
    elements = elements_of(job.result)
    if not job.source or (elements is not None and not elements.shape):
        return None
    for path in (job.source, job.repulsion):
        if path and not path.is_file():
            what = "matrix" if elements is None else "image"
            message = "%s: drawn without its %s, which is no longer at %s"
            logging.getLogger("grouper").warning(message, job.path, what, shown(path))
            return None
    if job.content is None and elements is not None:
        job.content = job.read(job.source, partial(read_pixels, page=job.options.get("extract", {}).get("page")))
    elif job.content is None:
        job.content = job.read(job.source, partial(read_network, options=job.options["group"]))
    if job.repulsion is None:
        return job.content
    from grouper.partitioning import aligned

    pull, push, _ = aligned(job.content, read_repulsion(job.repulsion, job.options["group"]))
    return pull - push
