"""The cells preset beside Otsu's threshold and a watershed: quality on labelled sets, and cost up to 100 megapixels.

Usage: python -m scripts.measure.cells [SET ...] [--sides N ...]. A set holds images/ and masks/.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage
from skimage import feature, filters, measure, segmentation

import grouper
from grouper.evaluation.totals import pooled

PITCH = 31


def watershed(image: np.ndarray) -> np.ndarray:
    """The usual script, told that the objects are the rarer shade."""
    smooth = filters.gaussian(np.atleast_3d(image).mean(axis=2), 1.5)
    mask = smooth > filters.threshold_otsu(smooth)
    mask ^= mask.mean() > 0.5
    depth = ndimage.distance_transform_edt(mask)
    seeds = np.zeros(mask.shape, bool)
    seeds[*feature.peak_local_max(depth, 5).T] = True
    return segmentation.watershed(-depth, measure.label(seeds), mask=mask)


def quality(folder: Path) -> None:
    paths = sorted((folder / "images").iterdir())
    images = [grouper.read_image(path) for path in paths]
    truths = [grouper.read_truth(next((folder / "masks").glob(f"{path.stem}.*"))) for path in paths]
    for name, find in (("grouper", lambda image: grouper.find_cells(image).labels), ("watershed", watershed)):
        find(images[0])
        start, found = time.process_time(), [find(image) for image in images]
        seconds = (time.process_time() - start) / len(images)
        scores = [grouper.score_picture(*pair, kind="objects") for pair in zip(found, truths, strict=True)]
        print(f"{folder.name}, {name}: F {pooled(scores).figures['f']:.3f}, {seconds:.3f} s an image", flush=True)


def field(side: int) -> tuple[np.ndarray, int]:
    """A noisy square of discs, and their number."""
    rng, count = np.random.default_rng(side), side // PITCH
    distance = np.hypot(*np.indices((PITCH, PITCH), np.float32) - PITCH // 2)
    radii = rng.uniform(6, 11, (count, 1, count, 1)).astype(np.float32)
    light = 100 + 400 * (radii - distance[:, None]).clip(0, 1).reshape(count * PITCH, -1)
    return (light + 10 * rng.standard_normal(light.shape, np.float32)).astype(np.uint16), count**2


def cost(side: int) -> None:
    """From a file to a table, through the command. The peak is the greatest so far, so sides should rise."""
    with tempfile.TemporaryDirectory() as scratch:
        image, count = field(side)
        tifffile.imwrite(Path(scratch) / "field.tif", image)
        line = "extract field.tif --elements fragments affinity group export --format table"
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, "-m", "grouper", *line.split()], cwd=scratch, check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        rows = len(next(Path(scratch).glob("*/*.table.csv")).read_bytes().splitlines()) - 1
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{image.size / 1e6:.1f} MP: {rows:,} of {count:,} objects, {seconds:.1f} s, {after.ru_maxrss / 2**20:.2f} GiB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", type=Path)
    parser.add_argument("--sides", nargs="*", type=int, default=[1000, 3162, 10_000])
    args = parser.parse_args()
    for folder in args.sets:
        quality(folder)
    for side in args.sides:
        cost(side)


if __name__ == "__main__":
    main()
