"""The steps that a command line can chain. Each has a file here, whose `run` takes a `Job` and the step's options."""

from typing import Any, NamedTuple


class Step(NamedTuple):
    """One command of a chain, with its options."""

    name: str
    options: dict[str, Any]


class Rule(NamedTuple):
    """The kinds of stage file that a step reads, the one that it writes, and whether it reads users' files too."""

    takes: tuple[str, ...]
    makes: str | None = None
    starts: bool = False


STEPS = frozendict(
    extract=Rule((), makes="edgelets", starts=True),
    affinity=Rule(("edgelets", "regions"), makes="affinity"),
    group=Rule(("affinity",), makes="groups", starts=True),
    render=Rule(("groups", "affinity", "edgelets", "regions")),
    export=Rule(("groups",)),
    score=Rule(("groups",), starts=True),
    report=Rule(("groups",)),
)


def mismatch(step: str, stage: str) -> str | None:
    """Why `step` cannot take a file of this `stage`, or None if it can."""
    takes = STEPS[step].takes
    if stage in takes:
        return None
    needed = " or ".join(takes) or "an image or a table"
    fitting = next(name for name, rule in STEPS.items() if stage in rule.takes)
    return f"`{step}` takes {needed}, not {stage}; the next step for {stage} is `{fitting}`"
