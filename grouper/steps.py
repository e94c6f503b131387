"""What a command line asks for: steps with their options, and the presets that name sets of them."""

from typing import Any, NamedTuple

# The kinds of stage file that each step reads, and the kind that it writes. `extract` reads images and tables.
TAKES = {
    "extract": (),
    "affinity": ("edgelets", "regions"),
    "group": ("affinity",),
    "render": ("groups", "affinity", "edgelets", "regions"),
    "export": ("groups",),
    "score": ("groups",),
    "report": ("groups",),
}
MAKES = {"extract": "edgelets", "affinity": "affinity", "group": "groups"}
CONTOUR_MEASURES = ("wt", "hh", "wt-sym")
BASELINES = ("mean-field", "closed-walk")

PRESETS: dict[str, dict[str, Any]] = {
    "contours": {"measure": "wt"},
    "ridges": {"elements": "ridges", "measure": "wt"},
    "edge-map": {"elements": "edge-map", "measure": "wt"},
    "regions": {"elements": "superpixels", "measure": "boundary"},
    "object": {"elements": "superpixels", "measure": "figure"},
    "depth": {"elements": "superpixels", "measure": "occlusion"},
    "popout": {"elements": "bars", "measure": "contrast"},
}


class Step(NamedTuple):
    """One command of a chain."""

    name: str
    options: dict[str, Any]


def given_options(options: dict[str, Any]) -> dict[str, Any]:
    """The options that differ from their defaults."""
    unset = {"dynamics": "active-set"}
    return {name: value for name, value in options.items() if value != unset.get(name) and value is not False}


def mismatch(step: str, kind: str) -> str | None:
    """Why `step` cannot take a stage file of `kind`, or None if it can."""
    if kind in TAKES[step]:
        return None
    needed = " or ".join(TAKES[step]) or "an image or a table"
    fitting = next(name for name, kinds in TAKES.items() if kind in kinds)
    return f"`{step}` takes {needed}, not {kind}; the next step for {kind} is `{fitting}`"
