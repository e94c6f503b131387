"""The table, the search and the histogram."""

import re

import pytest
from playwright.sync_api import expect
from report_pages import ROWS, names


def test_a_heading_sorts_the_table_and_the_pictures(rings, show):
    page = show(rings)
    rising = [f"maps/r{radius}.png" for radius in (21, 25, 29, 33)]
    heading = page.get_by_role("button", name="total length (um)")
    heading.click()
    assert names(page) == rising[::-1]
    heading.click()
    assert names(page) == rising
    page.locator(f"#inputs {ROWS}").nth(2).get_by_text("maps/r29").click()
    expect(page.get_by_role("dialog")).to_have_accessible_name("maps/r29.png")


def test_a_file_is_found_however_its_name_is_typed(made_up, show):
    files = ["a/11.png", "a/1.png", "b/Cafe\u0301  (1).PNG", "b/stra\u00dfe.tif", "c/contour.png"]
    page = show(made_up(dict.fromkeys(files, 1.0)))
    for typed, found in {
        "1.png": ["a/1.png", "a/11.png"],
        " caf\u00e9 (1).png ": ["b/Caf\u00e9  (1).PNG"],
        "STRASSE": ["b/stra\u00dfe.tif"],
        '"C:\\data\\a\\11.png"': ["a/11.png"],
        "*.tif": ["b/stra\u00dfe.tif"],
        "contour": ["c/contour.png"],
        "[": [],
    }.items():
        page.get_by_role("searchbox").fill(typed)
        assert names(page) == found
    expect(page.get_by_text("No input fits")).to_be_visible()


@pytest.mark.parametrize("lengths", [[0.1 * k for k in range(12)] + [0.3, 0.6, 0.7], [1, 2, 2, 3, 10, 40], [7.5, 7.5]])
def test_each_bar_picks_the_inputs_that_it_counts(made_up, show, lengths):
    page = show(made_up({f"{number}.png": length for number, length in enumerate(lengths)}))
    picked = []
    for bar in page.locator("#bars button:enabled").all():
        bar.click()
        assert len(names(page)) == int(re.search(r": (\d+) input", bar.get_attribute("title"))[1])
        picked += [lengths[int(name.removesuffix(".png"))] for name in names(page)]
    assert sorted(picked) == sorted(lengths)


def test_among_thousands_only_those_in_sight_exist_and_all_are_in_reach(made_up, show):
    page = show(made_up({f"{number}.png": 1e4 if number == 2345 else number % 97 + 0.5 for number in range(3000)}))
    assert page.locator("figure").count() < 40 and page.locator(f"#inputs {ROWS}").count() < 40
    for frame in ("#inputs", "#cards"):
        page.locator(frame).press("End")
        expect(page.locator(frame).get_by_text("2999.png", exact=True)).to_be_in_viewport()

    before = page.evaluate("scrollY")
    page.keyboard.press("x")
    assert page.evaluate("scrollY") == before
    page.locator("#bars button").last.click()
    assert names(page) == ["2345.png"]
    page.get_by_label("To", exact=True).fill("1")
    page.get_by_label("From").fill("")
    page.get_by_role("button", name="Reject these 31").click()
    expect(page.locator("#left-out")).to_contain_text("32 pictures")
