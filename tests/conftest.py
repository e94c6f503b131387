import os
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import settings
from scenes import disc

from grouper.cli import main

# Tests run side by side, so PyTorch takes one core in each.
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("quick", deadline=None, derandomize=True, max_examples=150, database=None)
settings.load_profile("quick")


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def picture():
    def write(name, radius=25):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        iio.imwrite(name, (255 * disc(radius)).astype(np.uint8))

    return write


@pytest.fixture
def run(tmp_path, monkeypatch, picture):
    """Run a command line in a folder that holds image.png, and check its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GROUPER_JOBS", "1")
    picture("image.png")

    def run(line, status=0, stdin=None):
        result = CliRunner().invoke(main, line, input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        result.paths = [Path(line) for line in result.stdout.splitlines()]
        assert all(path.is_file() for path in result.paths)
        return result

    return run
