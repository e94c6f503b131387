"""One table of everything that a batch measured, joined from the tables of its inputs."""

import csv
import logging
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grouper.io.publishing import publish
from grouper.io.spreadsheets import write_table
from grouper.pipeline.batch.task import Outcome
from grouper.pipeline.formats import FORMATS
from grouper.pipeline.steps import Step

# An input's outcome, and its own table.
type Part = tuple[Outcome, Path]


def pool_tables(outcomes: Sequence[Outcome], steps: Sequence[Step], folder: Path, batch_hash: str) -> None:
    """Write a table for each export that is pooled. Inputs that were up to date count too, and failed ones do not."""
    formats = [step.options["format"] for step in steps if step.name == "export"]
    pooled = [name for name in formats if name and FORMATS[name].pooled]
    succeeded = [outcome for outcome in outcomes if outcome.status != "failed"]
    for index, name in enumerate(pooled):
        parts = [(outcome, folder / outcome.tables[index]) for outcome in succeeded]
        repeat = pooled[: index + 1].count(name)
        wanted = folder / f"{name}-{batch_hash}{f'-{repeat}' if repeat > 1 else ''}.csv"
        target = publish(wanted, partial(_write, parts=parts))
        failed = len(outcomes) - len(succeeded)
        lacking = f", without the {failed:,} that failed," if failed else ""
        logging.getLogger("grouper").info("the table of all inputs%s is %s", lacking, target)


def _write(path: Path, parts: list[Part]) -> None:
    """Inputs may differ in their channels, so the columns are those that any of them has."""
    front = ["file", "plane", *["place"] * any(outcome.place for outcome, _ in parts)]
    columns = list(dict.fromkeys([*front, *(name for _, table in parts for name in _header(table))]))
    rows = ([row.get(name) for name in columns] for part in parts for row in _rows(*part))
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        write_table(file, columns, rows)


def _header(table: Path) -> list[str]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return next(csv.reader(file))


def _rows(outcome: Outcome, table: Path) -> Iterator[dict[str, Any]]:
    front = {"file": outcome.source, "plane": outcome.page or 1, "place": outcome.place}
    with table.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            yield front | row
