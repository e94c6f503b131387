"""What the samples of a TIFF's pixels mean. tifffile gives them as they are stored, except for JPEG's YCbCr."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from PIL import Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, TIFF

from grouper.errors import GrouperError
from grouper.io.images.transparency import full_scale, is_like_alpha, laid_on_ground
from grouper.model.pictures import COLOURS

# The shares of red, green and blue in brightness, unless a file has its own.
LUMA = (0.299, 0.587, 0.114)
# Neighbouring colours of a palette that only tints intensities differ by less than this share, on average.
SMOOTH = 0.04


def needs_pillow(page: Any) -> bool:
    """Whether a directory holds Lab colours, or colours at half the size that are not in a JPEG."""
    is_halved = page.is_subsampled and page.compression not in TIFF.IMAGE_COMPRESSIONS
    return bool(page.photometric == PHOTOMETRIC.CIELAB or (page.photometric == PHOTOMETRIC.YCBCR and is_halved))


def through_pillow(file: BinaryIO, page: Any) -> np.ndarray:
    """The red, green and blue of such a directory, which Pillow also turns upright."""
    if page.is_subifd or (page.keyframe.photometric == PHOTOMETRIC.YCBCR and page.keyframe.compression == 1):
        raise GrouperError("this TIFF's way of storing colour cannot be read; save it as RGB")
    file.seek(0)
    image = Image.open(file, formats=["TIFF"])
    image.seek(page.index)
    return np.asarray(image.convert("RGB"))


def interpreted(samples: np.ndarray, page: Any) -> tuple[np.ndarray, Sequence[str]]:
    """(height, width, samples) as channels with transparency resolved, and the names of any that are colours."""
    kind = _photometric(page)
    count = {PHOTOMETRIC.RGB: 3, PHOTOMETRIC.YCBCR: 3, PHOTOMETRIC.SEPARATED: 4}.get(kind, 1)
    if samples.shape[2] < count:
        return samples, ()
    colours = _shown(samples[..., :count], kind, page)
    names = COLOURS if colours.shape[2] == 3 else ()
    if samples.shape[2] == count:
        return colours, names

    first, extras = samples[..., count], samples[..., count:]
    stated = page.extrasamples[0] if page.extrasamples else None
    may_be_alpha = stated in (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA) or (stated is None and count > 1)
    is_padding = count > 1 and first.min() == first.max()
    if is_padding or (may_be_alpha and is_like_alpha(first)):
        colours = laid_on_ground(colours, first, premultiplied=stated == EXTRASAMPLE.ASSOCALPHA)
        extras = extras[..., 1:]
    return (np.dstack([colours, extras]), names) if extras.size else (colours, names)


def with_gaps(values: np.ndarray, page: Any) -> np.ndarray:
    """The values with NaN in the pixels that have a map's stated value for no data in every channel."""
    if "GDAL_NODATA" not in page.tags:
        return values
    gaps = (values == np.asarray(page.nodata).astype(values.dtype)).all(axis=2)
    if not gaps.any():
        return values
    values = values.astype(np.result_type(values.dtype, np.float32))
    values[gaps] = np.nan
    return values


def _photometric(page: Any) -> int:
    """Without the tag, tifffile says that 0 is white. Only for a fax is that likely."""
    if page.photometric or "PhotometricInterpretation" in page.tags or page.bitspersample == 1:
        return int(page.photometric)
    return int(PHOTOMETRIC.RGB if page.samplesperpixel == 3 else PHOTOMETRIC.MINISBLACK)


def _shown(stored: np.ndarray, kind: int, page: Any) -> np.ndarray:
    """Grey, or red, green and blue. To ImageJ a tint or an inversion is only a way to show the values, so they stay."""
    is_measured = page.parent.is_imagej or page.parent.is_ome
    if kind == PHOTOMETRIC.PALETTE:
        palette = _palette(page)
        is_tint = np.abs(np.diff(palette.astype(float), axis=0)).mean() < SMOOTH * full_scale(palette)
        return stored if is_measured and is_tint else palette[stored[..., 0].astype(np.uint16)]
    if kind == PHOTOMETRIC.MINISWHITE and not is_measured:
        if stored.dtype.kind == "u":
            return 2**page.bitspersample - 1 - stored
        return -stored if stored.dtype.kind == "f" else ~stored
    if kind == PHOTOMETRIC.SEPARATED:
        paper = 1 - stored.astype(np.float32) / full_scale(stored)
        return paper[..., :3] * paper[..., 3:]
    is_converted = page.compression in TIFF.IMAGE_COMPRESSIONS and page.planarconfig == 1 and not page.extrasamples
    if kind == PHOTOMETRIC.YCBCR and not is_converted:
        return _from_ycbcr(stored, page)
    return stored


def _palette(page: Any) -> np.ndarray:
    """(entries, 3) colours, or (entries, 1) greys. TIFF stores colours of 8 bits in 16."""
    palette = np.asarray(page.colormap.T)
    if palette.max() < 256:
        palette = palette.astype(np.uint8)
    elif not (palette % 257).any() or not (palette % 256).any():
        palette = (palette >> 8).astype(np.uint8)
    return palette[:, :1] if (palette == palette[:, :1]).all() else palette


def _from_ycbcr(stored: np.ndarray, page: Any) -> np.ndarray:
    """Red, green and blue, by section 21 of TIFF 6.0."""
    white = 2**page.bitspersample - 1
    middle = (white + 1) // 2
    red, green, blue = _fractions(page, "YCbCrCoefficients", LUMA)
    zeros, tops = _fractions(page, "ReferenceBlackWhite", (0, white, middle, white, middle, white)).reshape(3, 2).T
    gains = np.array([white, middle - 1, middle - 1]) / (tops - zeros)
    to_red, to_blue = 2 - 2 * red, 2 - 2 * blue
    mixing = np.array([[1, 0, to_red], [1, -blue * to_blue / green, -red * to_red / green], [1, to_blue, 0]]) * gains
    colours = np.empty_like(stored)
    for row, line in enumerate(stored):
        colours[row] = ((line - zeros) @ mixing.T).round().clip(0, white)
    return colours


def _fractions(page: Any, tag: str, default: Sequence[float]) -> np.ndarray:
    """A tag of numerators and denominators in turn."""
    pairs = page.tags.valueof(tag)
    return np.array(default, float) if pairs is None else np.divide(pairs[::2], pairs[1::2])
