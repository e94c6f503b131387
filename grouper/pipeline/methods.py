"""The table of methods: how `group` can find groups."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

# The options of `group` that say how to read a matrix, whatever the method.
READING = ("undirected", "distances", "transpose")
# Those that say which objects or contours to keep, once the method has found them.
FILTERS = ("min_area", "max_area", "min_length", "max_length", "exclude_frame")


class Use(NamedTuple):
    """A method's function for one kind of input, the options that it takes there, and whether it is preferred there."""

    function: str
    options: tuple[str, ...]
    preferred: bool = False


class Method(NamedTuple):
    """One choice of `group --method`.

    Attributes
    ----------
    uses
        For each `kind` of input that it takes.
    rehearsal
        A function that runs the method on something small, so that a first run can compile it early.
    baseline
        A baseline is never the default. They share their functions, which are told the name as `method`.
    """

    help: str
    uses: Mapping[str, Use]
    rehearsal: str | None = None
    baseline: bool = False


_PARTITION = Use("grouper.grouping.partitions:partition", ("groups", "regularization"))
_BASELINE = frozendict(
    links=Use("grouper.grouping.contours:figure_edgelets", ("threshold", "at", *FILTERS)),
    network=Use("grouper.solvers.baselines:baseline_groups", ("threshold",)),
)

METHODS = frozendict(
    {
        "ess": Method(
            "peel off evolutionary stable strategies",
            frozendict(
                links=Use("grouper.grouping.contours:group_edgelets", ("groups", "alpha", "at", "dynamics", *FILTERS)),
                contacts=Use("grouper.grouping.cells:group_fragments", ("alpha", *FILTERS)),
                network=Use(
                    "grouper.grouping.networks:group_network",
                    ("groups", "alpha", "containing", "restarts", "assign", "cliques", "dynamics", "keep_diagonal"),
                ),
                features=Use("grouper.grouping.features:group_features", ("groups", "containing", "assign")),
            ),
            rehearsal="grouper.grouping.rehearsals:ess",
        ),
        "phase": Method(
            "partition from front to back",
            frozendict(
                links=_PARTITION,
                relations=_PARTITION,
                network=Use(
                    "grouper.grouping.networks:partition_network",
                    ("groups", "repulsion", "regularization", "keep_diagonal"),
                    preferred=True,
                ),
                features=Use("grouper.grouping.features:partition_features", ("groups",)),
            ),
            rehearsal="grouper.grouping.rehearsals:phase",
        ),
        "mean-field": Method(
            "a baseline for `affinity --measure hh --pairwise`: Hérault and Horaud's annealing",
            _BASELINE,
            baseline=True,
        ),
        "closed-walk": Method(
            "a baseline for `affinity --measure wt --pairwise`: Williams and Thornber's saliency",
            _BASELINE,
            baseline=True,
        ),
    }
)


def default_method(kind: str, given: Collection[str]) -> str:
    """Of the methods for this kind of input that take most of the options `given`, the preferred or the first."""
    uses = {name: row.uses[kind] for name, row in METHODS.items() if kind in row.uses and not row.baseline}
    return max(uses, key=lambda name: (len(set(given) & set(uses[name].options)), uses[name].preferred))
