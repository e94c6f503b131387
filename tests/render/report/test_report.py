"""The report, in headless Chromium. Without that browser these are skipped, unless CI is set."""

import os
import shutil
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
import tifffile
from playwright.sync_api import expect, sync_playwright
from scenes import disc

from grouper import load

HOSTILE = "<img src=x onerror=alert(1)>'\"&amp;<script>alert(2)"


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page away from its results. It must raise no error or dialog, and load nothing else."""
    page, mishaps = browser.new_page(offline=True), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda mishap: mishaps.append(mishap))
    page.on("request", lambda request: request.url.endswith("alone.html") or mishaps.append(request.url))

    def show(path):
        page.goto(Path(shutil.copy(path, tmp_path / "alone.html")).as_uri())
        return page

    yield show
    page.close()
    assert not mishaps


def test_hovering_shows_a_contours_figures_and_the_slider_hides_faint_ones(run, show):
    chances = disc(26.5) - disc(23.5) + 0.55 * (disc(13.5) - disc(10.5))
    iio.imwrite("rings.png", (255 * chances).astype(np.uint8))
    groups, _, report = run("run rings.png --preset edge-map --pixel-size 2um report").paths
    page, outer = show(report), load(groups).contours[0]
    expect(page.locator("g:visible")).to_have_count(2)
    box = page.locator("img").bounding_box()
    zoom = box["height"] / 80
    page.mouse.move(box["x"] + box["width"] / 2 + (47.8 + 25 - 50) * zoom, box["y"] + 41.1 * zoom)
    expect(page.get_by_role("tooltip")).to_contain_text(
        f"length {2 * outer.length:.4g} um, area {4 * outer.area:.4g} um²"
    )
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    expect(page.get_by_role("tooltip")).to_be_hidden()
    for least, left in (("0.75", 1), ("1", 0), ("0.2", 2)):
        page.get_by_label("Least salience").fill(least)
        expect(page.locator("g:visible")).to_have_count(left)


def test_names_stay_text_and_failures_have_their_causes(run, picture, show):
    picture(f"photos/{HOSTILE}.png")
    picture("photos/plain.png")
    Path(f"photos/{HOSTILE}.jpg").touch()
    run("run photos", status=1)
    page = show(run("report").paths[0])
    assert page.locator("figcaption b").all_text_contents() == [f"photos/{HOSTILE}.png", "photos/plain.png"]
    assert page.locator("#failures tr > *").all_text_contents() == [f"photos/{HOSTILE}.jpg", "the file is empty"]
    assert (page.locator("img").count(), page.locator("script").count()) == (2, 1)
    page.get_by_label("Name").fill("PLAIN")
    expect(page.locator("figure:visible")).to_have_count(1)
    picture(f"photos/{HOSTILE}.jpg")
    run("run photos")
    expect(show(run("report").paths[0]).locator("h1")).to_have_text("3 results, 0 failed")
    assert len(run("export").paths) == 3


def test_every_kind_of_result_has_a_picture(run, picture, show):
    Path("links.csv").write_text("source,target\na,b\nb,a\n")
    Path("none.csv").write_text("x,y,angle\n")
    picture("gone.png")
    tifffile.imwrite("thin.tif", 1e300 * np.random.default_rng(0).random((1, 3000)))
    for line in ("image.png --preset object", "gone.png", "gone.png --preset regions", "none.csv", "thin.tif"):
        run(f"run {line}")
    run(f"run {run('synth star').paths[0]}")
    run(f"run {run('synth singleton').paths[0]} --preset popout")
    run("group links.csv")
    Path("gone.png").unlink()
    page = show(run("report").paths[0])
    expect(page.locator("h1")).to_have_text("8 results, 0 failed")
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth > 40)")
    expect(page.locator("g[aria-label^='region 1: area']")).to_have_count(2)
