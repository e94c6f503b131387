"""The table of formats: what `export` can write."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple
lazy from pkgutil import resolve_name

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.pipeline.options import row_named
lazy from grouper.io.exports.writing import write_export
lazy from grouper.model import Groups
lazy from grouper.model.limits import MOST_PNG_LABELS


class Format(NamedTuple):
    """One choice of `export --format`.

    Attributes
    ----------
    suffix
        The file's type.
    writers
        For each `kind` of groups that it can hold, a function from them to text, bytes or pixels.
    needs_source
        Whether the writers also take the image, matrix or table that the groups came from, or None if there is none.
    pooled
        Whether a batch also joins these tables into one.
    wide_suffix
        The file's type for more groups than a PNG can number.
    if_blank
        A warning for pixels that are all 0.
    """

    help: str
    suffix: str
    writers: Mapping[str, str]
    needs_source: bool = False
    pooled: bool = False
    wide_suffix: str = ""
    if_blank: str = ""


# The default is the first that can hold the groups.
FORMATS = frozendict(
    svg=Format(
        "lines or filled regions, for drawing programs",
        "svg",
        frozendict(
            contours="grouper.io.exports.svg:contours",
            regions="grouper.io.exports.svg:regions",
            objects="grouper.io.exports.svg:regions",
        ),
    ),
    geojson=Format(
        "the same shapes with their figures",
        "geojson",
        frozendict(
            contours="grouper.io.exports.geojson:contours",
            regions="grouper.io.exports.geojson:regions",
            objects="grouper.io.exports.geojson:regions",
        ),
    ),
    csv=Format(
        "a row for each point of a contour, each region, or each node",
        "csv",
        frozendict(
            contours="grouper.io.exports.scene_csv:contours",
            regions="grouper.io.exports.scene_csv:regions",
            objects="grouper.io.exports.scene_csv:regions",
            members="grouper.io.exports.members:grouping_csv",
            camps="grouper.io.exports.members:partition_csv",
            popout="grouper.io.exports.members:partition_csv",
        ),
    ),
    json=Format(
        "every group with its figures, and its shape or members",
        "json",
        frozendict(
            contours="grouper.io.exports.scene_json:contours",
            regions="grouper.io.exports.scene_json:regions",
            objects="grouper.io.exports.scene_json:regions",
            members="grouper.io.exports.members:grouping_json",
            camps="grouper.io.exports.members:partition_json",
            popout="grouper.io.exports.members:partition_json",
        ),
    ),
    graphml=Format(
        "a network with each node's group, for Gephi and Cytoscape",
        "graphml",
        frozendict(
            members="grouper.io.exports.graphml:grouping_graphml",
            camps="grouper.io.exports.graphml:partition_graphml",
        ),
        needs_source=True,
    ),
    branches=Format(
        "a row for each stretch of ridge between junctions or tips",
        "csv",
        frozendict(contours="grouper.io.exports.branches:branches_csv"),
        pooled=True,
    ),
    table=Format(
        "a row of sizes, shapes and intensities for each object, region or contour",
        "csv",
        frozendict.fromkeys(("contours", "regions", "objects"), "grouper.io.exports.table:as_csv"),
        needs_source=True,
        pooled=True,
    ),
    roi=Format(
        "a set for the ROI Manager of Fiji and ImageJ",
        "zip",
        frozendict(
            contours="grouper.io.exports.imagej_rois:contours",
            regions="grouper.io.exports.imagej_rois:regions",
            objects="grouper.io.exports.imagej_rois:regions",
        ),
    ),
    boundary=Format(
        "a picture of thin lines, brighter where more salient",
        "png",
        frozendict(
            contours="grouper.geometry.rasters:contour_boundary",
            regions="grouper.geometry.rasters:region_boundary",
            objects="grouper.geometry.rasters:region_boundary",
        ),
    ),
    mask=Format(
        "a picture that is white inside the main shape, or on all ridges",
        "png",
        frozendict(
            contours="grouper.geometry.rasters:contour_mask",
            regions="grouper.geometry.rasters:region_mask",
            objects="grouper.geometry.rasters:object_mask",
        ),
        if_blank="nothing is enclosed, so the mask is empty",
    ),
    cutout=Format(
        "the image inside the mask, on a transparent ground",
        "png",
        frozendict(
            contours="grouper.io.exports.cutout:contours",
            regions="grouper.io.exports.cutout:regions",
            objects="grouper.io.exports.cutout:objects",
        ),
        needs_source=True,
        if_blank="nothing is enclosed, so the cutout is empty",
    ),
    labels=Format(
        "a picture of each group's number",
        "png",
        frozendict(
            contours="grouper.geometry.rasters:contour_labels",
            regions="grouper.geometry.rasters:region_labels",
            objects="grouper.geometry.rasters:region_labels",
        ),
        wide_suffix="tif",
    ),
)


def formats_for(kind: str) -> list[str]:
    """The formats that can hold groups of this kind, with the default first."""
    return [name for name, row in FORMATS.items() if kind in row.writers]


def suffix_for(format: str, groups: int) -> str:
    """The type of a format's file for this many groups."""
    row = FORMATS[format]
    return row.wide_suffix if row.wide_suffix and groups > MOST_PNG_LABELS else row.suffix


def ending(format: str, suffix: str, kind: str) -> str:
    """How an export's name ends: in its format, or in what it holds if the suffix already names the format."""
    if format != suffix:
        return f"{format}.{suffix}"
    has_shapes = kind in FORMATS["svg"].writers
    return f"{kind if has_shapes else 'members'}.{suffix}"


def content_of(found: Groups, format: str, source: Any) -> Any:
    """An export's text, bytes or pixels."""
    row = FORMATS[format]
    writer = resolve_name(row.writers[found.kind])
    return writer(found, source) if row.needs_source else writer(found)


@checks_arguments
def export(grouping: Groups, path: str | Path, format: str, *, source: Any = None) -> None:
    """Write groups for other programs.

    Parameters
    ----------
    grouping
        Contours, regions, or the groups of a matrix.
    path
        The file to write. It appears only once it is complete.
    format
        Any that `grouper export --help` lists, such as "svg", "geojson", "csv", "json", "mask" or "labels".
    source
        The image, matrix or table that the groups were found in, for the formats that hold its values.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("circle")
    >>> grouper.export(grouper.find_contours(edgelets), "circle.svg", "svg")
    >>> Path("circle.svg").read_text()[:4]
    '<svg'
    """
    row = row_named(FORMATS, format, "format")
    if grouping.kind not in row.writers:
        raise GrouperError(f"these groups have no {format}; export {' or '.join(formats_for(grouping.kind))}")
    suffix = suffix_for(format, len(grouping))
    if Path(path).suffix.lower() == f".{row.suffix}" != f".{suffix}":
        raise GrouperError(f"{len(grouping):,} groups do not fit a .{row.suffix} file; end its name in .{suffix}")
    content = content_of(grouping, format, source)
    write_export(content, Path(path), suffix)
    if row.if_blank and not content.any():
        logging.getLogger("grouper").warning("%s: %s", Path(path).name, row.if_blank)
