"""Rejecting, and the tables that are left."""

from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
import tifffile
from playwright.sync_api import expect
from report_pages import download, table_of
from scenes import disc


def without_names(rows):
    return [{name: cell for name, cell in row.items() if name not in ("file", "plane")} for row in rows]


def test_rejections_outlast_a_reload_and_the_download_is_the_export_without_them(rings, show):
    page = show(rings)
    page.get_by_label("Keep maps/r21.png").click()
    page.locator("figure").nth(2).click()
    page.get_by_label("Keep contour 2").click()
    page.get_by_role("button", name="Close", exact=True).click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_role("searchbox").fill("r33")
    page.wait_for_function("() => !history.state")
    page.reload()
    expect(page.locator("#left-out")).to_have_text("Without the 1 picture and 1 contour that you rejected")

    exported = {radius: table_of(next(rings.parent.glob(f"r{radius}*.table.csv"))) for radius in (25, 29, 33)}
    got = download(page, "contours")
    assert without_names(got) == [*exported[25], exported[29][0], *exported[33]]
    assert [row["file"] for row in got] == [f"maps/r{radius}.png" for radius in (25, 25, 29, 33, 33)]
    summary = download(page, "summary")
    assert [(row["kept"], row["rejected"]) for row in summary] == [("2", "0"), ("1", "1"), ("2", "0")]
    assert float(summary[1]["kept_length"]) == pytest.approx(float(exported[29][0]["length"]))
    assert float(summary[0]["kept_length"]) == pytest.approx(float(summary[0]["total_length"]))


def test_a_review_follows_a_result_into_a_new_report_until_the_result_changes(run, picture, show):
    picture("other.png")
    page = show(run("run image.png other.png --preset edge-map report").paths[-1])
    for name in ("image.png", "other.png"):
        page.get_by_label(f"Keep {name}").click()
    picture("other.png", radius=15)
    run("run other.png --preset edge-map")
    Path("alone.html").write_bytes(run("report").paths[0].read_bytes())
    page.reload()
    expect(page.locator("figure.rejected .name")).to_have_text(["image.png"])


def test_branches_and_objects_come_as_their_exports_with_the_channels_of_each(run, show):
    cross = np.full((120, 120), 220, np.uint8)
    cross[59:62, 10:110] = cross[10:110, 59:62] = 20
    iio.imwrite("cross.png", cross)
    iio.imwrite("a.png", (200 * disc(15)).astype(np.uint8))
    iio.imwrite("b.png", (disc(15)[..., None] * [200, 150, 90]).astype(np.uint8))
    branches = table_of(run("run cross.png --preset ridges --pixel-size 0.5mm export --format branches").paths[-1])
    printed = run("run a.png b.png --preset cells export --format table").paths
    (grey,), (colour,) = (table_of(path) for path in printed if path.name.endswith(".table.csv"))

    page = show(run("report").paths[0])
    assert without_names(download(page, "objects")) == [dict.fromkeys(colour, "") | grey, colour]
    expect(page.locator("figure").first).to_contain_text(f"total area{float(grey['area']):.0f} px²")
    page.locator("figure").last.click()
    page.get_by_label("Keep branch 3").click()
    page.keyboard.press("Escape")
    assert without_names(download(page, "branches")) == [row for row in branches if row["branch"] != "3"]


def test_a_networks_members_are_named_and_stay_text(run, show):
    teams = [["=1+1", "007", 'say "hi", <b>', "+5"], ["@ann", "bo", "çy", "di"]]
    quoted = [['"' + name.replace('"', '""') + '"' for name in team] for team in teams]
    links = [f"{one},{other}\n" for team in quoted for one in team for other in team if one != other]
    Path("=links.csv").write_text("source,target\n" + "".join(links), "utf-8")
    *_, export, report = run("group =links.csv --cliques export --format csv report").paths
    page = show(report)
    for name in (*teams[0], *teams[1]):
        expect(page.locator("figure .legend")).to_contain_text(name)

    got = download(page, "members")
    assert without_names(got) == table_of(export)
    assert {row["file"] for row in got} == {"'=links.csv"} and "'=1+1" in {row["node"] for row in got}
    page.locator("figure").click()
    page.get_by_label("Keep group 1").click()
    page.keyboard.press("Escape")
    assert without_names(download(page, "members")) == [row for row in table_of(export) if row["label"] == "2"]


def test_the_download_of_a_stack_is_the_batchs_own_table(run, show):
    planes = np.array([200 * disc(radius) for radius in (12, 18)], np.uint8)
    tifffile.imwrite("stack.tif", planes, imagej=True, metadata={"axes": "TYX"})
    page = show(run("run stack.tif --preset cells export --format table report").paths[-1])
    expect(page.locator("figcaption .name")).to_have_text(["stack.tif (t=1)", "stack.tif (t=2)"])
    assert download(page, "objects") == table_of(next(Path("grouper-out").glob("table-*.csv")))
