"""Commands in processes of their own."""

import signal
import subprocess
import sys


def start(line, module="grouper", **options):
    """Start a command line in a new process group. It heeds Ctrl-C, also if the tests are a background job."""
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        command = [sys.executable, "-m", module, *line.split()]
        return subprocess.Popen(command, text=True, start_new_session=True, **defaults | options)
    finally:
        signal.signal(signal.SIGINT, before)
