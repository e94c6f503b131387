"""Every row of every table names something real, and what follows from the rows is right."""

import inspect
from pkgutil import resolve_name

import pytest

from grouper.cli import main
from grouper.pipeline.elements import ELEMENTS
from grouper.pipeline.formats import FORMATS
from grouper.pipeline.measures import MEASURES
from grouper.pipeline.methods import METHODS, default_method
from grouper.pipeline.presets import PRESETS
from grouper.pipeline.steps import Step
from grouper.pipeline.warm_up import later_methods


def options_of(command):
    return {param.name for param in main.commands[command].params}


@pytest.mark.parametrize(("table", "command"), [(ELEMENTS, "extract"), (MEASURES, "affinity")])
def test_a_rows_options_are_its_functions_and_its_commands(table, command):
    for row in table.values():
        assert set(row.options) <= set(inspect.signature(resolve_name(row.function)).parameters)
        assert set(row.options) <= options_of(command)


def test_methods_and_formats_name_functions():
    for row in METHODS.values():
        assert row.rehearsal is None or callable(resolve_name(row.rehearsal))
        for use in row.uses.values():
            assert callable(resolve_name(use.function))
            assert set(use.options) <= options_of("group")
    assert all(callable(resolve_name(writer)) for row in FORMATS.values() for writer in row.writers.values())


def test_a_presets_measure_takes_its_elements():
    for preset in PRESETS.values():
        elements = ELEMENTS[preset.options.get("elements", "edgelets")]
        assert elements.gives in MEASURES[preset.options["measure"]].takes


def test_the_default_method_follows_the_input_and_the_options():
    assert default_method("links", []) == "ess"
    assert default_method("links", ["regularization"]) == "phase"
    assert default_method("links", ["threshold"]) == "ess"
    assert default_method("relations", ["alpha"]) == "phase"
    assert default_method("network", ["groups", "repulsion"]) == "phase"


@pytest.mark.parametrize(
    ("elements", "measure", "method", "expected"),
    [("edgelets", None, None, "ess"), ("edgelets", "wt", "phase", "phase"), ("bars", "contrast", None, "phase")],
)
def test_a_first_run_compiles_the_method_that_it_will_use(elements, measure, method, expected):
    extract = Step("extract", {"elements": elements})
    group = Step("group", {"method": method})
    assert later_methods([extract, Step("affinity", {"measure": measure}), group]) == [expected]
    assert later_methods([extract]) == later_methods([group]) == []
