import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from scenes import disc

from grouper import GrouperError, read_image

GREY = (255 * disc(centre=(30, 28))).astype(np.uint8)
RGB = np.dstack([GREY] * 3)
DEEP = RGB.astype(np.uint16) // 2


def with_exif(path, pixels, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(pixels).save(path, "JPEG", exif=exif)


def oriented_tiff(path, pixels, orientation):
    tifffile.imwrite(path, pixels, extratags=[(0x0112, "H", 1, orientation)])


WRITERS = {
    "palette": lambda p: Image.fromarray(RGB).quantize().save(p, "PNG"),
    "cmyk": lambda p: Image.fromarray(RGB).convert("CMYK").save(p, "JPEG"),
    "cmyk tiff": lambda p: Image.fromarray(RGB).convert("CMYK").save(p, "TIFF"),
    "alpha alone": lambda p: Image.fromarray(np.dstack([255 + 0 * RGB, GREY])).save(p, "PNG"),
    "hidden pixels": lambda p: Image.fromarray(np.dstack([np.maximum(RGB, RGB[::-1]), GREY])).save(p, "PNG"),
    "16-bit colour": lambda p: p.write_bytes(imagecodecs.png_encode(DEEP)),
    "planar": lambda p: tifffile.imwrite(p, np.moveaxis(DEEP, 2, 0), photometric="rgb", planarconfig="separate"),
    "big-endian lzw": lambda p: tifffile.imwrite(p, DEEP[..., 0], byteorder=">", compression="lzw"),
    "min is white": lambda p: tifffile.imwrite(p, 255 - GREY, photometric="miniswhite"),
    "three pages": lambda p: tifffile.imwrite(p, [GREY, GREY[::-1], GREY[::-1]], photometric="minisblack"),
    "float": lambda p: tifffile.imwrite(p, GREY.astype(np.float32) * 1e-6 - 3e-5),
    "signed": lambda p: tifffile.imwrite(p, GREY.astype(np.int16) * 16 - 2000),
    "12 bits in 16": lambda p: Image.fromarray(GREY.astype(np.uint16) * 16).save(p, "PNG"),
    "palette tiff": lambda p: Image.fromarray(RGB).quantize().save(p, "TIFF"),
    "grey and alpha": lambda p: Image.fromarray(np.dstack([255 + 0 * GREY, GREY])).save(p, "PNG"),
    "tiled jpeg tiff": lambda p: tifffile.imwrite(p, RGB, tile=(32, 32), compression="jpeg", bigtiff=True),
    "animation": lambda p: Image.fromarray(GREY).save(p, "GIF", append_images=[Image.fromarray(~GREY)], save_all=True),
    "avif": lambda p: Image.fromarray(RGB).save(p, "AVIF"),
    "exif": lambda p: with_exif(p, np.rot90(RGB), 6),
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_saved_forms_show_the_same_picture(tmp_path, write):
    write(tmp_path / "picture")
    shown = np.atleast_3d(read_image(tmp_path / "picture")).mean(axis=2)
    assert np.corrcoef(shown.ravel(), GREY.ravel())[0, 1] > 0.99


@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiff_orientation_agrees_with_pillows_for_jpeg(tmp_path, orientation):
    with_exif(tmp_path / "a.jpg", GREY, orientation)
    oriented_tiff(tmp_path / "a.tif", GREY, orientation)
    assert abs(read_image(tmp_path / "a.jpg") - read_image(tmp_path / "a.tif").astype(int)).mean() < 2


@pytest.mark.parametrize("form", ["PNG", "JPEG", "TIFF"])
def test_a_truncated_file_is_refused(tmp_path, form):
    Image.fromarray(RGB).save(path := tmp_path / "picture", form)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(GrouperError, match="truncated"):
        read_image(path)


@pytest.mark.parametrize("side", [13_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    (tmp_path / "huge.pgm").write_text(f"P5 {side} {side} 255\n")
    with pytest.raises(GrouperError, match="limit of 150,000,000"):
        read_image(tmp_path / "huge.pgm")
