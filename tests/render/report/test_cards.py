"""What a report says of each input."""

import logging
import os
import shlex
from pathlib import Path

import numpy as np
import pytest
import tifffile
from playwright.sync_api import expect
from report_pages import ROWS, download, names, on_screen, table_of
from scenes import objects_of

import grouper
from grouper.pipeline.batch.reporting import fitted_to
from grouper.pipeline.steps import Step

MARKUP = "<img src=x onerror=alert(1)>'\"&amp;<!--<script>$index"


def test_odd_names_stay_text_and_can_be_read(run, picture, show):
    long = "very_" * 40 + "end.png"
    for name in (f"{MARKUP}.png", long, "line\nbreak\u202e.png", os.fsdecode(b"z\xff.png")):
        picture(f"photos/{name}")
    Path(f"photos/{MARKUP}.jpg").touch()
    run("run photos", status=1)
    page = show(run("report").paths[0], width=360)
    spelled = [f"{MARKUP}.jpg", f"{MARKUP}.png", "line\\u000abreak\\u202e.png", long, "z\ufffd.png"]
    assert names(page) == [f"photos/{name}" for name in spelled]
    expect(page.locator("figure").first).to_contain_text("the file is empty")
    assert page.locator("img").count() == 0
    assert page.evaluate("document.body.scrollWidth") <= 360
    assert {row["file"] for row in download(page, "contours")} >= {f"photos/{MARKUP}.png", f"photos/{long}"}
    page.locator("figure").nth(3).click()
    expect(page.get_by_role("heading", name=long)).to_be_in_viewport(ratio=1)


def test_a_bad_file_is_counted_once_until_it_is_mended(run, picture, show):
    for name in ("good", "spoilt", "unscored"):
        picture(f"photos/{name}.png")
    run("run photos --preset edge-map")
    Path("photos/spoilt.png").write_bytes(b"")
    run("run photos --preset edge-map", status=1)
    run("run photos/unscored.png --preset edge-map score --truth photos/spoilt.png", status=1)
    page = show(run("report", status=1).paths[0])
    expect(page.locator("h1")).to_have_text("1 result, 2 failed")
    assert names(page) == ["photos/spoilt.png", "photos/good.png", "photos/unscored.png"]
    picture("photos/spoilt.png")
    run("run photos --preset edge-map")
    expect(show(run("report").paths[0]).locator("h1")).to_have_text("3 results, 0 failed")
    assert len(run("export").paths) == 3


def test_a_warning_of_an_earlier_command_is_shown_once(run, picture, show, monkeypatch):
    monkeypatch.setattr("grouper.elements.edge_maps.extract_edge_map", warning(grouper.extract_edge_map))
    chained = run("run image.png --preset edge-map report").paths[-1]
    for line in ("extract image.png --elements edge-map --force", "affinity --force", "group --force"):
        run(line)
    for report in (chained, run("report").paths[0]):
        page = show(report)
        expect(page.locator("h1")).to_have_text("1 result, 0 failed, 1 with a warning")
        expect(page.locator("figure .warning")).to_have_text(["Warning: it is blurred"])


def warning(extract):
    def warned(*arguments, **options):
        logging.getLogger("grouper").warning("%s: it is blurred", Path("image.png").absolute())
        return extract(*arguments, **options)

    return warned


def test_the_command_that_is_shown_makes_the_result_again(run, picture, show):
    picture("my photos/it's.png")
    groups, _, report = run(["run", "my photos", "--min-length", "3", "report"]).paths
    page = show(report)
    page.get_by_text("How it was made:").click()
    expect(page.locator("#recipes")).to_contain_text(f"Versiongrouper {grouper.__version__}Modelbuilt-in (")
    command = shlex.split(page.locator("#recipes code").text_content())
    assert run([*command[1:], "--dir", "again"]).paths[0].read_bytes() == groups.read_bytes()


@pytest.mark.parametrize(("size", "unit"), [("", "px"), ("--pixel-size 0.5", ""), ("--pixel-size 3nm", "nm")])
def test_the_unit_is_the_exports(run, show, size, unit):
    *_, export, report = run(f"run image.png {size} export --format table report").paths
    assert table_of(export)[0]["unit"] == unit
    page = show(report)
    page.locator("figure").click()
    expect(page.locator("#parts th").nth(2)).to_have_text(f"length ({unit})" if unit else "length")


def test_every_kind_of_result_has_a_picture_and_a_list(run, picture, show):
    Path("links.csv").write_text("source,target\na,b\nb,a\n")
    Path("none.csv").write_text("x,y,angle\n")
    picture("gone.png")
    tifffile.imwrite("thin.tif", 1e300 * np.random.default_rng(0).random((1, 3000)))
    for line in ("image.png --preset object", "gone.png", "gone.png --preset regions", "none.csv", "thin.tif"):
        run(f"run {line}")
    run(f"run {run('synth singleton').paths[0]} --preset popout")
    run("group links.csv --cliques")
    run("group links.csv --method phase")
    Path("gone.png").unlink()
    page = show(run("report").paths[0])
    expect(page.locator("h1")).to_contain_text("8 results, 0 failed")
    for words in ("1: the object, in front", "front area", "one region in each colour", "1 of 169 bars"):
        expect(page.locator("#cards")).to_contain_text(words)

    page.locator("figure").first.click()
    for groups in sorted(Path("grouper-out").glob("*.groups.npz")):
        expect(page.locator("#viewer-recipe")).to_contain_text(groups.name)
        expect(page.locator(f"#parts {ROWS}")).to_have_count(len(grouper.load(groups)))
        decoded = "async ({href}) => { const image = new Image(); image.src = href.baseVal; await image.decode() }"
        page.locator("#stage image").evaluate(decoded)
        page.keyboard.press("ArrowRight")


def test_a_crowded_picture_has_every_object_and_draws_those_in_sight(run, show):
    y, x = np.mgrid[:300, :300]
    grouper.save(objects_of((y // 10 * 30 + x // 10 + 1) * (x % 10 < 6) * (y % 10 < 6)), "many.groups.npz")
    page = show(run("report many.groups.npz").paths[0])
    page.locator("figure").click()
    rings = "paths => paths.map(path => path.getAttribute('d')).join('').split('M').length - 1"
    assert page.locator("#stage .crowded .kept").evaluate_all(rings) == 900
    page.locator("#parts").press("End")
    page.keyboard.press("Enter")
    assert 4 <= page.locator("#stage .kept").evaluate_all(rings) < 100
    page.mouse.click(*on_screen(page.locator("#stage"), 282, 292, 300, 300))
    expect(page.get_by_role("button", name="Reject object 899")).to_be_visible()


def test_a_larger_report_has_smaller_pictures():
    steps = [Step("report", {"pixel_size": None})]
    small, middling, large = (fitted_to(steps, results)[0].options["side"] for results in (10, 1_000, 10_000))
    assert small > middling > large
