"""A stack in a batch: each of its pages is an input of its own."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.suffixes import MATRIX_SUFFIXES, TABLE_SUFFIXES, format_suffix
from grouper.pipeline.batch.inputs import Input
from grouper.pipeline.steps import Step
lazy from grouper.io.images import count_pages


def page_by_page(inputs: Iterable[Input], first: Step) -> Iterator[Input]:
    """The inputs, with each stack replaced by its pages if the `first` step reads images and names no page."""
    for given in inputs:
        takes_all = first.name == "extract" and first.options["page"] is None and not given.error
        count = _count(given.path, first.options["project"]) if takes_all else 1
        yield from [given] if count == 1 else (given._replace(page=page) for page in range(1, count + 1))


def on_page(steps: Sequence[Step], page: int | None) -> Sequence[Step]:
    """The steps as `--page` would make them."""
    first, *later = steps
    return steps if page is None else [Step(first.name, first.options | {"page": page}), *later]


def _count(path: Path, project: str | None) -> int:
    """A file that cannot be read counts once, and its task will say why."""
    if format_suffix(path) in (*TABLE_SUFFIXES, *MATRIX_SUFFIXES) or not path.is_file():
        return 1
    try:
        return count_pages(path, project)
    except GrouperError, OSError, MemoryError:
        return 1
