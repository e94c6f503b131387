"""The size and speed of a large report, in Chromium. Usage: python -m scripts.measure.report FOLDER [PRESET [COUNT]]

The results of a few of the folder's images are repeated under other names. Times are CPU seconds of the whole browser,
and in brackets those of the clock.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from itertools import cycle
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from grouper.cli import main as grouper
from grouper.io.privacy import Viewpoint
from grouper.pipeline.batch.reporting import fitted_to
from grouper.pipeline.chain import run_steps
from grouper.pipeline.steps import Step
from grouper.render.report.page import Input, write_report

IMAGES = 8
FRAMES = 60
NEXT_FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
SCROLL = f"""async frame => {{
  for (let count = 0; count < {FRAMES}; count++) {{
    document.querySelector(frame).scrollBy(0, 60);
    await new Promise(requestAnimationFrame);
  }}
}}"""


def write_large(images: Path, preset: str, count: int, folder: Path) -> Path:
    few = [str(path) for path in sorted(images.iterdir())[:IMAGES]]
    with redirect_stdout(None):
        grouper.main(["run", *few, "--preset", preset, "--dir", str(folder), "--jobs", "1"], standalone_mode=False)
    steps = fitted_to([Step("report", {"pixel_size": None})], count)
    cards = [run_steps(path, steps, folder, Viewpoint.of()).card for path in sorted(folder.glob("*.groups.npz"))]
    inputs = []
    for number, card in zip(range(count), cycle(cards)):
        own = card | {"head": card["head"] | {"id": str(number)}}
        inputs.append(Input(f"images/{number:05}.png", own, card["figures"]))
    write_report(folder / "report.html", inputs)
    return folder / "report.html"


def browser_seconds() -> float:
    processes = [process for process in psutil.Process().children(recursive=True) if "chrom" in process.name()]
    return sum(sum(process.cpu_times()[:2]) for process in processes)


@contextmanager
def timed(page: Page, what: str, times: int = 1) -> Iterator[None]:
    """Print how long it takes to do something and draw the next frame."""
    used, started = browser_seconds(), time.perf_counter()
    yield
    page.evaluate(NEXT_FRAME)
    print(f"{what}: {(browser_seconds() - used) / times:.3f} ({(time.perf_counter() - started) / times:.3f})")


def use(page: Page, report: Path) -> None:
    with timed(page, "reading the whole file"):
        with timed(page, "table and first pictures"):
            page.goto(report.as_uri(), wait_until="commit")
            page.wait_for_function("() => document.querySelector('figure image')")
        page.wait_for_load_state()
    with timed(page, "sorting"):
        page.evaluate("document.querySelector('#inputs th.number button').click()")
    for what, frame in (("table", "#inputs"), ("pictures", "html")):
        with timed(page, f"a frame of scrolling the {what}", FRAMES):
            page.evaluate(SCROLL, frame)
    page.get_by_role("searchbox").focus()
    with timed(page, "a letter of a search", 4):
        page.keyboard.type("0123")
    with timed(page, "opening the viewer"):
        page.evaluate("document.querySelector('figure').click()")
    with timed(page, "downloading the table"), page.expect_download(timeout=0):
        page.evaluate("document.querySelector('#downloads button').click()")


def main(images: str, preset: str = "contours", count: str = "10000") -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        report = write_large(Path(images), preset, int(count), Path(scratch))
        print(f"{int(count):,} results: {report.stat().st_size / 1e6:.0f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1366, "height": 900})
        # The browser's own start is not the page's.
        time.sleep(5)
        use(page, report)


if __name__ == "__main__":
    main(*sys.argv[1:])
