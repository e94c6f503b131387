"""Reports in headless Chromium. Without that browser these tests are skipped, unless CI is set."""

import contextlib
import os
import shutil
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect, sync_playwright
from scenes import disc

from grouper.cli import main
from grouper.io.privacy import Viewpoint
from grouper.pipeline.chain import run_steps
from grouper.pipeline.steps import Step
from grouper.render.report.page import Input, write_report

# A busy machine may be slow to draw.
expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page away from its results. It must raise no error or dialog, and load nothing else."""
    contexts, mishaps = [], []

    def show(path, width=1200, height=800, **options):
        contexts.append(browser.new_context(offline=True, viewport={"width": width, "height": height}, **options))
        page = contexts[-1].new_page()
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda mishap: mishaps.append(mishap))
        page.on("request", lambda request: request.url.endswith("alone.html") or mishaps.append(request.url))
        page.goto(Path(shutil.copy(path, tmp_path / "alone.html")).as_uri())
        return page

    yield show
    for context in contexts:
        context.close()
    assert not mishaps


@pytest.fixture(scope="package")
def rings(tmp_path_factory):
    """The report of four maps, each of a clear ring of the radius in its name round a faint one; and their tables."""
    folder = tmp_path_factory.mktemp("rings")
    with contextlib.chdir(folder):
        Path("maps").mkdir()
        for radius in (21, 25, 29, 33):
            chances = disc(radius + 1.5) - disc(radius - 1.5) + 0.55 * (disc(13.5) - disc(10.5))
            iio.imwrite(f"maps/r{radius}.png", (255 * chances).astype(np.uint8))
        line = "run maps --jobs 1 --preset edge-map export --format table --pixel-size 2um report"
        printed = CliRunner().invoke(main, line, catch_exceptions=False).stdout.splitlines()
    return folder / printed[-1]


@pytest.fixture
def made_up(rings, tmp_path):
    """Write a report of one of the rings' cards under these names, with these lengths."""
    groups = next(rings.parent.glob("r25*.groups.npz"))
    card = run_steps(groups, [Step("report", {"pixel_size": None, "side": 240})], rings.parent, Viewpoint.of()).card

    def write(lengths):
        inputs = []
        for name, length in lengths.items():
            inputs.append(Input(name, card | {"head": card["head"] | {"id": name}}, {"total_length": length}))
        write_report(tmp_path / "made.html", inputs)
        return tmp_path / "made.html"

    return write
