"""Reading a report as its user would."""

import csv
from pathlib import Path

ROWS = "tbody:not(.gap) tr"


def table_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=f"Download {name}").click()
    return table_of(started.value.path())


def names(page):
    """The inputs in the table, which must be those of the cards."""
    listed = page.locator("#inputs .pinned .name").all_text_contents()
    assert listed == page.locator("figcaption .name").all_text_contents()
    return listed


def on_screen(picture, x, y, width=100, height=80):
    """Where a pixel of an image is, in the `svg` that shows it."""
    box = picture.locator("image").bounding_box()
    return box["x"] + (x + 0.5) / width * box["width"], box["y"] + (y + 0.5) / height * box["height"]
