"""Pictures turned as a viewer shows them."""

from dataclasses import replace

from grouper.model.pictures import Picture
from grouper.model.units import PixelSize

# The tag that EXIF and TIFF share.
ORIENTATION = 0x0112


def upright(picture: Picture, orientation: int) -> Picture:
    """Undo an orientation. A quarter turn swaps the sides of a pixel too."""
    values, pixel = picture.values, picture.pixel
    if orientation in (5, 6, 7, 8):
        values = values.swapaxes(0, 1)
        pixel = pixel and PixelSize(pixel.sides[1] if pixel.unit else 1.0, pixel.unit, 1 / pixel.aspect)
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return replace(picture, values=values[::down, ::across], pixel=pixel)
