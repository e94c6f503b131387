"""What a file holds, and how it was made."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

import numpy as np

import grouper
from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.files import digest_if_there
from grouper.io.folder import MATRIX_SUFFIXES, TABLE_SUFFIXES
from grouper.job import shown, sources
from grouper.model import elements_of
from grouper.steps import given_options
from grouper.summaries import summary


def describe(path: Path) -> dict[str, Any]:
    """Facts about a stage file, or about an input as grouper reads it."""
    suffix = path.suffix.lower()
    if store.is_stage_file(path):
        return _stage_file(path)
    if suffix not in (*TABLE_SUFFIXES, *MATRIX_SUFFIXES, ".edges", ".edgelist"):
        image = grouper.read_image(path)
        holds = f"{image.shape[1]} x {image.shape[0]} {'grey' if image.ndim == 2 else 'colour'} pixels"
        return {"kind": "image", "holds": holds, "values": f"{image.dtype.name}, {image.min():g} to {image.max():g}"}
    causes = []
    for reader in (_edgelet_table, _matrix)[suffix not in TABLE_SUFFIXES :]:
        try:
            return reader(path)
        except GrouperError as error:
            causes.append(str(error))
    raise GrouperError(f"as edgelets, {causes[0]}; as a matrix, {causes[1]}" if len(set(causes)) > 1 else causes[0])


def _edgelet_table(path: Path) -> dict[str, Any]:
    from grouper.io.tables import names_columns

    if not names_columns(path):
        # Without a header, three columns may as well be an edge list.
        try:
            return _matrix(path) | {"or": f"{summary(grouper.read_table(path))}, for `extract`"}
        except GrouperError:
            pass
    return {"kind": "edgelet table", "holds": summary(grouper.read_table(path))}


def _matrix(path: Path) -> dict[str, Any]:
    network = grouper.read_matrix(path)
    matrix, named = network.matrix, "" if network.names is None else " named"
    traits = ["asymmetric" if (matrix != matrix.T).sum() else "symmetric", *["signed"] * bool((matrix < 0).sum())]
    holds = f"{matrix.shape[0]:,}{named} nodes with {(matrix != 0).sum():,} nonzero entries, {' and '.join(traits)}"
    return {"kind": "matrix", "holds": holds}


def _stage_file(path: Path) -> dict[str, Any]:
    result, meta = store.load_with_meta(path)
    facts = {"kind": meta["kind"], "holds": summary(result)}
    elements = elements_of(result)
    if elements is not None and elements.shape:
        facts["image"] = f"{elements.shape[1]} x {elements.shape[0]} pixels"
    if elements is not None and elements.pixel:
        facts["pixel size"] = f"{elements.pixel.size:g} {elements.pixel.unit}".strip()
    files = {}
    for role, (source, made_from) in zip(("source", "repulsion"), sources(path, meta), strict=False):
        now, files[role] = digest_if_there(source), shown(source)
        facts[role] = (
            f"{files[role]} ({'missing' if not now else 'unchanged' if now == made_from else 'changed since'})"
        )
    if meta["options"]:
        facts["command"] = _command(meta["options"], files)
    facts["written by"] = f"grouper {meta['version']}, in format {meta['format']}"
    with np.load(path) as archive:
        facts["arrays"] = {
            name: f"{(array := archive[name]).dtype} {array.shape}" for name in archive if name != "meta"
        }
    return facts


def _command(options: dict[str, dict[str, Any]], files: dict[str, str]) -> str:
    """The line that makes a file again."""
    words = []
    for step, chosen in options.items():
        words.append(step)
        for name, value in given_options(chosen).items():
            flag = f"--{name.replace('_', '-')}"
            if value is True:
                words.append(flag)
            else:
                words += [flag, ",".join(map(str, value)) if isinstance(value, list) else str(files.get(name, value))]
    return shlex.join(["grouper", *words, *filter(None, [files.get("source")])])
