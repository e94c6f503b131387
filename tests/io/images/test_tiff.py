import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from grouper import GrouperError, read_image, read_picture
from grouper.io.images import count_pages

# Time, depth, channels, rows and columns.
DATA = np.random.default_rng(0).integers(100, 4000, (2, 5, 4, 32, 48)).astype(np.uint16)
STACK = DATA[0, :, 0]
CHANNELS = DATA[0, 0]
LAST = np.moveaxis(CHANNELS, 0, 2)
COLOUR = (LAST[..., :3] // 32 + 64).astype(np.uint8)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "image.tif"


def pages(path, **options):
    count = count_pages(path, options.get("project"))
    return [read_picture(path, page=page, **options) for page in range(1, count + 1)]


def one_by_one(path, **options):
    with tifffile.TiffWriter(path) as file:
        for plane in STACK:
            file.write(plane, **options)


def in_subifds(path, **options):
    with tifffile.TiffWriter(path) as file:
        file.write(STACK[0], subifds=5, **options)
        file.write(STACK[0, ::2, ::2], **options)
        for plane in STACK[1:]:
            file.write(plane, **options)
        file.write(STACK[0, :9, :9], subfiletype=1, **options)


def pyramid(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        file.write(STACK, subifds=1, tile=(16, 16), metadata={"axes": "ZYX"})
        file.write(STACK[:, ::2, ::2], subfiletype=1, tile=(16, 16))


STACKS = {
    "plain": lambda p: tifffile.imwrite(p, STACK),
    "no metadata": lambda p: tifffile.imwrite(p, STACK, metadata=None, compression="lzw"),
    "one by one": one_by_one,
    "imagej": lambda p: tifffile.imwrite(p, STACK, imagej=True, metadata={"axes": "TYX"}),
    "one directory": lambda p: tifffile.imwrite(
        p, STACK, imagej=True, truncate=True, byteorder=">", metadata={"axes": "ZYX"}
    ),
    "volume": lambda p: tifffile.imwrite(p, STACK, volumetric=True),
    "tiled volume": lambda p: tifffile.imwrite(p, STACK, tile=(2, 16, 16), volumetric=True, compression="zlib"),
    "volume without metadata": lambda p: tifffile.imwrite(p, STACK, volumetric=True, metadata=None),
    "subifds": in_subifds,
    "subifds without metadata": lambda p: in_subifds(p, metadata=None),
    "ome pyramid": pyramid,
}


@pytest.mark.parametrize("write", STACKS.values(), ids=STACKS)
def test_every_plane_of_a_stack_and_nothing_else(path, write):
    write(path)
    np.testing.assert_array_equal([page.values for page in pages(path)], STACK)
    np.testing.assert_array_equal(read_image(path, project="max"), STACK.max(axis=0))
    np.testing.assert_allclose(read_image(path, project="mean"), STACK.mean(axis=0), rtol=1e-6)


@pytest.mark.parametrize("planes", [np.stack([COLOUR, COLOUR // 2]), np.tile(STACK, (20, 1, 1))], ids=["rgb", "many"])
def test_planes_that_are_called_channels_by_default(path, planes):
    tifffile.imwrite(path, planes, imagej=True)
    assert count_pages(path) == len(planes)
    np.testing.assert_array_equal(read_image(path, page=2), planes[1])


def test_lab_is_turned_once(path):
    Image.fromarray(np.rot90(COLOUR)).convert("LAB").save(path, tiffinfo={0x0112: 6})
    assert np.abs(read_image(path) - COLOUR.astype(float)).mean() < 2


def test_pages_of_different_sizes_keep_their_order(path):
    first, *later = (Image.fromarray(plane) for plane in (STACK[0], STACK[1, ::2, ::2], STACK[2]))
    first.save(path, save_all=True, append_images=later)
    assert [page.values[0, 0] for page in pages(path)] == STACK[:3, 0, 0].tolist()
    with pytest.raises(GrouperError, match="differ in size"):
        read_image(path, project="max")


@pytest.mark.parametrize(("flavour", "axes"), [("imagej", "TZCYX"), ("ome", "TZCYX"), ("ome", "TCZYX")])
def test_a_hyperstack_has_a_page_for_each_time_and_depth(path, flavour, axes):
    stored = DATA.transpose(["TZCYX".index(axis) for axis in axes])
    tifffile.imwrite(path, stored, photometric="minisblack", metadata={"axes": axes}, **{flavour: True})
    found = pages(path)
    np.testing.assert_array_equal([page.values for page in found], np.moveaxis(DATA, 2, 4).reshape(10, 32, 48, 4))
    assert found[7].place == "t=2 z=3"
    flat = pages(path, project="max", channel=4)
    np.testing.assert_array_equal([np.asarray(page) for page in flat], DATA[:, :, 3].max(axis=1))
    assert [page.place for page in flat] == ["t=1", "t=2"]


def test_each_position_is_projected_alone(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        for stack in DATA[:, :, 0]:
            file.write(stack, metadata={"axes": "ZYX"})
    assert pages(path)[5].place == "series=2 z=1"
    np.testing.assert_array_equal([page.values for page in pages(path, project="max")], DATA[:, :, 0].max(axis=1))


def test_projections_leave_out_missing_values(path):
    tifffile.imwrite(path, np.array([[[np.nan, 1, np.nan]], [[2, -9999, np.nan]]], "f4"), photometric="minisblack")
    for how in ("max", "mean"):
        np.testing.assert_array_equal(read_image(path, project=how), [[2, 1, np.nan]])


def test_one_file_of_an_ome_set_gives_its_own_planes(tmp_path):
    parts = "".join(
        f'<TiffData FirstT="{t}" IFD="0" PlaneCount="1"><UUID FileName="{t}.tif">urn:uuid:{t}</UUID></TiffData>'
        for t in range(3)
    )
    sizes = 'SizeX="48" SizeY="32" SizeC="1" SizeZ="1" SizeT="3" PhysicalSizeX="0.5" PhysicalSizeY="0.5"'
    pixels = f'<Pixels DimensionOrder="XYCZT" Type="uint16" {sizes}><Channel Name="GFP"/>{parts}</Pixels>'
    for t in range(3):
        xml = f'<?xml version="1.0"?><OME UUID="urn:uuid:{t}"><Image>{pixels}</Image></OME>'
        tifffile.imwrite(tmp_path / f"{t}.tif", STACK[t], description=xml, metadata=None)
    (only,) = pages(tmp_path / "1.tif")
    np.testing.assert_array_equal(only.values, STACK[1])
    assert (only.place, str(only.pixel)) == ("t=2", "0.5 um")


@pytest.mark.parametrize("form", ["plain", "imagej", "no metadata"])
def test_a_stack_that_was_cut_short_is_refused(path, form):
    STACKS[form](path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(GrouperError, match="truncated"):
        pages(path)


def test_a_claimed_size_past_the_limit_is_refused_at_once(path):
    Image.fromarray(STACK[0]).save(path)
    with tifffile.TiffFile(path, mode="r+") as tiff:
        tiff.pages.first.tags["ImageWidth"].overwrite(200_000_000, dtype=4)
    with pytest.raises(GrouperError, match="past the limit"):
        count_pages(path)


FOUR_CHANNELS = {
    "imagej": lambda p: tifffile.imwrite(p, CHANNELS, imagej=True, metadata={"axes": "CYX"}),
    "ome": lambda p: tifffile.imwrite(p, CHANNELS, ome=True, photometric="minisblack", metadata={"axes": "CYX"}),
    "samples": lambda p: tifffile.imwrite(p, LAST, photometric="minisblack", planarconfig="contig"),
    "planar": lambda p: tifffile.imwrite(p, CHANNELS, photometric="minisblack", planarconfig="separate"),
    "infrared": lambda p: tifffile.imwrite(p, LAST, photometric="rgb", extrasamples=["unspecified"]),
    "called alpha by default": lambda p: tifffile.imwrite(p, LAST, photometric="rgb"),
    "bare array": lambda p: tifffile.imwrite(p, LAST, photometric="minisblack"),
}


@pytest.mark.parametrize("write", FOUR_CHANNELS.values(), ids=FOUR_CHANNELS)
def test_a_fourth_channel_is_no_alpha(path, write):
    write(path)
    (only,) = pages(path)
    np.testing.assert_array_equal(only.values, LAST)


@pytest.mark.parametrize("metadata", [{"Channel": {"Name": ["DAPI", "GFP"]}}, {"Labels": ["DAPI", "GFP"]}])
def test_channels_by_name_or_number(path, metadata):
    flavour = "imagej" if "Labels" in metadata else "ome"
    tifffile.imwrite(path, CHANNELS[:2], metadata={"axes": "CYX", **metadata}, **{flavour: True})
    for which in ("gfp", "GFP", 2, "2"):
        np.testing.assert_array_equal(read_image(path, channel=which), CHANNELS[1])
    with pytest.raises(GrouperError, match="no channel 'RFP'; the file has DAPI, GFP"):
        read_image(path, channel="RFP")


def test_a_lookup_table_of_imagej_changes_no_value(path):
    green = np.zeros((3, 256), np.uint16)
    green[1] = 256 * np.arange(256)
    tifffile.imwrite(path, COLOUR[..., 0], imagej=True, colormap=green)
    np.testing.assert_array_equal(read_image(path), COLOUR[..., 0])


@pytest.mark.parametrize("compression", [None, "tiff_lzw", "jpeg"])
def test_ycbcr_becomes_rgb(path, compression):
    smooth = Image.fromarray(COLOUR[:2, :3]).resize((96, 64), Image.Resampling.BILINEAR)
    smooth.convert("YCbCr").save(path, compression=compression)
    assert np.abs(read_image(path) - np.asarray(smooth, float)).mean() < 2


@pytest.mark.parametrize("pixels", [COLOUR, STACK[0]], ids=["colour", "grey"])
def test_without_a_photometric_tag_zero_is_black(path, pixels):
    tifffile.imwrite(path, pixels, metadata=None)
    with tifffile.TiffFile(path) as tiff:
        entry = tiff.pages.first.tags["PhotometricInterpretation"].offset
    with path.open("r+b") as file:
        file.seek(entry)
        file.write(struct.pack("<H", 263))
    np.testing.assert_array_equal(read_image(path), pixels)


def test_a_maps_stated_gap_is_nan(path):
    tifffile.imwrite(path, np.array([[5, -32768]], "i2"), extratags=[(42113, "s", 0, "-32768")])
    np.testing.assert_array_equal(read_image(path), [[5, np.nan]])


def ome(**sizes):
    return {"ome": True, "metadata": {f"PhysicalSize{name}": value for name, value in sizes.items()}}


def imagej(unit, *resolution):
    return {"imagej": True, "resolution": resolution, "metadata": {"unit": unit}}


@pytest.mark.parametrize(
    ("options", "size"),
    [
        (ome(X=0.325, Y=0.325), "0.325 um"),
        (ome(X=200, XUnit="nm", Y=0.4), "0.2 x 0.4 um"),
        (ome(X=352.7778, Y=352.7778), None),
        (ome() | {"resolution": (333, 333), "resolutionunit": "inch"}, None),
        (imagej("micron", 1 / 0.65, 1 / 0.65), "0.65 um"),
        (imagej("\\u00B5m", 2, 1), "0.5 x 1 um"),
        (imagej("mm", 8, 8), "0.125 mm"),
        (imagej("inch", 300, 300), None),
        (imagej("cm", 28.35, 28.35), None),
        (imagej("pixel", 1, 1), None),
        ({"resolution": (2e4, 1e4), "resolutionunit": "centimeter"}, "1 x 2"),
        (imagej("um", 2, 1) | {"extratags": [(0x0112, "H", 1, 6)]}, "1 x 0.5 um"),
    ],
)
def test_pixel_sizes(path, options, size):
    tifffile.imwrite(path, STACK[0], **options)
    pixel = read_picture(path).pixel
    assert (pixel and str(pixel)) == size
