"""Time the contour job beside scikit-image's SLIC and normalized cut.

Usage: python -m scripts.measure.contour_speed [PHOTOGRAPH ...]. Without any, it uses those that scikit-image ships.
Figures are CPU seconds on one thread, the best of three runs, so start-up and compiling are left out.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from click.testing import CliRunner
from PIL import Image, ImageOps
from skimage import data, graph, segmentation

import grouper
from grouper.cli import main as cli


def seconds(job: Callable[..., object], *args: object) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        job(*args)
        times.append(time.process_time() - start)
    return min(times)


def normalized_cut(image: np.ndarray) -> None:
    patches = segmentation.slic(image, n_segments=400, compactness=30, start_label=1)
    graph.cut_normalized(patches, graph.rag_mean_color(image, patches, mode="similarity"), rng=0)


def three_commands(path: Path) -> None:
    """The same stages through the command line: decoding the image and writing three files are included."""
    done = CliRunner().invoke(cli, ["extract", str(path), "affinity", "group", "--force", "--dir", str(path.parent)])
    assert done.exit_code == 0, done.stderr


def compare(photographs: list[np.ndarray], scratch: Path) -> None:
    rows = []
    for image in photographs:
        Image.fromarray(image).save(path := scratch / "photograph.jpg", quality=95)
        rows.append(
            (seconds(normalized_cut, image), seconds(grouper.find_contours, image), seconds(three_commands, path))
        )
    peer, *ours = np.array(rows).T
    print(f"{len(rows)} photographs; SLIC + cut_normalized: {peer.mean():.3f} s each")
    for name, times in zip(("Python", "command line"), ours, strict=True):
        ratio, worst = peer.sum() / times.sum(), (peer / times).min()
        print(f"{name}: {times.mean():.3f} s each, {ratio:.1f} times as fast ({worst:.1f} on the worst photograph)")


def main() -> None:
    shipped = data.astronaut(), data.chelsea(), data.coffee(), data.rocket(), data.stereo_motorcycle()[0]
    photographs = [grouper.read_image(path) for path in sys.argv[1:]]
    photographs = photographs or [np.asarray(ImageOps.fit(Image.fromarray(image), (481, 321))) for image in shipped]
    with tempfile.TemporaryDirectory() as scratch:
        compare(photographs, Path(scratch))


if __name__ == "__main__":
    main()
