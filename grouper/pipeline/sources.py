"""A user's image or matrix, read as the steps' options say."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

from grouper.io.arrays import read_array
from grouper.model.pictures import Picture
from grouper.pipeline.elements import PICKING
from grouper.pipeline.job import Job
from grouper.pipeline.methods import READING
from grouper.pipeline.names import shown
from grouper.pipeline.options import Options
lazy from grouper.grouping.networks import reinterpret
lazy from grouper.io.features import read_features
lazy from grouper.io.images import read_picture
lazy from grouper.io.matrices import read_matrix
lazy from grouper.model.features import Features
lazy from grouper.model.networks import Network, aligned


def read_pixels(path: Path, options: Options) -> Picture:
    """An image as the options of `extract` pick it, or an edge map that NumPy saved."""
    if path.suffix.lower() == ".npy":
        return Picture.of(read_array(path))
    return read_picture(path, **{name: options.get(name) for name in PICKING})


def read_nodes(path: Path, options: Options) -> Network | Features:
    """The network or the table of features that `group` starts from."""
    return read_features(path) if options.get("features") else read_network(path, options)


def read_network(path: Path, options: Options) -> Network:
    """A matrix or an edge list."""
    reading = {name: options[name] for name in READING if name in options}
    return reinterpret(read_matrix(path), copy=False, **reading)


def read_repulsion(job: Job, options: Options) -> Network:
    """The job's second matrix, which is read once, and never as distances."""
    assert job.repulsion is not None
    if job.repulsion_content is None:
        job.repulsion_content = job.read(job.repulsion, partial(read_network, options=options | {"distances": False}))
    return job.repulsion_content


def backdrop(job: Job) -> Any:
    """The image, the signed matrix or the table to draw a result over, if it has one that is still there."""
    elements = job.result.elements
    if job.source and elements.from_image:
        return _image(job, job.source)
    if job.source and elements.kind == "nodes":
        return _matrix(job, job.source)
    return None


def _image(job: Job, source: Path) -> Any:
    if not _is_there(job, source, "image"):
        return None
    if job.content is None:
        job.content = job.read(source, partial(read_pixels, options=job.options.get("extract", {})))
    return job.content


def _matrix(job: Job, source: Path) -> Any:
    if not all(_is_there(job, path, "matrix") for path in (source, job.repulsion) if path):
        return None
    options = job.options["group"]
    if job.content is None:
        job.content = job.read(source, partial(read_nodes, options=options))
    if job.repulsion is None:
        return job.content
    attraction, repulsion, _ = aligned(job.content, read_repulsion(job, options))
    return attraction - repulsion


def _is_there(job: Job, path: Path, what: str) -> bool:
    there = path.is_file()
    if not there:
        message = "%s: drawn without its %s, which is no longer at %s"
        logging.getLogger("grouper").warning(message, job.path, what, shown(path))
    return there
