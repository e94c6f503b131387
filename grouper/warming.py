"""On the first run, a second process compiles the grouping methods while this one compiles the stages before them."""

import subprocess
import sys
from collections.abc import Sequence
from contextvars import ContextVar

from grouper.steps import CONTOUR_MEASURES, Step

_methods: ContextVar[tuple[str, ...]] = ContextVar("methods", default=())


def expect(steps: Sequence[Step]) -> None:
    """Note the methods that `steps` come to after other work. Regions are found with the help of contours."""
    options = {name: value for step in steps for name, value in step.options.items()}
    regions, grouping = options.get("elements") in ("superpixels", "pixels"), any(s.name == "group" for s in steps[1:])
    phase = regions or options.get("method") == "phase" or options.get("measure") not in (None, *CONTOUR_MEASURES)
    _methods.set(("ess",) * (regions or (grouping and not phase)) + ("phase",) * (grouping and phase))


def start() -> None:
    """Start the other process, if there is work for it."""
    if methods := _methods.get():
        quiet = subprocess.DEVNULL
        subprocess.Popen([sys.executable, "-Pm", __name__, *methods], stdin=quiet, stdout=quiet, stderr=quiet)


def _compile(methods: Sequence[str]) -> None:
    """Group a small ring by each method."""
    import numpy as np
    from scipy import sparse

    import grouper

    ring = sparse.diags_array([1.0] * 4, offsets=[-2, -1, 1, 2], shape=(600, 600))
    if "ess" in methods:
        grouper.ess_groups(ring.tocsc(), alpha=1, twin=np.arange(600))
    if "phase" in methods:
        grouper.phase_groups(ring.tocsr())


if __name__ == "__main__":
    _compile(sys.argv[1:])
