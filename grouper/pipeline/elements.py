"""The table of elements: what `extract` can take from an image."""

from typing import NamedTuple

from grouper.io.suffixes import IMAGE_SUFFIXES, SOURCE_SUFFIXES


class Element(NamedTuple):
    """One choice of `extract --elements`.

    Attributes
    ----------
    function
        Finds the elements. It takes an image, `scale`, and the `options`.
    gives
        The `kind` of what it returns.
    options
        What it takes besides the scale.
    from_tables
        Whether a table of edgelets may stand in for the image.
    suffixes
        The files that it picks from a folder.
    methods
        The methods that the function itself runs, which a first run compiles early.
    """

    function: str
    help: str
    gives: str
    options: tuple[str, ...] = ()
    from_tables: bool = False
    suffixes: tuple[str, ...] = SOURCE_SUFFIXES
    methods: tuple[str, ...] = ()


# The first is the default.
ELEMENTS = frozendict(
    {
        "edgelets": Element(
            "grouper.elements.boundaries:extract_edgelets",
            "pieces of boundary",
            gives="boundaries",
            options=("detail", "model"),
            from_tables=True,
        ),
        "ridges": Element(
            "grouper.elements.ridges:extract_ridges",
            "pieces of thin dark or bright curves, with their widths",
            gives="ridges",
            options=("polarity", "model"),
        ),
        "edge-map": Element(
            "grouper.elements.edge_maps:extract_edge_map",
            "pieces of boundary, if the image (or .npy file) is a map of edge probabilities",
            gives="boundaries",
            suffixes=(*IMAGE_SUFFIXES, ".npy"),
        ),
        "superpixels": Element(
            "grouper.elements.superpixels:extract_regions",
            "small patches that no boundary crosses",
            gives="tiles",
            options=("model",),
        ),
        "pixels": Element(
            "grouper.elements.superpixels:extract_pixels",
            "every pixel by itself",
            gives="tiles",
            options=("model",),
        ),
        "fragments": Element(
            "grouper.elements.fragments:extract_fragments",
            "parts of separate objects, such as cells or grains",
            gives="fragments",
            options=("model",),
        ),
        "bars": Element(
            "grouper.elements.bars:extract_bars",
            "the separate marks of a display",
            gives="bars",
            from_tables=True,
        ),
    }
)
DEFAULT_ELEMENTS = next(iter(ELEMENTS))
# The options that say which pixels of a file to read.
PICKING = ("project", "page", "channel")
# The options that only some elements take.
ELEMENT_OPTIONS = frozenset(option for row in ELEMENTS.values() for option in row.options)
