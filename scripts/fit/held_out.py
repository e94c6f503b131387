"""Which files of each public set stay out of every fit. Run it to lay the two parts out as folders of links.

python scripts/fit/held_out.py DATA FITTED HELD_OUT
"""

import argparse
import zlib
from pathlib import Path


def _photograph(stem: str) -> int:
    """A number shared by all the crops of one DeepCrack photograph."""
    return zlib.crc32(stem.split("-")[0].encode())


def _tile(stem: str) -> int:
    """The exposures of one magnetic tile have numbers that lie close together."""
    return int(stem.split("_")[-1])


# Whether a file stays out, from its place among the set's sorted names and its stem. BSDS500 has its own `val` part.
RULES = frozendict(
    {
        "bsds-ownership": lambda place, stem: place % 4 == 3,
        "crackforest": lambda place, stem: place % 4 == 3,
        "deepcrack": lambda place, stem: _photograph(stem) % 4 == 0,
        "drive": lambda place, stem: place >= 15,
        "ecssd": lambda place, stem: place >= 300,
        "edges-extra": lambda place, stem: place >= 150,
        "grabcut20": lambda place, stem: True,
        "isbi2012": lambda place, stem: place >= 11,
        "nuclei-fluorescent": lambda place, stem: place % 4 == 3,
        "nuclei-stained": lambda place, stem: place % 4 == 3,
        "objects-extra": lambda place, stem: place % 4 == 3,
        "pavement-free": lambda place, stem: _photograph(stem) % 4 == 0,
        "roots": lambda place, stem: stem >= "T048",
        "tile-crack": lambda place, stem: _tile(stem) >= 270_000,
        "tile-free": lambda place, stem: _tile(stem) >= 310_000,
    }
)


def images_of(data: Path, name: str, *, held_out: bool) -> list[Path]:
    """The images in one of the two parts of a set."""
    images = sorted((data / name / "images").iterdir())
    return [image for place, image in enumerate(images) if RULES[name](place, image.stem) == held_out]


def link_part(data: Path, folder: Path, *, held_out: bool) -> None:
    """Fill `folder` with links to one part of every set, laid out as `data` is."""
    for name in RULES:
        stems = {image.stem for image in images_of(data, name, held_out=held_out)}
        for file in (data / name).glob("*/*"):
            if file.stem in stems:
                link = folder / file.relative_to(data)
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(file.resolve())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("data", "fitted", "held_out"):
        parser.add_argument(argument, type=Path)
    arguments = parser.parse_args()
    link_part(arguments.data, arguments.fitted, held_out=False)
    link_part(arguments.data, arguments.held_out, held_out=True)
