"""The step from an affinity, or from a user's matrix or table, to groups."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from grouper.errors import GrouperError
from grouper.pipeline.job import Job
from grouper.pipeline.methods import FILTERS, METHODS, READING, Use, default_method
from grouper.pipeline.names import spelled
from grouper.pipeline.options import Options, check_fit, given_options
from grouper.pipeline.sources import read_nodes, read_repulsion
lazy from grouper.grouping.filters import select

# The options whose parameters have another name.
PARAMETERS = frozendict(groups="n_groups")
# In a name, these come right after the method.
FIRST_WORDS = ("groups", "dynamics")
# The kinds of input that are read from a user's file: what each is called, and the options that say how to read it.
USERS_OWN = frozendict(network=("a matrix", READING), features=("a table of features", ("features",)))


def run(job: Job, method: str | None, **options: Any) -> None:
    """Run the method, and save the groups."""
    given = given_options(options)
    kind = job.result.kind if job.has_result else "features" if "features" in given else "network"
    method = method or default_method(kind, given)
    use = _use(method, kind, given)

    arguments = {PARAMETERS.get(name, name): value for name, value in given.items() if name in use.options}
    limits = {name: arguments.pop(name) for name in FILTERS if name in arguments}
    if METHODS[method].baseline:
        arguments["method"] = method
    if kind in USERS_OWN:
        job.content = job.begin(partial(read_nodes, options=options))
    if "repulsion" in given:
        job.repulsion = given["repulsion"]
        arguments["repulsion"] = read_repulsion(job, options)
        # The result's name stands for the repulsion by its content.
        given["repulsion"] = job.digest(given["repulsion"])[:10]

    found = resolve_name(use.function)(job.content if kind in USERS_OWN else job.result, **arguments)
    if limits:
        found = select(found, **limits)
    ordered = {name: given.get(name) for name in FIRST_WORDS} | given
    words = [method, *(spelled(option, value) for option, value in ordered.items())]
    job.advance(found, "group", {"method": method, **options}, words)


def _use(method: str, kind: str, given: Options) -> Use:
    """The method's use on this kind of input, if it has one that takes the options `given`."""
    uses = METHODS[method].uses
    what, reading = USERS_OWN.get(kind, ("an affinity", ()))
    if kind not in uses:
        raise GrouperError(f"{method} does not take this input; use --method {default_method(kind, given)}")
    check_fit(given, uses[kind].options + reading, f"the {method} method on {what}")
    return uses[kind]
