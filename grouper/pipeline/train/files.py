"""Training as the command does it: from files to a model file."""

import hashlib
import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tqdm import tqdm

from grouper.errors import GrouperError, explain
from grouper.imaging.network.models import model_bytes
from grouper.io.images import read_image
from grouper.io.label_images import read_labels
from grouper.io.publishing import publish
from grouper.io.suffixes import IMAGE_SUFFIXES
from grouper.pipeline.train import require_torch, train
from grouper.training.labels import checked_labels

log = logging.getLogger("grouper")


def train_on_files(
    inputs: Iterable[Path],
    labels_folder: Path,
    folder: Path,
    *,
    preset: str,
    scribbles: bool,
    steps: int,
    channel: str | None,
    project: str | None,
) -> Path:
    """Train on images, or folders of them, whose labels share their stems. Returns the model file in `folder`."""
    images, labels = [], []
    for path, labels_path in _pairs(list(_images(inputs)), labels_folder):
        with _naming(path):
            images.append(read_image(path, channel=channel, project=project))
        with _naming(labels_path):
            picture = read_labels(labels_path, scribbles=scribbles)
            labels.append(checked_labels(picture, images[-1].shape, scribbles=scribbles))
    require_torch()

    progress = partial(tqdm, desc="training", unit="step", leave=False, disable=not sys.stderr.isatty())
    with _naming(labels_folder):
        training = train(images, labels, preset=preset, scribbles=scribbles, steps=steps, progress=progress)
    log.info("F on the labels kept aside: %.3f before training, %.3f after", training.before, training.after)
    if not training.kept:
        log.warning("training made it worse, so the file holds the built-in weights; label more images")

    content = model_bytes(training.model.arrays, training.model.about)
    name = f"{preset}-{hashlib.sha256(content).hexdigest()[:8]}.model.npz"
    return publish(folder / name, lambda path: path.write_bytes(content))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Put a file's name in front of what is wrong with it."""
    try:
        yield
    except (GrouperError, OSError) as error:
        raise GrouperError(f"{path}: {explain(error, path)}") from None


def _pictures_in(folder: Path, suffixes: tuple[str, ...] = IMAGE_SUFFIXES) -> list[Path]:
    paths = sorted(folder.iterdir())
    return [path for path in paths if path.suffix.lower() in suffixes and not path.name.startswith(".")]


def _images(inputs: Iterable[Path]) -> Iterator[Path]:
    for path in inputs:
        if not path.is_dir():
            yield path
        elif pictures := _pictures_in(path):
            yield from pictures
        else:
            raise GrouperError(f"{path}: the folder holds no images")


def _pairs(images: list[Path], labels_folder: Path) -> list[tuple[Path, Path]]:
    """Each image with the one other file in the folder that has its stem."""
    candidates = _pictures_in(labels_folder, (*IMAGE_SUFFIXES, ".npy"))
    owners: dict[Path, Path] = {}
    for image in dict.fromkeys(images):
        with _naming(image):
            image.stat()
            own = [path for path in candidates if _stem(path) == image.stem and not path.samefile(image)]
            if not own:
                raise GrouperError(f"{labels_folder} has no labels named {image.stem}")
            if len(own) > 1:
                raise GrouperError(f"its labels could be {own[0]} or {own[1]}; remove one")
            if own[0] in owners:
                raise GrouperError(f"{own[0]} could be its labels or those of {owners[own[0]]}; rename one")
        owners[own[0]] = image
    return [(image, labels) for labels, image in owners.items()]


def _stem(labels: Path) -> str:
    return labels.stem.removesuffix(".truth")
