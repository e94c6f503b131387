"""What "the previous command" means in a results folder.

Each command appends one line when it starts and one when it ends. A command may continue from another
only if that one's two lines come directly before its own first, which cannot be if they overlapped.
"""

import json
import os
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.files import replacing
from grouper.io.results_folder import STATE, follow, relative, way_to

WAYS_OUT = "name the files, or use a chain or a pipe"


class Entry:
    """One command's place in the journal. Creating it records the start."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._token = folder, os.urandom(6).hex()
        self._journal, self._outputs = folder / STATE / "journal", folder / STATE / "previous.json"
        self._journal.parent.mkdir(parents=True, exist_ok=True)
        self._position = self._append("start")

    def previous(self) -> list[Path]:
        """The stage files that the previous command left to continue from."""
        with self._journal.open("rb") as file:
            start = file.seek(max(0, self._position - 64))
            before = file.read(self._position - start).decode(errors="replace").splitlines()[-3:-1]
        if not before:
            raise GrouperError(f"no input is named, and no earlier command has run in {self._folder}")
        token = before[-1].split()[-1]
        if before != [f"start {token}", f"end {token}"]:
            raise GrouperError(f"commands overlapped or were cut short in {self._folder}; {WAYS_OUT}")
        try:
            record = json.loads(self._outputs.read_bytes())
        except FileNotFoundError, ValueError:
            record = {}
        if record.get("command") != token:
            raise GrouperError(f"the previous command in {self._folder} left nothing to continue from; {WAYS_OUT}")
        ways = [relative(follow(way, self._folder), self._folder) for way in record["files"]]
        return [Path(os.path.normpath(self._folder / way)) for way in ways]

    def finish(self, outputs: list[Path]) -> None:
        """Record the end, with the files to continue from: none if the command failed."""
        if outputs:
            record = {"command": self._token, "files": [way_to(path, self._folder) for path in outputs]}
            with replacing(self._outputs) as file:
                file.write(json.dumps(record).encode())
        self._append("end")

    def _append(self, event: str) -> int:
        with self._journal.open("ab", buffering=0) as file:
            file.write(f"{event} {self._token}\n".encode())
            return file.tell()
