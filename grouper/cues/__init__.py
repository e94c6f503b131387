"""Attraction and repulsion between elements, for phase-plane partitioning."""

from collections.abc import Callable

from grouper.cues import contrast, figure, intervening, likeness, occlusion
from grouper.errors import GrouperError
from grouper.model import Edgelets, Regions, Relations

MEASURES: dict[str, Callable[..., Relations]] = {
    "boundary": intervening.intervening_contours,
    "occlusion": occlusion.occlusion,
    "figure": figure.figure,
    "similarity": likeness.similarity,
    "mexican-hat": likeness.mexican_hat,
    "contrast": contrast.contrast,
}
TUNABLE = ("similarity", "mexican-hat", "contrast")


def relate(
    elements: Edgelets | Regions, *, measure: str = "boundary", radius: float | None = None, sigma: float | None = None
) -> Relations:
    """The attraction and repulsion between elements.

    Parameters
    ----------
    measure
        For regions: "boundary" (intervening contours), "occlusion" (the same with depth cues), "figure" (the main
        object), "similarity" or "mexican-hat" (proximity and colour). For edgelets: "contrast" (popout).
    radius, sigma
        For the last three: how many spacings a tie reaches, and the difference that is just alike.
    """
    if measure not in MEASURES:
        raise GrouperError(f"unknown measure {measure!r}; choose from {', '.join(MEASURES)}")
    if isinstance(elements, Edgelets) != (measure == "contrast"):
        needed = "bars" if measure == "contrast" else "superpixels"
        raise GrouperError(f"the measure {measure} needs other elements; extract them with --elements {needed}")
    given = {name: value for name, value in (("radius", radius), ("sigma", sigma)) if value is not None}
    if given and measure not in TUNABLE:
        raise GrouperError(f"the measure {measure} has no radius or sigma")
    if not all(0 < value < 1e9 for value in given.values()):
        raise GrouperError("the radius and sigma must be positive numbers below a billion")
    return MEASURES[measure](elements, **given)
