"""A batch's part in a report: how large its pictures may be, and one entry for each input."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.origins import find_origin
from grouper.io.publishing import publish
from grouper.io.results_folder import STAGED
from grouper.pipeline.batch.records import Failure
from grouper.pipeline.batch.tally import Tally
from grouper.pipeline.batch.task import Outcome
from grouper.pipeline.steps import Step
lazy from grouper.io import stage_files
lazy from grouper.render.report.page import Input, write_report

# For a report of up to this many results, the most pixels along a side of each picture; and for any larger one.
SIDES = frozendict({100: 1600, 2_000: 640})
LEAST_SIDE = 240


def fitted_to(steps: Sequence[Step], results: int) -> list[Step]:
    """The steps, with a report's pictures at a size for this many results, and its unit that of an export before it."""
    side = next((side for most, side in SIDES.items() if results <= most), LEAST_SIDE)
    fitted = []
    exported_in = None
    for name, options in steps:
        if name == "export":
            exported_in = options["pixel_size"] or exported_in
        if name == "report":
            options = {"pixel_size": options["pixel_size"] or exported_in, "side": side}
        fitted.append(Step(name, options))
    return fitted


def report(wanted: Path, tally: Tally, earlier: Sequence[Failure] = ()) -> Path:
    """Write the page of a batch and of the failures of earlier commands. Returns where it is."""
    return publish(wanted, partial(write_report, inputs=_inputs(tally, earlier)))


def _inputs(tally: Tally, earlier: Sequence[Failure]) -> list[Input]:
    """The failures first. A file that failed at several steps, or that also has a result, is there once."""
    failures: dict[Path, Failure] = {}
    for failure in (*earlier, *tally.failures):
        failures.setdefault(_source(failure.path), failure)

    results = []
    with_results = set()
    for path, outcome in tally.outcomes:
        if outcome.card and outcome.page:
            # What failed may be another page of its stack.
            results.append(_result(outcome, tally))
        elif outcome.card:
            source = _source(path) if failures else path
            cause = failures[source].cause if source in failures else ""
            results.append(_result(outcome, tally)._replace(failure=cause))
            with_results.add(source)
    lost = (failure for source, failure in failures.items() if source not in with_results)
    return [*(Input(failure.name, failure=failure.cause) for failure in lost), *results]


def _result(outcome: Outcome, tally: Tally) -> Input:
    card = outcome.card
    assert card is not None
    scores = outcome.scores[0] if outcome.scores else {}
    warnings = [*card["warnings"], *map(tally.viewpoint.scrub, outcome.notes)]
    return Input(card["name"], card, card["figures"] | scores, list(dict.fromkeys(_causes(warnings, card))))


def _causes(warnings: list[str], card: dict) -> Iterator[str]:
    """Warnings without the name of the input or its result in front, which its card has anyway."""
    names = Path(card["name"]).name, card["head"]["result"]
    for warning in warnings:
        subject, _, cause = warning.partition(": ")
        yield cause if cause and Path(subject).name in names else warning


def _source(path: Path) -> Path:
    """The user's file that a stage file was made from, if that can be told. Any other file stands for itself."""
    if STAGED.search(path.name):
        try:
            with stage_files.opened(path) as (_, meta):
                path = find_origin(meta["source"], path).path if meta["source"] else path
        except GrouperError, OSError:
            pass
    return path.resolve()
