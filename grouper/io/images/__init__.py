"""Images as a viewer shows them: upright, at full depth, with all their channels, and with transparency resolved.

`tiff` and `ordinary` each open their formats as a `stacks.Stack` of pages, and `stacks` picks or projects those.
"""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.images.ordinary import OrdinaryStack
from grouper.io.images.stacks import PROJECTIONS, Stack, page_of, pages_in
from grouper.model import MAX_PIXELS
from grouper.model.pictures import Picture
lazy from grouper.io.images.tiff import opened_tiff

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


@checks_arguments
def read_image(
    path: str | Path, *, page: int | None = None, channel: int | str | None = None, project: str | None = None
) -> np.ndarray:
    """Read the pixels of an image file. Its content decides its format.

    Parameters
    ----------
    path, page, channel, project
        As for `read_picture`.

    Returns
    -------
    ndarray
        (height, width) or (height, width, channels), at the file's own depth.

    Examples
    --------
    >>> grouper.read_image("data/coins.png").shape
    (303, 384)
    """
    return np.asarray(read_picture(path, page=page, channel=channel, project=project))


@checks_arguments
def read_picture(
    path: str | Path, *, page: int | None = None, channel: int | str | None = None, project: str | None = None
) -> Picture:
    """Read a page of an image file, with its channels' names, the size of its pixels and its place in a stack.

    Parameters
    ----------
    path
        The file.
    page
        Which plane of a stack, a time series or an animation, from 1. Without it, the first is read with a warning.
    channel
        The one to find things in, by its name or its number from 1. `measure` still sees them all.
    project
        "max" or "mean" flattens the stack. If it has both depth and time, each time gives one page.

    Returns
    -------
    Picture

    Examples
    --------
    >>> picture = grouper.read_picture("data/coffee.jpg", channel="green")
    >>> picture.channels, picture.pages, np.asarray(picture).ndim
    (('red', 'green', 'blue'), 1, 2)
    """
    if project not in (None, *PROJECTIONS):
        raise GrouperError(f"a projection is {' or '.join(PROJECTIONS)}, not {project!r}")
    with _opened(Path(path)) as stack:
        picture = page_of(stack, 1 if page is None else page, project)
    if picture.pages > 1 and page is None:
        logging.getLogger("grouper").warning("%s: reading only the first of %d pages", path, picture.pages)
    return picture if channel is None else replace(picture, chosen=picture.channel_index(channel))


def count_pages(path: Path, project: str | None = None) -> int:
    """How many pages `read_picture` can give. No pixel is decoded."""
    with _opened(path) as stack:
        return len(pages_in(stack, project))


@contextmanager
def _opened(path: Path) -> Iterator[Stack]:
    """A file's pages. Whatever goes wrong in decoding them becomes a `GrouperError`."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        signature = file.read(4)
        if not signature:
            raise GrouperError("the file is empty")
        file.seek(0)
        try:
            if signature in TIFF_SIGNATURES:
                with opened_tiff(file) as stack:
                    yield stack
            else:
                yield OrdinaryStack(file)
        except GrouperError, MemoryError:
            raise
        except UnidentifiedImageError:
            raise GrouperError("not an image in a known format (edgelet tables end in .csv, .tsv or .txt)") from None
        except Image.DecompressionBombError:
            raise GrouperError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
        except Exception as error:  # Decoders raise many types on damaged data.
            raise GrouperError(f"the image is truncated or damaged ({error})") from None
