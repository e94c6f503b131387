"""Compiled code is kept even where neither the installation nor the home folder is writable."""

import os
import subprocess
import sys
import tempfile

from grouper.caches import spare_cache

PROGRAM = """
from numba.core import event
from grouper.jit import kernel

@kernel
def twice(number):
    return 2 * number

with event.install_recorder("numba:compile") as compiled:
    print(twice(2), bool(compiled.buffer))
"""


def test_a_read_only_installation_compiles_once(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    # A file in a folder's place stops root too.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    places = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": "", "TMPDIR": str(tmp_path)}
    command = [sys.executable, tmp_path / "program.py"]
    printed = [subprocess.check_output(command, env=os.environ | places, text=True) for _ in range(2)]
    assert printed == ["4 True\n", "4 False\n"]


def test_a_cache_that_others_can_write_to_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spare_cache().chmod(0o777)
    assert spare_cache() is None
