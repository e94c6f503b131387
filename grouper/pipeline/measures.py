"""The table of measures: how `affinity` can relate elements to one another."""

from typing import Any, NamedTuple
lazy from pkgutil import resolve_name

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.pipeline.elements import ELEMENTS
from grouper.pipeline.options import Options, check_fit, given_options, row_named
lazy from grouper.model import Affinity, Edgelets, Regions, Relations

EDGELETS = ("table", "boundaries", "ridges", "bars")
TILES = ("tiles",)


class Measure(NamedTuple):
    """One choice of `affinity --measure`.

    Attributes
    ----------
    function
        Takes the elements and the `options`.
    takes, gives
        The kinds of elements that it is for, and the `kind` of what it returns.
    """

    function: str
    help: str
    takes: tuple[str, ...]
    gives: str
    options: tuple[str, ...] = ()


# The default is the first that takes the elements.
MEASURES = frozendict(
    {
        "wt": Measure(
            "grouper.affinity.contours:walk_affinity",
            "contours, by Williams and Thornber's random walk",
            takes=EDGELETS,
            gives="links",
            options=("pairwise",),
        ),
        "hh": Measure(
            "grouper.affinity.contours:circle_affinity",
            "contours, by Hérault and Horaud's cocircularity",
            takes=EDGELETS,
            gives="links",
            options=("pairwise",),
        ),
        "wt-sym": Measure(
            "grouper.affinity.contours:symmetric_walk_affinity",
            "contours, by the walk made symmetric",
            takes=EDGELETS,
            gives="links",
            options=("pairwise",),
        ),
        "contrast": Measure(
            "grouper.affinity.relations.contrast:contrast",
            "popout among bars, by orientation and length",
            takes=EDGELETS,
            gives="relations",
            options=("radius", "sigma"),
        ),
        "boundary": Measure(
            "grouper.affinity.relations.intervening:intervening_contours",
            "regions: neighbours attract unless a contour runs between them",
            takes=TILES,
            gives="relations",
        ),
        "occlusion": Measure(
            "grouper.affinity.relations.occlusion:occlusion",
            "regions in order of depth",
            takes=TILES,
            gives="relations",
        ),
        "figure": Measure(
            "grouper.affinity.relations.figure:figure",
            "the main object in front of the rest",
            takes=TILES,
            gives="relations",
        ),
        "contact": Measure(
            "grouper.affinity.contacts:fragment_affinity",
            "objects: fragments that touch hold together unless a wall parts them",
            takes=("fragments",),
            gives="contacts",
        ),
        "similarity": Measure(
            "grouper.affinity.relations.likeness:similarity",
            "regions, by proximity and colour",
            takes=TILES,
            gives="relations",
            options=("radius", "sigma"),
        ),
        "mexican-hat": Measure(
            "grouper.affinity.relations.likeness:mexican_hat",
            "the same, with repulsion between unlike colours",
            takes=TILES,
            gives="relations",
            options=("radius", "sigma"),
        ),
    }
)


def default_measure(kind: str) -> str:
    """The measure for elements of this kind, if none is named."""
    return next(name for name, row in MEASURES.items() if kind in row.takes)


def apply_measure(name: str, elements: Edgelets | Regions, given: Options) -> Any:
    """Run a measure, if it fits the elements and the options that were given."""
    row = row_named(MEASURES, name, "measure")
    if elements.kind not in row.takes:
        fitting = " or ".join(choice for choice, element in ELEMENTS.items() if element.gives in row.takes)
        raise GrouperError(f"the measure {name} needs other elements; extract them with --elements {fitting}")
    check_fit(given, row.options, f"the measure {name}")
    return resolve_name(row.function)(elements, **given)


def _check_gives(name: str, kind: str) -> None:
    row_named({choice: row for choice, row in MEASURES.items() if row.gives == kind}, name, "measure")


@checks_arguments
def edgelet_affinity(edgelets: Edgelets, *, measure: str = "wt", pairwise: bool = False) -> Affinity:
    """Build the sparse game whose equilibria are the contours among edgelets.

    Parameters
    ----------
    edgelets
        From an image, a table or `Edgelets.from_arrays`.
    measure
        "wt" (Williams and Thornber), "hh" (Hérault and Horaud) or "wt-sym" (the first, made symmetric).
    pairwise
        Stop at the measure between single edgelets, as the papers do. Its groups are a few
        neighbours each, not whole contours.

    Returns
    -------
    Affinity
        What `group_edgelets` takes.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("circle")
    >>> affinity = grouper.edgelet_affinity(edgelets, measure="hh")
    >>> grouper.group_edgelets(affinity).contours[0].closed
    True
    """
    _check_gives(measure, "links")
    return apply_measure(measure, edgelets, {"pairwise": pairwise})


@checks_arguments
def relate(
    elements: Edgelets | Regions, *, measure: str = "boundary", radius: float | None = None, sigma: float | None = None
) -> Relations:
    """Work out the attraction and repulsion between elements.

    Parameters
    ----------
    elements
        Regions, or the bars of a display.
    measure
        For regions: "boundary" (intervening contours), "occlusion" (the same with depth cues), "figure" (the main
        object), "similarity" or "mexican-hat" (proximity and colour). For edgelets: "contrast" (popout).
    radius, sigma
        For the last three: how many spacings a tie reaches, and the difference that is just alike.

    Returns
    -------
    Relations
        What `partition` takes.

    Examples
    --------
    >>> bars, _ = grouper.synthesize("singleton")
    >>> found = grouper.partition(grouper.relate(bars, measure="contrast"))
    >>> int((found.labels == 1).sum())
    1
    """
    _check_gives(measure, "relations")
    return apply_measure(measure, elements, given_options({"radius": radius, "sigma": sigma}))
