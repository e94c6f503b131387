"""The files in format-1/ were written by grouper 0.1.0. Never make them again."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grouper import load, save
from grouper.cli import main

FOLDER = Path(__file__).parent / "format-1"
NEXT = {"edgelets": "affinity", "regions": "affinity", "affinity": "group", "groups": "export"}


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.npz")), ids=lambda path: path.name)
def test_a_released_file_opens_whole_and_goes_on(path, tmp_path, monkeypatch):
    save(load(path), tmp_path / "again.npz")
    with np.load(path) as before, np.load(tmp_path / "again.npz") as after:
        np.testing.assert_equal(*({key: files[key] for key in files if key != "meta"} for files in (after, before)))
    monkeypatch.chdir(shutil.copytree(FOLDER, tmp_path / "copy"))
    for command in ("render", NEXT[path.name.split(".")[-2]], "info"):
        done = CliRunner().invoke(main, [command, path.name], catch_exceptions=False)
        assert done.exit_code == 0 and "without its" not in done.stderr, done.stderr
    assert "(unchanged)" in done.stdout
