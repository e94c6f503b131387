"""What holds for every public function: its docstring, its example, and its answer to a wrong argument."""

import doctest
import inspect
import re
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import grouper

FUNCTIONS = {name: value for name in grouper.__all__ if inspect.isfunction(value := getattr(grouper, name))}
FUNCTIONS["from_arrays"] = grouper.Edgelets.from_arrays


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent.parent / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def run_example(name, face=grouper):
    names = {"grouper": face, "np": np, "Path": Path}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(FUNCTIONS[name]), names, name, None, None)
    return doctest.DocTestRunner().run(example)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_described(name):
    section = inspect.getdoc(FUNCTIONS[name]).partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    described = {word for line in re.findall(r"(?m)^[\w, ]+", section) if line[0] != " " for word in line.split(",")}
    assert {word.strip() for word in described} == set(inspect.signature(FUNCTIONS[name]).parameters)


@cache
def wrong_things():
    edgelets, _ = grouper.synthesize("circle", clutter=0)
    matrix = 1 - np.eye(3)
    results = grouper.Network(matrix), edgelets, grouper.find_contours(edgelets), grouper.ess_groups(matrix)
    return None, "text", 2.5, object(), matrix, [matrix[0], "ragged"], *results


class Recorder:
    """Stands for the package in an example, and keeps the arguments of the call to one function."""

    def __init__(self, name):
        self.name, self.arguments = name, None

    def __getattr__(self, name):
        if name == "Edgelets" and self.name == "from_arrays":
            return self
        return self.call if name == self.name else getattr(grouper, name)

    def call(self, *args, **kwargs):
        self.arguments = inspect.signature(FUNCTIONS[self.name]).bind(*args, **kwargs)
        return FUNCTIONS[self.name](*args, **kwargs)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs_and_a_wrong_argument_in_it_is_refused(name):
    recorder = Recorder(name)
    assert not run_example(name, recorder).failed
    right = recorder.arguments
    escaped = []
    for parameter in right.signature.parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            continue
        for thing in wrong_things():
            wrong = inspect.BoundArguments(right.signature, right.arguments | {parameter.name: thing})
            wrong.apply_defaults()
            try:
                FUNCTIONS[name](*wrong.args, **wrong.kwargs)
            except grouper.GrouperError, FileNotFoundError:
                pass
            except Exception as error:
                escaped.append(f"{parameter.name}={type(thing).__name__}: {error!r}")
    assert not escaped


def test_an_array_stands_for_a_network_and_a_network_for_an_array():
    matrix = np.kron(np.eye(2), np.ones((4, 4))) - np.eye(8)
    for function in (grouper.group_network, grouper.partition_network, grouper.ess_groups, grouper.phase_groups):
        assert np.array_equal(function(matrix).labels, function(grouper.Network(matrix)).labels)
