"""Images as a viewer shows them: upright, at full depth, in grey or RGB, with transparency resolved."""

import logging
import warnings
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError
lazy import imagecodecs
lazy import tifffile

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.arrays import check_pixels
from grouper.model import MAX_PIXELS

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "PPM", "JPEG2000", "AVIF")


@checks_arguments
def read_image(path: str | Path, *, page: int | None = None) -> np.ndarray:
    """Read an image file. Its content decides its format.

    Parameters
    ----------
    path
        The file.
    page
        Which page of a stack or an animation, from 1.

    Returns
    -------
    ndarray
        (height, width) or (height, width, 3), at the file's own depth.

    Examples
    --------
    >>> grouper.read_image("data/coins.png").shape
    (303, 384)
    """
    index = 0 if page is None else page - 1
    with Path(path).open("rb") as file, warnings.catch_warnings(action="ignore"):
        head = file.read(26)
        if not head:
            raise GrouperError("the file is empty")
        file.seek(0)
        try:
            pixels, pages = _read_tiff(file, index) if head[:4] in TIFF_SIGNATURES else _read_other(file, head, index)
        except GrouperError, MemoryError:
            raise
        except UnidentifiedImageError:
            raise GrouperError("not an image in a known format (edgelet tables end in .csv, .tsv or .txt)") from None
        except Image.DecompressionBombError:
            raise GrouperError(f"the image is past the limit of {MAX_PIXELS:,} pixels") from None
        except Exception as error:  # Decoders raise many types on damaged data.
            raise GrouperError(f"the image is truncated or damaged ({error})") from None
    if pages > 1 and page is None:
        logging.getLogger("grouper").warning("%s: reading the first of %d pages; --page picks another", path, pages)
    return _flatten(pixels)


def _check_page(index: int, pages: int) -> None:
    if not 0 <= index < pages:
        raise GrouperError(f"there is no page {index + 1}; the file has {pages}")


def _read_other(file: BinaryIO, head: bytes, index: int) -> tuple[np.ndarray, int]:
    image: Image.Image = Image.open(file, formats=FORMATS)
    check_pixels(image.width * image.height)
    # A camera's MPO file holds a preview, not a second page.
    pages = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    _check_page(index, pages)
    if index:
        image.seek(index)
    elif image.format == "PNG" and head[24] == 16 and head[25] != 0:
        # Pillow keeps only the high byte of 16-bit colour.
        orientation = image.getexif().get(0x0112, 1)
        file.seek(0)
        return _upright(imagecodecs.png_decode(file.read()), orientation), pages
    image = ImageOps.exif_transpose(image)
    if not image.mode.startswith(("I", "F")):
        grey = image.mode in ("1", "L", "LA")
        image = image.convert(("L" if grey else "RGB") + ("A" if image.has_transparency_data else ""))
    return np.asarray(image), pages


def _read_tiff(file: BinaryIO, index: int) -> tuple[np.ndarray, int]:
    with tifffile.TiffFile(file) as tiff:
        _check_page(index, len(tiff.pages))
        page = tiff.pages[index].aspage()
        check_pixels(max(page.imagewidth * page.imagelength, page.size // 5))
        planes, _, height, width, samples = page.shaped
        pixels = np.moveaxis(page.asarray().reshape(page.shaped)[:, 0], 0, 2).reshape(height, width, planes * samples)
        kind = tifffile.PHOTOMETRIC(page.photometric).name
        if kind == "PALETTE":
            pixels = page.colormap.T[pixels[..., 0].astype(np.intp)]
        elif kind == "MINISWHITE":
            pixels = -pixels[..., :1] if pixels.dtype.kind == "f" else ~pixels[..., :1]
        elif kind == "SEPARATED" and pixels.shape[2] >= 4:
            paper = 1 - pixels.astype(np.float32) / _full_scale(pixels)
            pixels = paper[..., :3] * paper[..., 3:4]
        elif kind == "CIELAB":
            file.seek(0)
            image = Image.open(file, formats=["TIFF"])
            image.seek(index)
            return np.asarray(image.convert("RGB")), len(tiff.pages)
        else:
            pixels = _colour_and_alpha(pixels, page.extrasamples)
        return _upright(pixels, page.tags.valueof("Orientation", 1)), len(tiff.pages)


def _colour_and_alpha(pixels: np.ndarray, extras: tuple[int, ...]) -> np.ndarray:
    """A TIFF's extra sample is alpha if it says so. Otherwise it is one more channel, as microscopes save them."""
    count = pixels.shape[2]
    if count in (1, 3) or (count in (2, 4) and extras and extras[0] != 0):
        return pixels
    if count == 4 and len(extras) <= 1:
        return pixels[..., :3]
    mixed = np.zeros((*pixels.shape[:2], 3), np.float32)
    for channel in range(count):
        mixed[..., channel % 3] += pixels[..., channel]
    return mixed


def _upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Undo an EXIF orientation."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def _full_scale(pixels: np.ndarray) -> float:
    return float(np.iinfo(pixels.dtype).max) if pixels.dtype.kind in "iu" else 1.0


def _flatten(pixels: np.ndarray) -> np.ndarray:
    """Lay a transparent image on black or white, whichever stands out from what is drawn."""
    pixels = np.atleast_3d(pixels)
    if pixels.shape[2] in (2, 4):
        pixels, alpha = pixels[..., :-1], pixels[..., -1:]
        if alpha.min() < alpha.max():
            opacity = alpha.astype(np.float32) / alpha.max()
            white = max(_full_scale(pixels), float(pixels.max()))
            drawn = opacity * pixels.astype(np.float32)
            dark = drawn.mean() < opacity.mean() * white / 2
            laid = drawn + (1 - opacity) * (white if dark else 0)
            pixels = laid.round().astype(pixels.dtype) if pixels.dtype.kind == "u" and pixels.itemsize <= 2 else laid
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels
