"""Model files: the network's weights as plain arrays, with a note in JSON of where they came from."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.imaging.network.architecture import FAMILIES, LAYERS, layers_of
from grouper.imaging.network.operations import NumpyOperations

FORMAT = 1
SHIPPED = Path(__file__).with_name("weights.npz")
_MOST_BYTES = 40_000_000


@dataclass(frozen=True, eq=False)
class Model:
    """Weights for the encoder and for the decoders of some families of maps."""

    name: str
    arrays: Mapping[str, np.ndarray]
    about: Mapping[str, Any]
    sha256: str = ""  # Of the file that it was read from.

    @property
    def families(self) -> list[str]:
        """The families of maps that it gives."""
        return [family for family in FAMILIES if f"{family}.mix2.weight" in self.arrays]

    @property
    def scale(self) -> float | None:
        """For a model from `grouper train`, how many times smaller its images were read."""
        return self.about.get("scale")

    @cached_property
    def operations(self) -> NumpyOperations:
        """What runs it."""
        return NumpyOperations(self.arrays)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it to a file."""
        Path(path).write_bytes(model_bytes(self.arrays, self.about))


type ModelLike = Model | str | os.PathLike[str] | None


def model_bytes(arrays: Mapping[str, np.ndarray], about: Mapping[str, Any]) -> bytes:
    """The contents of a model file."""
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, about=json.dumps({"format": FORMAT, **about}), **arrays)
    return file.getvalue()


def model_record(path: str | os.PathLike[str] | None) -> dict[str, str]:
    """What a result records of the model file that made it, or of the shipped weights for None."""
    model = load_model(path)
    return {"name": model.name, "sha256": model.sha256}


def _check_weights(model: Model) -> None:
    if not model.families:
        raise ValueError("no decoder")
    if model.scale is not None and not 1 <= model.scale < 1000:
        raise ValueError("scale")
    for name in layers_of(model.families):
        layer = LAYERS[name]
        shapes = {"weight": (layer.outputs, layer.size, layer.size, layer.inputs), "bias": (layer.outputs,)}
        for part, shape in shapes.items():
            array = model.arrays[f"{name}.{part}"]
            if array.shape != shape or array.dtype.kind != "f" or not np.isfinite(array).all():
                raise ValueError(name)


@lru_cache(maxsize=2)
def _read(path: Path, stamp: tuple[int, int]) -> Model:
    """`stamp` tells one version of a file from the next."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise ValueError("too large")
        content = path.read_bytes()
        with np.load(io.BytesIO(content), allow_pickle=False) as file:
            about = json.loads(str(file["about"]))
            arrays = {name: file[name] for name in file if name != "about"}
        name = "built-in" if path == SHIPPED else path.name
        model = Model(name, arrays, about, hashlib.sha256(content).hexdigest())
        if about["format"] == FORMAT:
            _check_weights(model)
            return model
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise GrouperError(f"{path.name} is not a model from `grouper train`, or it is damaged") from error
    raise GrouperError(f"{path.name} is a model for another version of grouper: train it again")


def load_model(model: ModelLike = None) -> Model:
    """The model in a file, or the shipped one for None. A file is read again only if it has changed."""
    if isinstance(model, Model):
        return model
    if not isinstance(model, str | os.PathLike | None):
        raise GrouperError(f"a model is the path of a file from `grouper train`, not {type(model).__name__}")
    path = SHIPPED if model is None else Path(model)
    if not path.is_file():
        raise GrouperError(f"there is no model file {path}")
    status = path.stat()
    return _read(path.absolute(), (status.st_mtime_ns, status.st_size))
