"""Getting later steps ready while earlier ones work.

Their modules are imported ahead. On the first run, a second process also compiles the grouping methods.
"""

import sys
from collections.abc import Sequence
from functools import partial
from pkgutil import resolve_name
lazy import subprocess

from grouper import meanwhile
from grouper.pipeline.elements import DEFAULT_ELEMENTS, ELEMENTS
from grouper.pipeline.measures import MEASURES, default_measure
from grouper.pipeline.methods import METHODS, default_method
from grouper.pipeline.options import given_options
from grouper.pipeline.steps import Step
lazy from grouper.jit import on_first_run


def expect(steps: Sequence[Step]) -> None:
    """Say what `steps` will import, and what to compile should this turn out to be the first run."""
    meanwhile.wanted.set(tuple(f"grouper.pipeline.steps.{step.name}" for step in steps))
    rehearsals = [rehearsal for name in later_methods(steps) if (rehearsal := METHODS[name].rehearsal)]
    if rehearsals:
        on_first_run.set(partial(_start, rehearsals))


def later_methods(steps: Sequence[Step]) -> list[str]:
    """The methods that `steps` come to after other work."""
    chosen = {step.name: step.options for step in steps}
    element = ELEMENTS[chosen.get("extract", {}).get("elements", DEFAULT_ELEMENTS)]
    methods = list(element.methods)
    if "affinity" in chosen and "group" in chosen:
        measure = MEASURES[chosen["affinity"]["measure"] or default_measure(element.gives)]
        given = given_options(chosen["group"])
        methods.append(given.get("method") or default_method(measure.gives, given))
    return list(dict.fromkeys(methods))


def _start(rehearsals: list[str]) -> None:
    quiet = subprocess.DEVNULL
    subprocess.Popen([sys.executable, "-Pm", __name__, *rehearsals], stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    for function in sys.argv[1:]:
        resolve_name(function)()
