"""Write the samples in data/ and the manual's pictures. Usage: python scripts/make_samples.py"""

import io
from itertools import permutations
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from PIL import Image
from skimage import data

import grouper
from grouper.stimuli import clutter

ROOT = Path(__file__).parent.parent


def star_in_clutter(rng: np.random.Generator) -> np.ndarray:
    """Rows of x, y and angle: 80 edgelets on a five-pointed star among 300 random ones."""
    star = clutter.sample(clutter.polygon(10, (105, 48), -np.pi / 2), (np.arange(80) + rng.random(80)) / 80, rng)
    rows = rng.permutation(np.r_[star, rng.random((300, 3)) * [clutter.SIDE, clutter.SIDE, np.pi]])
    rows[:, 2] %= np.pi
    return rows


def ratings(rng: np.random.Generator) -> str:
    """An edge list of three teams that rate their own members, and four drifters who are rated by nobody."""
    names = [f"{team}{i}" for team, size in (("red", 6), ("green", 5), ("blue", 4), ("x", 4)) for i in range(size)]
    lines = ["source,target,weight"]
    for source, target in permutations(names, 2):
        if source[:-1] == target[:-1] != "x":
            lines.append(f"{source},{target},{rng.uniform(3, 5):.1f}")
        elif target[0] != "x" and rng.random() < 0.25:
            lines.append(f"{source},{target},{rng.uniform(-3, 3):.1f}")
    return "\n".join(lines) + "\n"


def panel(source: np.ndarray | grouper.Edgelets, height: int, measure: str | None = None) -> Image.Image:
    buffer = io.BytesIO()
    image = source if isinstance(source, np.ndarray) else None
    if measure:
        found = grouper.partition(
            grouper.relate(source if image is None else grouper.extract_regions(image), measure=measure)
        )
    else:
        found = grouper.find_contours(source)
    grouper.draw(found, image).savefig(buffer, dpi=200)
    picture = Image.open(buffer).convert("RGB")
    return picture.resize((round(picture.width * height / picture.height), height), Image.Resampling.LANCZOS)


def main() -> None:
    iio.imwrite(ROOT / "data/coffee.jpg", data.coffee(), quality=92)
    iio.imwrite(ROOT / "data/coins.png", data.coins())
    star = ROOT / "data/star.csv"
    np.savetxt(star, star_in_clutter(np.random.default_rng(0)), "%.3f", ",", header="x,y,angle", comments="")
    (ROOT / "data/ratings.txt").write_text(ratings(np.random.default_rng(0)))
    sources = [grouper.read_image(ROOT / "data" / name) for name in ("coffee.jpg", "coins.png")]
    panels = [np.asarray(panel(source, 440)) for source in (*sources, grouper.read_table(star))]
    iio.imwrite(ROOT / "docs/samples.jpg", np.hstack(panels), quality=88, subsampling=0)
    scenes = sources[0], sources[0], grouper.synthesize("layers")[0], grouper.synthesize("incoherent-ground")[0]
    measures = "boundary", "figure", "occlusion", "contrast"
    panels = [np.asarray(panel(scene, 360, measure)) for scene, measure in zip(scenes, measures, strict=True)]
    iio.imwrite(ROOT / "docs/phase.jpg", np.hstack(panels), quality=88, subsampling=0)


if __name__ == "__main__":
    main()
