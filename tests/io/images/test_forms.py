import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from scenes import disc

from grouper import GrouperError, read_image, read_picture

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


TWELVE_BITS = np.random.default_rng(0).integers(0, 4096, (24, 32, 3)).astype(np.uint16)
DEEP_FORMS = {
    "ppm": b"P6 32 24 4095\n" + TWELVE_BITS.astype(">u2").tobytes(),
    "plain ppm": f"P3\n# deep\n32 24 65535\n{' '.join(map(str, TWELVE_BITS.ravel()))}\n".encode(),
    "jpeg 2000": imagecodecs.jpeg2k_encode(TWELVE_BITS, reversible=True, codecformat="jp2"),
    "avif": imagecodecs.avif_encode(TWELVE_BITS, level=100, bitspersample=12, speed=10),
    "last frame of a png": imagecodecs.apng_encode(np.stack([TWELVE_BITS // 2, TWELVE_BITS])),
}


@pytest.mark.parametrize("form", DEEP_FORMS)
def test_deep_colour_keeps_its_values(tmp_path, form):
    (tmp_path / "deep").write_bytes(DEEP_FORMS[form])
    np.testing.assert_array_equal(read_image(tmp_path / "deep", page=1 + ("frame" in form)), TWELVE_BITS)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "avif"])
def test_each_frame_of_an_animation(tmp_path, suffix):
    first, *later = (Image.new("RGB", (32, 32), (shade,) * 3) for shade in (20, 120, 220))
    first.save(path := tmp_path / f"film.{suffix}", save_all=True, append_images=later)
    assert read_picture(path, page=1).pages == 3
    assert [read_image(path, page=page).mean() for page in (1, 2, 3)] == pytest.approx([20, 120, 220], abs=2)
    assert read_image(path, project="mean").mean() == pytest.approx(120, abs=2)


@pytest.mark.parametrize("shades", [(0,), (255,), (0, 255), (0, 128, 255)])
@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_every_shape_stands_out_from_a_transparent_ground(tmp_path, shades, suffix):
    pixels = np.zeros((40, 100, 4), np.uint8)
    for number, shade in enumerate(shades):
        # The first shape is far smaller than the others.
        pixels[5 : 35 if number else 8, 30 * number + 5 : 30 * number + 25] = shade, shade, shade, 255
    Image.fromarray(pixels).save(tmp_path / f"shapes.{suffix}")
    shown = read_image(tmp_path / f"shapes.{suffix}")[..., 0].astype(int)
    assert shown[6, 10::30][: len(shades)].tolist() == list(shades)
    assert min(abs(shown[0, 0] - shade) for shade in shades) > 60


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "tif"])
def test_dots_per_inch_give_a_pixels_shape_and_no_size(tmp_path, suffix):
    Image.fromarray(GREY).save(path := tmp_path / f"scan.{suffix}", dpi=(300, 300))
    assert read_picture(path).pixel is None
    Image.fromarray(GREY).save(path, dpi=(300, 150))
    assert read_picture(path).pixel == (1, "", pytest.approx(2, rel=1e-3))
