"""The table of presets: the named sets of options that `run` takes."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Preset(NamedTuple):
    """One choice of `run --preset`. Each of its `options` goes to the step that has one of that name."""

    help: str
    options: Mapping[str, Any]


# The first is the default.
PRESETS = frozendict(
    {
        "contours": Preset("the outlines of things", frozendict(measure="wt")),
        "ridges": Preset("cracks, fibres and other thin curves", frozendict(elements="ridges", measure="wt")),
        "cells": Preset("every separate object", frozendict(elements="fragments", measure="contact")),
        "edge-map": Preset("contours in another detector's map", frozendict(elements="edge-map", measure="wt")),
        "regions": Preset("the whole image cut into regions", frozendict(elements="superpixels", measure="boundary")),
        "object": Preset("the main object", frozendict(elements="superpixels", measure="figure")),
        "depth": Preset("regions from front to back", frozendict(elements="superpixels", measure="occlusion")),
        "popout": Preset("the bars that differ from the rest", frozendict(elements="bars", measure="contrast")),
    }
)
DEFAULT_PRESET = next(iter(PRESETS))
