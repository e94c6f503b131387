import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from grouper.cli import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


def blocks(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md", "docs/matrices.md", "docs/phase.md"])
def test_the_commands_run(page):
    lines = [line for line in blocks(page, "sh").splitlines() if line.startswith("grouper")]
    assert lines
    for line in lines:
        printed = ""
        for command in line.split(" | "):
            done = CliRunner().invoke(main, shlex.split(command)[1:], input=printed, catch_exceptions=False)
            assert done.exit_code == 0, done.stderr
            printed = done.stdout
        assert printed and all(Path(path).is_file() for path in printed.splitlines())


def test_the_python_example_runs():
    names = {}
    exec(blocks("docs/python.md", "python"), names)
    assert len(names["areas"]) >= 22 and len(names["teams"]) == 3 and 0.3 < names["mask"].mean() < 0.6
