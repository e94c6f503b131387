"""The units and meanings of figures, which go by their names."""

from collections.abc import Iterable
from typing import Any

from grouper.model.units import unit_of

LENGTHS = ("length", "width", "perimeter", "axis", "_x", "_y")

MEANINGS = frozendict(
    elements="The pieces that were grouped: edgelets, fragments, superpixels or nodes",
    groups="The contours, objects, regions or groups that were found",
    certified="The groups that are proved stable",
    criterion="How well the groups hold together and keep their order; larger is better",
    closed="Contours that return to their start",
    top_salience="The salience of the clearest contour, from 0 to 1",
    front_area="The area of the object, or of the nearest region",
    cover="The share of the image that objects cover",
    density="The total length over the image's area",
    polarity="Whether the ridges are darker or brighter than their ground",
    branches="Stretches of ridge between junctions or tips",
    junctions="Places where three or more branches meet",
    tips="Places where a ridge ends or leaves the image",
    tortuosity="The length over the straight distance between the ends",
    roundness="About 1 for a disc, and less for any other shape",
    on_frame="1 if it touches the image's frame, and so may be cut off",
    evidence="How sure grouper is of it; larger is surer",
    beyond_chance="Groups that chance would seldom make so tight",
    cohesiveness="The support that each member gets from the group",
    margin="How much less support the best outsider gets",
    rejected="The objects, contours, branches or groups that you rejected",
)


def units_of(names: Iterable[str], elements: Any) -> dict[str, str]:
    """The unit of each of these figures that has one."""
    if elements.kind == "nodes":
        return {}
    units = {name: _unit(name, unit_of(elements), "px" if elements.from_image else "") for name in names}
    return {name: unit for name, unit in units.items() if unit}


def _unit(name: str, length: str, place: str) -> str:
    if "_intensity" in name:
        # The rest of such a name is a channel's, which may be any word.
        return ""
    if name in ("x", "y", "image_width", "image_height"):
        return place
    if name == "angle":
        return "rad"
    if name.endswith(LENGTHS):
        return length
    if name.endswith("area"):
        return length and f"{length}\N{SUPERSCRIPT TWO}"
    if name == "density":
        return length and f"{length}/{length}\N{SUPERSCRIPT TWO}"
    return ""
