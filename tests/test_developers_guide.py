"""The guide's claim: a new export and a new measure are each one file and one row."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import grouper

GUIDE = (Path(__file__).parent.parent / "docs/developers.md").read_text("utf-8")


def test_the_guides_examples_work_in_a_copy_of_the_package(run):
    (regions,) = run("extract image.png --elements superpixels").paths
    shutil.copytree(Path(grouper.__file__).parent, "grouper")
    files = re.findall(r"in `(\S+\.py)`:\n\n```python\n(.*?)```", GUIDE, re.DOTALL)
    rows = re.findall(r"row to `(\w+)` in `(\S+\.py)`[^`]*```text\n(.*?)```", GUIDE, re.DOTALL)
    assert len(files) == len(rows) == 2
    for name, source in files:
        Path(name).write_text(source, "utf-8")
    for table, name, row in rows:
        source = Path(name).read_text("utf-8")
        end = re.compile(r"^(    \}\n)?\)$", re.MULTILINE).search(source, source.index(f"\n{table} = ")).start()
        Path(name).write_text(source[:end] + row + source[end:], "utf-8")

    line = f"affinity {regions} --measure touch group --groups 1 export --format count".split()
    done = subprocess.run([sys.executable, "-m", "grouper", *line], capture_output=True, text=True, check=True)
    count = Path(done.stdout.split()[-1])
    assert count.name == "image.superpixels.touch.phase-1.count.txt"
    assert count.read_text() == "1\n"
