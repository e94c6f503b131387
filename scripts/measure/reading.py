"""CPU time and peak memory of reading large inputs, each in a process of its own."""

import subprocess
import sys
import tempfile
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile

SIDE = 10_000
NODES = 300_000
DENSE_NODES = 4_000
IMAGE = "from grouper.imaging.intensity import normalised; normalised(grouper.read_image(path))"
MATRIX = "grouper.read_matrix(path)"
# A child's own count of its peak would start at its parent's.
REPORT = """
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(f"{time.process_time():.1f} s, {int(peak.split()[1]) / 1e6:.2f} GB")
"""


def transparent(dtype: type) -> np.ndarray:
    """Dark and light squares on a transparent ground."""
    tile = np.zeros((100, 100, 4), dtype)
    white = np.iinfo(dtype).max
    tile[10:40, 10:40, 3] = tile[60:90, 60:90] = white
    return np.tile(tile, (SIDE // 100, SIDE // 100, 1))


def write_links(path: Path) -> None:
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(NODES), 10)
    targets = (sources + rng.integers(1, 30, len(sources))) % NODES
    links = zip(sources.tolist(), targets.tolist(), rng.random(len(sources)).tolist(), strict=True)
    path.write_text("source,target,weight\n" + "".join(f"n{i},n{j},{weight:.3f}\n" for i, j, weight in links))


def write_dense(path: Path) -> None:
    numbers = np.array([f"{thousandths / 1000:.3f}" for thousandths in range(1000)], object)
    rows = np.random.default_rng(0).integers(1000, size=(DENSE_NODES, DENSE_NODES))
    path.write_text("".join(f"{','.join(numbers[row])}\n" for row in rows))


CASES = {
    "rgba-8-bit.png": (lambda path: path.write_bytes(imagecodecs.png_encode(transparent(np.uint8), level=1)), IMAGE),
    "rgba-16-bit.tif": (lambda path: tifffile.imwrite(path, transparent(np.uint16), photometric="rgb"), IMAGE),
    "links.csv": (write_links, MATRIX),
    "dense.csv": (write_dense, MATRIX),
}


def main() -> None:
    for name, (write, read) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            write(path)
            print(f"{name}: ", end="", flush=True)
            program = f"import sys, time, grouper\npath = sys.argv[1]\n{read}\n{REPORT}"
            subprocess.run([sys.executable, "-c", program, path], check=True)


if __name__ == "__main__":
    main()
