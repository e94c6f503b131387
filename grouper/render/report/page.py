"""The page: an index of all inputs, the style and the script, and then each result's card.

The cards come last and are read only when they are shown, so the page works before its file has been read to the end.
"""

import json
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from grouper.io.files import key, replacing
from grouper.io.spreadsheets import FORMULA, NUMBER
from grouper.render.report.figures import MEANINGS

# They become one style sheet and one script, in this order.
STYLES = ("page", "tables", "histogram", "pictures", "cards", "viewer", "phones", "paper")
SCRIPTS = (
    *("dom", "words", "data", "review", "state", "selection", "lists", "overlay", "tooltip"),
    *("histogram", "table", "inputs", "cards", "zoom", "parts", "viewer", "download", "about", "main"),
)


class Input(NamedTuple):
    """An input as the page shows it. It has a card, or the cause of its failure, or both.

    Attributes
    ----------
    card
        What `make_card` gave.
    figures
        Its figures in the summary.
    """

    name: str
    card: Mapping[str, Any] | None = None
    figures: Mapping[str, Any] = frozendict()
    warnings: Sequence[str] = ()
    failure: str = ""


def write_report(path: Path, inputs: Sequence[Input]) -> None:
    """Write the page."""
    files = resources.files("grouper.render.report")
    top = Template(files.joinpath("page.html").read_text("utf-8")).substitute(
        style="\n".join(files.joinpath(f"styles/{name}.css").read_text("utf-8") for name in STYLES),
        index=embedded(_index(inputs)),
        script="\n".join(files.joinpath(f"scripts/{name}.js").read_text("utf-8") for name in SCRIPTS),
    )
    with replacing(path) as file:
        file.write(top.encode())
        file.write(b"<div hidden>\n")
        for number, one in enumerate(inputs):
            if one.card:
                file.write(f'<script type="application/json" id="card-{number}">{one.card["body"]}</script>\n'.encode())
        file.write(b"</div>\n</body>\n</html>\n")


def embedded(data: Any) -> str:
    """JSON that cannot end its `script` element. A byte of a file's name that is no text is replaced."""
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    return text.encode(errors="surrogateescape").decode(errors="replace").replace("<", "\\u003c")


def _index(inputs: Sequence[Input]) -> dict[str, Any]:
    """All that the table shows. A figure has a column for each unit that it comes in."""
    columns: dict[tuple[str, str], int] = {}
    recipes: dict[str, int] = {}
    rows = []
    for one in inputs:
        row: dict[str, Any] = {"name": one.name, "warnings": one.warnings, "failure": one.failure, "figures": {}}
        if one.card:
            row |= one.card["head"]
            row["recipe"] = recipes.setdefault(json.dumps(one.card["recipe"]), len(recipes))
            for name, value in one.figures.items():
                if value is not None and value == value:
                    column = columns.setdefault((name, one.card["units"].get(name, "")), len(columns))
                    row["figures"][column] = value
        rows.append(row)
    return {
        "id": key([row.get("id", row["name"]) for row in rows]),
        "columns": [{"name": name, "unit": unit} for name, unit in columns],
        "recipes": list(map(json.loads, recipes)),
        "meanings": dict(MEANINGS),
        "formula": {"starts": FORMULA, "unless": NUMBER.pattern},
        "rows": rows,
    }
