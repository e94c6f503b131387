"""One self-contained HTML page of a batch's results and failures."""

from collections.abc import Sequence
from html import escape
from importlib import resources
from pathlib import Path

from grouper.io.files import replacing


def write_report(path: Path, cards: Sequence[str], failures: Sequence[tuple[str, str]]) -> None:
    """Write the page from the results' cards, and from each failure's file name and cause."""
    template = resources.files(__name__).joinpath("page.html").read_text("utf-8")
    top, middle, bottom, end = template.split("<!-- fill -->")
    totals = f"{len(cards):,} result{'s' * (len(cards) != 1)}, {len(failures):,} failed"
    rows = "".join(f"<tr><th>{escape(name)}</th><td>{escape(cause)}</td></tr>\n" for name, cause in failures)
    listed = f'<details id="failures" open><summary>Failures</summary><table>\n{rows}</table></details>'
    with replacing(path) as file:
        for part in (top, totals, middle, listed if failures else "", bottom, *cards, end):
            file.write(part.encode(errors="backslashreplace"))
