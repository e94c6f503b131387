"""What goes into each batch of the shipped network's fit."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy import ndimage

from grouper.training.augment import Variety, view_of
from grouper.training.scenes import blanks, blobs, fibres, lines, shapes
from grouper.training.targets import Example
from scripts.fit.network_data import examples_of, silhouettes

SIDE = 160
BATCH = 16

PHOTOGRAPH = Variety(zoom=1.35, turn=0.5, recoloured=0.4, degraded=0.12, light=0.6)
WHOLE = Variety(turn=0.15, recoloured=0.4, degraded=0.1, light=0.6, whole=True)
SPECIMEN = Variety(zoom=1.5, inverted=0.3, aimed=0.5)

# How many views of each set a batch holds on average, and how they vary.
SETS = frozendict(
    {
        "bsds500": (3.0, PHOTOGRAPH),
        "edges-extra": (0.9, PHOTOGRAPH),
        "objects": (3.2, WHOLE),
        "crackforest": (0.25, SPECIMEN),
        "deepcrack": (0.4, SPECIMEN),
        "tile-crack": (0.4, SPECIMEN),
        "drive": (0.25, Variety(zoom=1.8, inverted=0.4, aimed=0.5)),
        "roots": (0.5, SPECIMEN),
        "pavement-free": (0.15, SPECIMEN),
        "tile-free": (0.35, SPECIMEN),
        "nuclei-fluorescent": (0.55, SPECIMEN),
        "nuclei-stained": (0.5, SPECIMEN),
        "isbi2012": (0.75, SPECIMEN),
    }
)

type Source = Callable[[np.random.Generator], Example]


def _view(rng: np.random.Generator, examples: list[Example], variety: Variety) -> Example:
    return view_of(rng, examples[rng.integers(len(examples))], SIDE, variety)


def _ridges_on_real_ground(rng: np.random.Generator, side: int, grounds: list[Example]) -> Example:
    ground = _view(rng, grounds, Variety(recoloured=0, degraded=0)).planes.mean(axis=0)
    grain = np.std(ground - ndimage.uniform_filter(ground, 15))
    return lines.ridges(rng, side, (ground - ground.mean()) / (grain + 1e-3))


def _scenes(data: Path, work: Path) -> list[tuple[float, Source]]:
    """How many scenes of each kind a batch holds on average."""
    outlines = silhouettes(data)
    sound = examples_of(data, "pavement-free", work) + examples_of(data, "tile-free", work)
    kinds = [
        (1.5, blobs.scattered_blobs),
        (0.4, blobs.packed_blobs),
        (1.0, lines.ridges),
        (0.5, fibres.fibres),
        (0.25, partial(_ridges_on_real_ground, grounds=sound)),
        (0.7, partial(shapes.flat_shapes, silhouettes=outlines)),
        (0.4, partial(shapes.line_drawing, silhouettes=outlines)),
        (0.45, blanks.blank),
        (0.15, blanks.sound_surface),
    ]
    return [(count, partial(scene, side=SIDE)) for count, scene in kinds]


def batches(data: Path, work: Path, rng: np.random.Generator, without: list[str]) -> Iterator[list[Example]]:
    """Batches without end. Evenly spaced draws keep the mixture nearly the same in each."""
    sources = _scenes(data, work)
    for name, (count, variety) in SETS.items():
        if name not in without:
            sources.append((count, partial(_view, examples=examples_of(data, name, work), variety=variety)))
    ends = np.cumsum([count for count, _ in sources])
    while True:
        draws = (np.arange(BATCH) + rng.random()) / BATCH * ends[-1]
        yield [sources[place][1](rng) for place in np.searchsorted(ends, draws)]
