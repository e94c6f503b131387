"""The step from an image or a table to elements."""

from functools import partial
from pkgutil import resolve_name
from typing import Any

from grouper.errors import GrouperError
from grouper.io.suffixes import MATRIX_SUFFIXES, TABLE_SUFFIXES, format_suffix
from grouper.model import Result, with_pixel_size
from grouper.pipeline.elements import DEFAULT_ELEMENTS, ELEMENTS, PICKING
from grouper.pipeline.job import Job
from grouper.pipeline.names import spelled
from grouper.pipeline.options import Options, given_options
from grouper.pipeline.sources import read_pixels
lazy from grouper.imaging.network import model_record
lazy from grouper.io.edgelet_tables import read_table


def run(job: Job, **options: Any) -> None:
    """Find or read the elements, and save them."""
    suffix = format_suffix(job.path)
    if suffix in MATRIX_SUFFIXES and suffix not in ELEMENTS[options["elements"]].suffixes:
        raise GrouperError("not an image or a table of edgelets; a matrix goes straight to `grouper group`")
    if suffix in TABLE_SUFFIXES:
        result, words = _from_table(job, options)
    else:
        result, words = _from_image(job, options)
    if size := options["pixel_size"]:
        result = with_pixel_size(result, size)
    job.advance(result, "extract", options, [*words, spelled("pixel", size)])


def _from_table(job: Job, options: Options) -> tuple[Result, list[str]]:
    """The table's edgelets, and the words for their file's name."""
    if not ELEMENTS[options["elements"]].from_tables:
        raise GrouperError(f"a table has no {options['elements']}; it takes the presets contours and popout")
    edgelets = job.begin(partial(read_table, angle_unit=options["angle_unit"]))
    return edgelets, [spelled("angle_unit", options["angle_unit"])]


def _from_image(job: Job, options: Options) -> tuple[Result, list[str]]:
    """The image's elements, and the words for their file's name."""
    name = options["elements"]
    row = ELEMENTS[name]
    own = given_options({option: options[option] for option in row.options})
    picture = job.content = job.begin(partial(read_pixels, options=options))
    job.place = picture.place
    elements = resolve_name(row.function)(picture, scale=options["scale"], **own)
    elements = with_pixel_size(elements, picture.pixel)

    if "model" in row.options:
        job.model = model_record(options["model"])
    if "model" in own:
        own["model"] = job.digest(own["model"])[:8]
    words = [spelled(option, options[option]) for option in PICKING]
    words += [spelled(option, value) for option, value in own.items()]
    if name != DEFAULT_ELEMENTS:
        words.append(name)
    return elements, [*words, spelled("scale", options["scale"])]
