"""Pictures: their tooltips, the viewer, Back, print, a phone and the keyboard."""

import pytest
from playwright.sync_api import expect
from report_pages import ROWS, names, on_screen, table_of

# The rings' centre.
X, Y = 47.8, 41.1


def test_a_tooltip_has_the_exports_figures_and_goes_when_they_may_be_stale(rings, show):
    page = show(rings, height=700)
    tip = page.get_by_role("tooltip")
    outer = table_of(next(rings.parent.glob("r25*.table.csv")))[0]
    slider = page.locator("#tools").get_by_label("Least salience")
    for upset in (lambda: slider.fill("0.1"), lambda: page.mouse.wheel(0, 20), lambda: page.mouse.move(5, 5)):
        page.mouse.move(*on_screen(page.locator("figure").nth(1), X + 25, Y))
        expect(tip).to_contain_text(f"length {float(outer['length']):.4g} um, area {float(outer['area']):,.0f} um²")
        upset()
        expect(tip).to_be_hidden()
        page.wait_for_timeout(100)
    for least, left in (("0.75", 4), ("1", 0), ("0.2", 8)):
        slider.fill(least)
        expect(page.locator(".kept")).to_have_count(left)


def test_the_viewer_fits_zooms_pans_and_links_the_picture_with_its_list(rings, show):
    page = show(rings, width=1200, height=500)
    page.locator("figure").nth(1).click()
    stage, listed = page.locator("#stage"), page.locator(f"#parts {ROWS}")
    expect(stage.locator("image")).to_be_in_viewport(ratio=0.999)
    expect(listed).to_have_count(2)

    inner = on_screen(stage, X + 12, Y)
    page.mouse.click(*inner)
    expect(listed.nth(1)).to_contain_class("current")
    fitted = stage.locator("image").bounding_box()
    page.mouse.wheel(0, -300)
    page.wait_for_function("least => stage.querySelector('image').getBoundingClientRect().width > least", arg=700)
    assert on_screen(stage, X + 12, Y) == pytest.approx(inner, abs=3)
    page.mouse.down()
    page.mouse.move(inner[0] + 30, inner[1] - 40)
    page.mouse.up()
    assert on_screen(stage, X + 12, Y) == pytest.approx((inner[0] + 30, inner[1] - 40), abs=3)
    page.get_by_role("button", name="Fit").click()
    assert stage.locator("image").bounding_box() == pytest.approx(fitted)

    listed.first.locator("td").nth(2).click()
    marked = stage.locator(".choice").evaluate(
        "path => path.getBBox().width / path.ownerSVGElement.firstChild.getBBox().width"
    )
    assert marked == pytest.approx(0.5, abs=0.02)
    page.get_by_role("dialog").get_by_label("Outlines").uncheck()
    expect(stage.locator(".kept").first).to_be_hidden()


def test_back_closes_the_viewer_and_brings_controls_and_pictures_back_together(rings, show):
    page = show(rings)
    page.get_by_role("searchbox").fill("r2")
    page.locator("#tools").get_by_label("Least salience").fill("0.75")
    page.locator("figure").first.click()
    page.get_by_role("button", name="Next picture").click()
    page.reload()
    expect(page.get_by_role("dialog")).to_have_accessible_name("maps/r25.png")
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()

    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("r2")
    expect(page.locator("#tools").get_by_label("Least salience")).to_have_value("0.75")
    assert len(names(page)) == page.locator("figure .kept").count() == 3


def test_paper_has_the_outlines_of_pictures_that_were_never_on_screen(made_up, show):
    page = show(made_up({f"{number}.png": 1.0 for number in range(70)}), width=600, height=300)
    assert page.locator("figure").count() < 10
    page.evaluate("addEventListener('beforeprint', () => window.printed = cards.querySelectorAll('.kept').length)")
    page.pdf()
    assert page.evaluate("printed") == 140
    page.emulate_media(media="print")
    expect(page.locator(".kept").first).to_be_visible()
    expect(page.get_by_role("searchbox")).to_be_hidden()


def test_on_a_phone_all_is_in_reach(rings, show):
    page = show(rings, width=340, height=640, has_touch=True)
    for within, opener in (("body", "#about summary"), ("#viewer", "figure")):
        page.locator(opener).first.tap()
        assert page.locator(within).evaluate("frame => frame.scrollWidth") <= 340
        for control in page.locator(f"{within} :is(button, select, input):visible:not(table *)").all():
            box = control.bounding_box()
            assert 0 <= box["x"] <= 340 - box["width"]
    page.touchscreen.tap(*on_screen(page.locator("#stage"), X + 21, Y))
    page.get_by_role("button", name="Reject contour 1").tap()
    expect(page.locator("#parts-title")).to_have_text("2 contours, 1 rejected")


def test_the_keyboard_alone_opens_rejects_and_returns(rings, show):
    page = show(rings)
    stops = []
    while "cards" not in stops:
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.id"))
        assert len(stops) < 50
    for key in ("ArrowRight", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_have_accessible_name("maps/r29.png")
    expect(page.locator(f"#parts {ROWS}")).to_have_count(2)
    for key in ("ArrowDown", "ArrowDown", "x", "Escape"):
        page.keyboard.press(key)
    expect(page.locator("#cards:focus .current")).to_contain_text("2 contours, 1 rejected")
    page.keyboard.press("x")
    expect(page.locator("figure.rejected .name")).to_have_text("maps/r29.png")
