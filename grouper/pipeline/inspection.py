"""What a file holds, and how it was made."""

from pathlib import Path
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.io import stage_files
from grouper.io.files import digest_if_there
from grouper.io.origins import Origin, find_origin, is_origin_record
from grouper.io.stage_arrays import READERS
from grouper.io.suffixes import MATRIX_SUFFIXES, TABLE_SUFFIXES, format_suffix
from grouper.model.pictures import COLOURS
from grouper.pipeline.names import shown
from grouper.pipeline.options import command_line
from grouper.render.wording import summary
lazy from grouper.io.edgelet_tables import names_columns, read_table
lazy from grouper.io.images import read_picture
lazy from grouper.io.matrices import read_matrix


def describe(path: Path) -> dict[str, Any]:
    """Facts about a stage file, or about an input as grouper reads it."""
    suffix = format_suffix(path)
    if stage_files.is_stage_file(path):
        return _stage_file(path)
    if suffix not in (*TABLE_SUFFIXES, *MATRIX_SUFFIXES, ".edges", ".edgelist"):
        return _image(path)
    causes = []
    readers = [_edgelet_table, _matrix] if suffix in TABLE_SUFFIXES else [_matrix]
    for reader in readers:
        try:
            return reader(path)
        except GrouperError as error:
            causes.append(str(error))
    raise GrouperError(f"as edgelets, {causes[0]}; as a matrix, {causes[1]}" if len(set(causes)) > 1 else causes[0])


def _image(path: Path) -> dict[str, Any]:
    picture = read_picture(path, page=1)
    values, channels = picture.values, picture.channels
    shade = "grey " if values.ndim == 2 else "colour " if channels == COLOURS else ""
    facts: dict[str, Any] = {"kind": "image", "holds": f"{values.shape[1]} x {values.shape[0]} {shade}pixels"}
    if not shade:
        facts["channels"] = ", ".join(channels)
    if picture.pages > 1:
        facts["pages"] = picture.pages
    if picture.pixel:
        facts["pixel size"] = str(picture.pixel)
    least, most = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return facts | {"values": f"{values.dtype.name}, {least:g} to {most:g}"}


def _edgelet_table(path: Path) -> dict[str, Any]:
    if not names_columns(path):
        # Without a header, three columns may as well be an edge list.
        try:
            return _matrix(path) | {"or": f"{summary(read_table(path))}, for `extract`"}
        except GrouperError:
            pass
    return {"kind": "edgelet table", "holds": summary(read_table(path))}


def _matrix(path: Path) -> dict[str, Any]:
    network = read_matrix(path)
    matrix = network.matrix
    named = "" if network.names is None else " named"
    traits = ["asymmetric" if (matrix != matrix.T).sum() else "symmetric"]
    if (matrix < 0).sum():
        traits.append("signed")
    holds = f"{matrix.shape[0]:,}{named} nodes with {(matrix != 0).sum():,} nonzero entries, {' and '.join(traits)}"
    return {"kind": "matrix", "holds": holds}


def _stage_file(path: Path) -> dict[str, Any]:
    with stage_files.opened(path) as (archive, meta):
        arrays = {name: archive[name] for name in archive if name != "meta"}
        result = READERS[meta["kind"]](arrays)
    facts: dict[str, Any] = {"kind": result.stage, "holds": summary(result)}
    elements = result.elements
    if elements.shape:
        facts["image"] = f"{elements.shape[1]} x {elements.shape[0]} pixels"
    if elements.pixel:
        facts["pixel size"] = str(elements.pixel)
    origins = _origins(path, meta)
    for role, origin in origins.items():
        facts[role] = f"{shown(origin.path)} ({_state(origin)})"
    if model := meta.get("model"):
        facts.setdefault("model", f"{model['name']} ({model['sha256'][:8]})")
    if meta["options"]:
        facts["command"] = command_line(meta["options"], {role: shown(origin.path) for role, origin in origins.items()})
    facts["written by"] = f"grouper {meta['version']}, in format {meta['format']}"
    facts["arrays"] = {name: f"{array.dtype} {array.shape}" for name, array in arrays.items()}
    return facts


def _origins(path: Path, meta: stage_files.Meta) -> dict[str, Origin]:
    """The source, and the files that options name."""
    records = {"source": meta["source"]}
    for options in meta["options"].values():
        records |= options
    return {role: find_origin(record, path) for role, record in records.items() if is_origin_record(record)}


def _state(origin: Origin) -> str:
    now = digest_if_there(origin.path)
    if now is None:
        return "missing"
    return "unchanged" if now == origin.sha256 else "changed since"
