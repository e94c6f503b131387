"""A batch's part in a report: how large its pictures may be, and one entry for each input."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from grouper.errors import GrouperError
from grouper.evaluation.totals import Scores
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
    failed = _failed([*earlier, *tally.failures])
    results = []
    with_results = set()
    for path, outcome in tally.outcomes:
        if not outcome.card:
            continue
        result = _result(outcome, outcome.card, tally)
        # What failed in a stack may be another page.
        if failed and not outcome.page and (source := _source(path)) in failed:
            result = result._replace(failure=failed[source].failure)
            with_results.add(source)
        results.append(result)
    return [*(one for source, one in failed.items() if source not in with_results), *results]


def _failed(failures: list[Failure]) -> dict[Path, Input]:
    """Each of the user's files that failed, with all its causes."""
    by_source = defaultdict(list)
    for failure in failures:
        by_source[_source(failure.path)].append(failure)
    return {
        source: Input(own[0].name, failure="; ".join(dict.fromkeys(failure.cause for failure in own)))
        for source, own in by_source.items()
    }


def _result(outcome: Outcome, card: dict[str, Any], tally: Tally) -> Input:
    scores = Scores(*outcome.scores).figures if outcome.scores else {}
    own_names = Path(outcome.source).name, card["head"]["result"]
    notes = [*card["warnings"], *map(tally.viewpoint.scrub, outcome.notes)]
    warnings = dict.fromkeys(_without_subject(note, own_names) for note in notes)
    return Input(outcome.source, card, card["figures"] | scores, list(warnings))


def _without_subject(warning: str, names: Sequence[str]) -> str:
    """A warning without the path in front, if that leads to a file of one of these names."""
    subject, _, cause = warning.partition(": ")
    return cause if cause and Path(subject).name in names else warning


def _source(path: Path) -> Path:
    """The user's file that a stage file was made from, if that can be told. Any other file stands for itself."""
    if STAGED.search(path.name):
        try:
            with stage_files.opened(path) as (_, meta):
                path = find_origin(meta["source"], path).path if meta["source"] else path
        except GrouperError, OSError:
            pass
    return path.resolve()
