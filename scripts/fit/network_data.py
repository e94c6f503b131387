"""The public sets as examples for the network. `held_out.py` says which files may be used."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from scipy.io import loadmat
from skimage.measure import label

from grouper.imaging.intensity import normalised
from grouper.training import targets
from grouper.training.scenes.shapes import silhouette
from grouper.training.targets import Example
from scripts.fit.held_out import images_of


def planes_of(path: Path, zoom: float = 1) -> np.ndarray:
    """An image as the network is given it."""
    pixels = np.asarray(Image.open(path).convert("RGB"))
    is_grey = (pixels == pixels[..., :1]).all()
    return normalised(pixels[..., 0] if is_grey else pixels, 1 / zoom)


def labels_of(image: Path, folder: str = "masks") -> np.ndarray:
    """The labels that go with an image."""
    return np.array(Image.open(image.parents[1] / folder / f"{image.stem}.png"))


def _resized(layer: np.ndarray, planes: np.ndarray, method: Image.Resampling) -> np.ndarray:
    return np.array(Image.fromarray(layer.astype(np.float32)).resize(planes.shape[:0:-1], method))


def _ownership(marks: np.ndarray) -> targets.Maps:
    """Two people's directions into the nearer side, in steps of two degrees from 1."""
    marks = marks[..., :2]
    vectors = ((marks > 0) * np.exp(1j * np.radians(2.0 * (marks - 1.0)))).mean(axis=-1)
    vectors = ndimage.gaussian_filter(vectors, 1.5) * np.sqrt(2 * np.pi) * 1.5
    return {"front_x": vectors.real, "front_y": vectors.imag}


def bsds(data: Path) -> Iterator[Example]:
    """Boundaries of the `train` photographs, with the nearer side for those whose ownership labels may be used."""
    owned = {image.stem: image for image in images_of(data, "bsds-ownership", held_out=False)}
    left_out = {image.stem for image in images_of(data, "grabcut20", held_out=True)}
    for image in sorted((data / "bsds500/images/train").glob("*.jpg")):
        if image.stem in left_out:
            continue
        people = loadmat(data / f"bsds500/groundTruth/train/{image.stem}.mat")["groundTruth"][0]
        maps = {"boundary": targets.boundary_of([person["Segmentation"][0, 0] for person in people])}
        if image.stem in owned:
            maps |= _ownership(labels_of(owned[image.stem]))
        yield Example(planes_of(image), maps)


def edges(data: Path) -> Iterator[Example]:
    """Street scenes with every visible edge."""
    for image in images_of(data, "edges-extra", held_out=False):
        yield Example(planes_of(image), {"edge": targets.drawn_lines(labels_of(image) > 0)})


def objects(data: Path) -> Iterator[Example]:
    """Main objects, which are also in front of what surrounds them."""
    for name in ("ecssd", "objects-extra"):
        for image in images_of(data, name, held_out=False):
            planes = planes_of(image, 200 / np.sqrt(np.prod(Image.open(image).size)))
            mask = _resized(np.atleast_3d(labels_of(image))[..., 0] > 127, planes, Image.Resampling.BILINEAR)
            yield Example(planes, {"figure": mask} | targets.front_of(mask))


def ridges(data: Path, name: str, zooms: tuple[float, ...], *, dark: bool = True) -> Iterator[Example]:
    """Ridges at several sizes."""
    for image in images_of(data, name, held_out=False):
        for zoom in zooms:
            planes = planes_of(image, zoom)
            mask = _resized(labels_of(image) > 0, planes, Image.Resampling.BILINEAR) > 0.4 * min(zoom, 1)
            yield Example(planes, targets.ridge_maps(mask, dark=dark))


def sound(data: Path, name: str) -> Iterator[Example]:
    """Surfaces without a crack."""
    for image in images_of(data, name, held_out=False):
        for zoom in (1, 1, 0.5):
            planes = planes_of(image, zoom)
            yield Example(planes, targets.ridge_maps(np.zeros(planes.shape[1:], bool), dark=True))


def cells(data: Path, name: str, zooms: tuple[float, ...]) -> Iterator[Example]:
    """Numbered objects at several sizes."""
    for image in images_of(data, name, held_out=False):
        for zoom in zooms:
            planes = planes_of(image, zoom)
            labels = _resized(labels_of(image), planes, Image.Resampling.NEAREST).astype(int)
            yield Example(planes, targets.cell_maps(label(labels)))


def silhouettes(data: Path) -> list[np.ndarray]:
    """Three quarters of MPEG-7's classes of shape, of which there are two each."""
    shapes = []
    for place, path in enumerate(sorted((data / "mpeg7").glob("*.png"))):
        if place // 2 % 4 != 3:
            image = Image.open(path).convert("L")
            image.thumbnail((200, 200))
            shapes.append(silhouette(np.array(image) > 127))
    return shapes


SETS = frozendict(
    {
        "bsds500": bsds,
        "edges-extra": edges,
        "objects": objects,
        "crackforest": partial(ridges, name="crackforest", zooms=(1,)),
        "deepcrack": partial(ridges, name="deepcrack", zooms=(1, 1, 0.5)),
        "tile-crack": partial(ridges, name="tile-crack", zooms=(1,)),
        "drive": partial(ridges, name="drive", zooms=(1,)),
        "roots": partial(ridges, name="roots", zooms=(1, 0.5), dark=False),
        "pavement-free": partial(sound, name="pavement-free"),
        "tile-free": partial(sound, name="tile-free"),
        "nuclei-fluorescent": partial(cells, name="nuclei-fluorescent", zooms=(1,)),
        "nuclei-stained": partial(cells, name="nuclei-stained", zooms=(1,)),
        "isbi2012": partial(cells, name="isbi2012", zooms=(1, 1, 0.5)),
    }
)


def examples_of(data: Path, name: str, cache: Path) -> list[Example]:
    """The examples of a set in half precision, made once and then read from a file in `cache`."""
    file = cache / f"{name}.pt"
    if not file.exists():
        layers = [{"planes": example.planes} | example.maps for example in SETS[name](data)]
        torch.save([{key: torch.tensor(layer).half() for key, layer in one.items()} for one in layers], file)
    saved = [{key: layer.numpy() for key, layer in one.items()} for one in torch.load(file, mmap=True)]
    return [Example(one.pop("planes"), one) for one in saved]
