"""Write the samples in data/ and the manual's pictures. Usage: python -m scripts.make_samples"""

import io
import shutil
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright
from skimage import data

import grouper
from grouper.evaluation.stimuli import clutter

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


def fitted(picture: Image.Image, height: int) -> np.ndarray:
    size = round(picture.width * height / picture.height), height
    return np.asarray(picture.convert("RGB").resize(size, Image.Resampling.LANCZOS))


def panel(source: np.ndarray | grouper.Edgelets, height: int, measure: str | None = None) -> np.ndarray:
    """A source before any grouping, or after that of a measure or of "contours" or "ridges"."""
    buffer = io.BytesIO()
    image = source if isinstance(source, np.ndarray) else None
    if measure is None and image is not None:
        return fitted(Image.fromarray(image), height)
    if measure is None:
        found = source
    elif measure in ("contours", "ridges"):
        found = grouper.find_contours(grouper.extract_ridges(source) if measure == "ridges" else source)
    else:
        found = grouper.partition(
            grouper.relate(source if image is None else grouper.extract_regions(image), measure=measure)
        )
    grouper.draw(found, image).savefig(buffer, dpi=200)
    return fitted(Image.open(buffer), height)


def write(name: str, *rows: list[np.ndarray]) -> None:
    pixels = np.vstack(
        [np.hstack([np.pad(one, ((3, 3), (3, 3), (0, 0)), constant_values=255) for one in row]) for row in rows]
    )
    iio.imwrite(ROOT / f"docs/{name}.jpg", pixels, quality=86, subsampling=0)


def photograph_report() -> None:
    """A report of some fibres and a bad file, above its viewer. This needs Chromium."""
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch) / "fibres"
        folder.mkdir()
        for seed in range(1, 13):
            picture = grouper.synthesize("fibres", rng=seed)[0]
            iio.imwrite(folder / f"field {seed:02}.png", picture)
        (folder / "field 13.png").touch()
        line = "run fibres --preset ridges --pixel-size 0.1um report"
        subprocess.run([sys.executable, "-m", "grouper", *line.split()], cwd=scratch)

        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1300, "height": 850})
        page.goto(next(Path(scratch).glob("*/*.html")).as_uri())
        page.get_by_role("button", name="total length").click()
        overview = iio.imread(page.screenshot())

        page.set_viewport_size({"width": 1300, "height": 680})
        page.locator("figure").first.click()
        page.get_by_role("button", name="length (um)", exact=True).click()
        for key in ("ArrowDown", "ArrowDown", "x", "ArrowUp"):
            page.locator("#parts").press(key)
        viewer = iio.imread(page.screenshot())
        rule = np.full((4, 1300, 3), 90, np.uint8)
        write("report", [overview[..., :3]], [rule], [viewer[..., :3]])


def main() -> None:
    iio.imwrite(ROOT / "data/coffee.jpg", data.coffee(), quality=92)
    iio.imwrite(ROOT / "data/coins.png", data.coins())
    star = ROOT / "data/star.csv"
    np.savetxt(star, star_in_clutter(np.random.default_rng(0)), "%.3f", ",", header="x,y,angle", comments="")
    (ROOT / "data/ratings.txt").write_text(ratings(np.random.default_rng(0)))
    sources = [grouper.read_image(ROOT / "data" / name) for name in ("coffee.jpg", "coins.png")]
    scenes = *sources, grouper.synthesize("fibres", rng=1)[0], grouper.read_table(star)
    after = [
        panel(*pair) for pair in zip(scenes, [280] * 4, ("contours", "contours", "ridges", "contours"), strict=True)
    ]
    write("samples", [panel(scene, 280) for scene in scenes], after)
    write(
        "ridges", [panel(scene, 400, measure) for scene in (scenes[2], data.retina()) for measure in (None, "ridges")]
    )
    photograph_report()
    scenes = sources[0], sources[0], grouper.synthesize("layers")[0], grouper.synthesize("incoherent-ground")[0]
    measures = "boundary", "figure", "occlusion", "contrast"
    write("phase", [panel(scene, 360, measure) for scene, measure in zip(scenes, measures, strict=True)])


if __name__ == "__main__":
    main()
