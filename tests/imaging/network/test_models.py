"""Model files."""

import hashlib

import numpy as np
import pytest

from grouper.errors import GrouperError
from grouper.imaging.network import evidence, load_model, model_record
from grouper.imaging.network.models import SHIPPED, model_bytes

PLANES = np.random.default_rng(0).random((1, 20, 20))


def cell_arrays(inside):
    """A model for cells alone, whose `inside` is a constant with these log odds."""
    arrays = {name: array for name, array in load_model().arrays.items() if name.startswith(("encoder", "cells"))}
    return arrays | {"cells.inside.weight": np.zeros((4, 3, 3, 32)), "cells.inside.bias": np.full(4, inside, "f4")}


def test_the_shipped_weights_are_small_and_say_where_they_came_from():
    assert SHIPPED.stat().st_size <= 10_000_000
    first_round = load_model().about["start"]
    assert first_round["start"] == "timm/resnet18.a1_in1k"


def test_a_model_gives_its_own_maps_and_the_shipped_one_the_rest(tmp_path):
    path = tmp_path / "own.model.npz"
    path.write_bytes(model_bytes(cell_arrays(0), {}))
    maps = evidence(PLANES, ["boundary", "inside", "figure"], path)
    assert (maps["inside"] == 0.5).all()
    for name, shipped in evidence(PLANES, ["boundary", "figure"]).items():
        np.testing.assert_array_equal(maps[name], shipped)
    assert model_record(path) == {"name": "own.model.npz", "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}

    path.write_bytes(model_bytes(cell_arrays(9), {"again": True}))
    assert (evidence(PLANES, ["inside"], path)["inside"] > 0.99).all()


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "there is no model file"),
        (lambda path: path.write_bytes(b""), "not a model"),
        (lambda path: path.write_bytes(SHIPPED.read_bytes()[:100_000]), "not a model"),
        (lambda path: np.savez(path, labels=np.zeros(3)), "not a model"),
        (lambda path: np.savez(path, about=np.array([{}])), "not a model"),
        (lambda path: path.write_bytes(model_bytes(cell_arrays(np.nan), {})), "not a model"),
        (lambda path: path.write_bytes(model_bytes({}, {"format": 2})), "another version"),
    ],
)
def test_what_is_not_a_model_is_refused_by_name(write, cause, tmp_path):
    write(tmp_path / "bad.npz")
    with pytest.raises(GrouperError, match=cause) as caught:
        load_model(tmp_path / "bad.npz")
    assert "bad.npz" in str(caught.value)
