"""The manual's picture of the report."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from playwright.sync_api import sync_playwright

import grouper
from scripts.samples.sheets import write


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
