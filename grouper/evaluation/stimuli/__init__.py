"""Stimuli with known groups."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.evaluation.stimuli import clutter, displays, images
from grouper.model import Edgelets, Ints

type Stimulus = tuple[np.ndarray | Edgelets, Ints]
SCENES = (*clutter.SHAPES, "silhouette")


@checks_arguments
def synthesize(name: str, *, rng: int | np.random.Generator = 0, **options: Any) -> Stimulus:
    """Edgelets or an 8-bit grey image, and the true label of each edgelet or pixel.

    Parameters
    ----------
    name
        An outline among clutter: "circle", "square", "triangle", "star" or "silhouette". An image: "layers", "discs",
        "blob" or "fibres". A display of bars: "singleton", "coherent", "incoherent-figure", "incoherent-ground",
        "scattered", "size", or "uniform", in which nothing pops out.
    rng
        A seed or a generator.
    options
        For an outline: the numbers of `edgelets` on it and of `clutter` edgelets, a picture of the `silhouette`, and
        a `texture` to take the clutter from, which is a picture, "brick", "grass" or "gravel".

    Examples
    --------
    >>> edgelets, truth = grouper.synthesize("star", edgelets=60, clutter=100)
    >>> len(edgelets), int(truth.sum())
    (160, 60)
    """
    if name not in STIMULI:
        raise GrouperError(f"unknown stimulus {name!r}; choose from {', '.join(STIMULI)}")
    return STIMULI[name](np.random.default_rng(rng), **options)


STIMULI: frozendict[str, Callable[..., Stimulus]] = frozendict(
    {
        **{shape: partial(clutter.scene, shape) for shape in SCENES},
        "layers": images.layers,
        "discs": images.discs,
        "blob": images.blob,
        "fibres": images.fibres,
        "singleton": partial(displays.lattice, patch=1, turn=50),
        "coherent": partial(displays.lattice, patch=4, turn=90),
        "incoherent-figure": partial(displays.lattice, patch=4, turn=90, varied=1),
        "incoherent-ground": partial(displays.lattice, patch=4, turn=90, varied=2),
        "scattered": displays.scattered,
        "size": partial(displays.lattice, patch=1, growth=1.8),
        "uniform": partial(displays.lattice, patch=0),
    }
)
