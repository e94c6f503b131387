"""The pictures of the tutorial, the concepts and the page on training. The last needs the extra `train`."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

import grouper
from grouper.imaging.display import levels
from scripts.make_samples import fitted, write

DATA = Path(__file__).parents[2] / "data"
HEIGHT = 380


def drawn(result, image: np.ndarray | None = None) -> np.ndarray:
    buffer = io.BytesIO()
    grouper.draw(result, image).savefig(buffer, dpi=200)
    return fitted(Image.open(buffer), HEIGHT)


def plain(image: np.ndarray) -> np.ndarray:
    return fitted(Image.fromarray(np.uint8(255 * levels(image, 1000)[..., 0])), HEIGHT)


def tutorial() -> None:
    dapi, gfp = (grouper.read_image(DATA / "nuclei/treated.tif", channel=name) for name in ("DAPI", "GFP"))
    write("tutorial", [plain(dapi), plain(gfp), drawn(grouper.find_cells(dapi), dapi)])


def concepts() -> None:
    edgelets = grouper.read_table(DATA / "star.csv")
    affinity = grouper.edgelet_affinity(edgelets)
    write("concepts", [drawn(edgelets), drawn(affinity), drawn(grouper.group_edgelets(affinity))])


def training() -> None:
    images, masks = (
        [grouper.read_image(path) for path in sorted((DATA / "pollen" / folder).iterdir())]
        for folder in ("images", "masks")
    )
    trained = grouper.train(images, masks)
    print(f"pollen: F {trained.before:.3f} before, {trained.after:.3f} after")
    new = grouper.read_image(DATA / "pollen/new.png")
    write("training", [drawn(grouper.find_cells(new, model=model), new) for model in (None, trained.model)])
