"""Paths as they may stand in a file that is passed on: never absolute, and never through a home folder."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from grouper.io.results_folder import home_folder

# The folders in which systems keep their users' homes.
HOMES = ("home", "Users")
# An absolute path in a message. The name of a folder may hold spaces, but does not end in one.
_SEPARATOR = re.escape(os.sep)
ABSOLUTE = re.compile(
    rf"""(?<![^\s'"(=])(?:[A-Z]:)?{_SEPARATOR}"""
    rf"""(?:[^{_SEPARATOR}]*[^{_SEPARATOR}\s'"]{_SEPARATOR})*"""
    rf"""[^{_SEPARATOR}\s'":;,]+"""
)


class Viewpoint(NamedTuple):
    """Where a command was given. A worker may have another working folder and another home.

    Attributes
    ----------
    here, home
        The working folder, and the user's home.
    inputs
        The folder that holds all that the command line names, if it names any.
    """

    here: Path
    home: Path
    inputs: Path | None = None

    @classmethod
    def of(cls, named: Sequence[Path] = ()) -> Self:
        """This process's viewpoint, for a line that names these files and folders."""
        here = Path.cwd()
        folders = [here / path if os.path.isdir(path) else here / path.parent for path in named]  # noqa: PTH112
        on_this_drive = [os.path.normpath(folder) for folder in folders if folder.drive == here.drive]
        inputs = Path(os.path.commonpath(on_this_drive)) if on_this_drive else None
        return cls(here, home_folder(), inputs)

    def public(self, path: Path) -> str:
        """The path from the working folder if it lies there, or else from the inputs' folder or from its own."""
        path = Path(os.path.normpath(self.here / path))
        if _lies_in(path, self.here) and not any(map(self._is_home, _steps(self.here, path))):
            return path.relative_to(self.here).as_posix()
        first = self.inputs if self.inputs and _lies_in(path, self.inputs) else path.parent
        start = first.parent
        for folder in _steps(start, path):
            if self._is_home(folder) or folder.parent.name in HOMES:
                start = folder
        return path.relative_to(start).as_posix() if path != start else "~"

    def scrub(self, message: str) -> str:
        """A message with each absolute path in its public form."""
        if self.home.name:
            # The home folder by itself, whose name may hold a space.
            message = re.sub(rf"(?<!\S){re.escape(str(self.home))}(?=[\s:]|$)", "~", message)
        return ABSOLUTE.sub(lambda found: self.public(Path(found[0])), message)

    def _is_home(self, folder: Path) -> bool:
        """Whether this is the user's home, or surely somebody else's."""
        homes = folder.parent
        holds_homes = homes.name in HOMES and (homes == self.home.parent or len(homes.parts) == 2)
        return folder == self.home or holds_homes


def _lies_in(path: Path, folder: Path) -> bool:
    """Whether `folder` holds `path`. The root does not count: a path from there is as good as absolute."""
    return bool(folder.name) and path.is_relative_to(folder)


def _steps(start: Path, path: Path) -> list[Path]:
    """Each path on the way down from `start` to `path`, without `start` itself."""
    return [*reversed(path.parents), path][len(start.parts) :]
