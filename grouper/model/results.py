"""What holds for a result of any stage."""

from dataclasses import replace
from typing import Any

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.model.affinities import Affinity, Relations
from grouper.model.edgelets import Edgelets
from grouper.model.groupings import Grouping
from grouper.model.objects import Contacts, Fragments, Objects
from grouper.model.partitions import Partition
from grouper.model.regions import Regions
from grouper.model.units import PixelSize, pixel_of

type Groups = Grouping | Partition | Objects
type Result = Edgelets | Regions | Fragments | Affinity | Relations | Contacts | Groups


@checks_arguments
def with_pixel_size(result: Result, size: float | str | PixelSize | None) -> Any:
    """Give a result the physical size of a pixel, for the lengths and areas that it exports.

    Parameters
    ----------
    result
        Any stage's result of an image or an edgelet table.
    size
        The width of a pixel, such as 0.25 or "0.25 um"; pixels that are not square keep their shape. Or its width and
        height, such as "0.5x1um". Or the `pixel` of a picture, which changes nothing if it is None.

    Returns
    -------
    A copy of the result. Its coordinates stay in pixels.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("circle")
    >>> grouper.with_pixel_size(edgelets, "0.25um").pixel.unit
    'um'
    """
    given: Any = result
    if given.elements.kind == "nodes":
        raise GrouperError("a matrix has no pixels")
    if size is None:
        return result
    pixel = size if isinstance(size, PixelSize) else PixelSize.parse(str(size), pixel_of(given.elements).aspect)
    return given.with_elements(replace(given.elements, pixel=pixel))
