import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from grouper.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [
    str(p.relative_to(ROOT))
    for p in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if b"```sh" in p.read_bytes()
]


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GROUPER_JOBS", "1")


def blocks(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


@pytest.mark.parametrize("page", PAGES)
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


def test_the_readmes_first_run_works_in_a_real_shell():
    """All but the installing, which the test command does."""
    line = next(line for line in blocks("README.md", "sh").splitlines() if "grouper run" in line).split(" && ")[-1]
    Path(".venv").mkdir()
    Path(".venv/bin").symlink_to(Path(sys.executable).parent)
    printed = subprocess.run(line, shell=True, check=True, capture_output=True, text=True).stdout.split()
    assert [Path(path).suffix for path in printed if Path(path).is_file()] == [".npz", ".png"] * 3 + [".html"]


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for name, anchor in re.findall(r"]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.is_file(), (page, name)
            assert not anchor or f"# {anchor.replace('-', ' ')}\n" in target.read_text("utf-8").lower(), (page, anchor)


def test_the_python_example_runs():
    names = {}
    exec(blocks("docs/python.md", "python"), names)
    assert len(names["areas"]) >= 22 and len(names["teams"]) == 3 and 0.3 < names["mask"].mean() < 0.6
