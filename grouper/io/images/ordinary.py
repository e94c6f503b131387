"""Every format but TIFF. Pillow opens them all, and other libraries decode those that it would cut to 8 bits."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
from PIL import Image
lazy import imagecodecs
lazy import netpbmfile

from grouper.io.arrays import check_pixels
from grouper.io.images.orientation import ORIENTATION, upright
from grouper.io.images.pixel_sizes import shape_alone
from grouper.io.images.stacks import Place, check_planes
from grouper.io.images.transparency import is_like_alpha, laid_on_ground
from grouper.model.pictures import COLOURS, Picture

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "PPM", "JPEG2000", "AVIF")
# Where a PNG's header has its bits per sample, and then its kind of colour.
PNG_DEPTH = 24


class OrdinaryStack:
    """A still image, or the frames of an animation."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._head = file.read(PNG_DEPTH + 2)
        file.seek(0)
        self._image = Image.open(file, formats=FORMATS)
        check_pixels(self._image.width * self._image.height)
        # A camera's MPO file holds a preview, not a second frame.
        frames = 1 if self._image.format == "MPO" else getattr(self._image, "n_frames", 1)
        check_planes(frames)
        self.places: Sequence[Place] = [{}] * frames

    def plane(self, index: int) -> Picture:
        """One frame."""
        image = self._image
        if index:
            image.seek(index)
        orientation = image.getexif().get(ORIENTATION, 1)
        deep = self._deep(index)
        values = np.atleast_3d(_shallow(image) if deep is None else deep)
        # JPEG 2000 also holds the bands of satellites and microscopes.
        if values.shape[2] in (2, 4) and (image.format != "JPEG2000" or is_like_alpha(values[..., -1])):
            values = laid_on_ground(values[..., :-1], values[..., -1])
        density = image.info.get("jfif_density") or image.info.get("aspect") or image.info.get("dpi") or (1, 1)
        picture = Picture.of(values, COLOURS if values.shape[2] == 3 else (), shape_alone(*density))
        return upright(picture, orientation)

    def _deep(self, index: int) -> np.ndarray | None:
        """A frame of more than 8 bits, which Pillow would cut or rescale. None for any other."""
        match self._image.format:
            case "PNG" if self._head[PNG_DEPTH] == 16 and self._head[PNG_DEPTH + 1] != 0:
                if len(self.places) > 1:
                    return np.asarray(imagecodecs.apng_decode(self._content(), index=index))
                return np.asarray(imagecodecs.png_decode(self._content()))
            case "JPEG2000" if imagecodecs.jpeg2k_info(content := self._content())["dtype"].itemsize > 1:
                return np.asarray(imagecodecs.jpeg2k_decode(content))
            case "AVIF" if imagecodecs.avif_info(content := self._content(), index=index)["bitspersample"] > 8:
                return np.asarray(imagecodecs.avif_decode(content, index=index))
            case "PPM" if self._head[:2] in (b"P2", b"P3", b"P5", b"P6"):
                self._file.seek(0)
                with netpbmfile.NetpbmFile(self._file) as netpbm:
                    if netpbm.maxval > 255:
                        frames = netpbm.asarray().reshape(-1, netpbm.height, netpbm.width, netpbm.depth)
                        return frames[0].astype(np.uint16)
        return None

    def _content(self) -> bytes:
        self._file.seek(0)
        return self._file.read()


def _shallow(image: Image.Image) -> np.ndarray:
    """The frame as grey or red, green and blue, with alpha if it has any."""
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    colours = "L" if image.mode in ("1", "L", "LA") else "RGB"
    mode = colours + ("A" if image.has_transparency_data else "")
    return np.asarray(image if image.mode == mode else image.convert(mode))
