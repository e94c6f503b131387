"""A place for compiled code and font lists where neither the installation nor the home folder is writable."""

import os
import stat
from pathlib import Path
lazy import tempfile


def spare_cache() -> Path | None:
    """A lasting folder among the temporary ones. What it holds gets run, so it must be this user's alone."""
    if os.name != "posix":
        return None
    try:
        folder = Path(tempfile.gettempdir(), f"grouper-cache-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    is_private = status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return folder if stat.S_ISDIR(status.st_mode) and is_private else None


def give_matplotlib_a_cache() -> None:
    """Without a writable home, matplotlib would complain and list the machine's fonts on every run."""
    home = os.path.expanduser("~")  # noqa: PTH111
    if "MPLCONFIGDIR" in os.environ or (os.access(home, os.W_OK) and Path(home).is_dir()):
        return
    if spare := spare_cache():
        os.environ["MPLCONFIGDIR"] = str(spare / "matplotlib")
