"""Edgelets along the centres of thin curves: in an image, or in another detector's map of edges."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.context import HOPELESS, reconsider
from grouper.elements.edges import MAGNITUDE, WEAKEST
from grouper.elements.scales import CROWDED, coarse_to_fine, placed
from grouper.elements.spacing import SPACING
from grouper.elements.valleys import Valleys, blocks
from grouper.errors import GrouperError
from grouper.imaging.perceptron import fitted
from grouper.imaging.planes import light, opponent_planes
from grouper.imaging.scales import checked
from grouper.model import Edgelets, Floats

SIGNS = frozendict({"dark": 1, "bright": -1})
# Fainter edgelets are kept than for boundaries, since they carry a crack through its gaps.
FAINTEST = 0.08
# A third of the valleys in grain are shallower than this, and next to none of those on curves.
SHALLOWEST = 2 * WEAKEST
# Curves narrower than this many cells may be finer than they look, and those past the second figure split in two.
RESOLVED, WIDEST = 2.3, 12.5
# Fewer likely edgelets than this are no curve.
SEEN = 20


@checks_arguments
def extract_ridges(image: ArrayLike, *, polarity: str | None = None, scale: float | None = None) -> Edgelets:
    """Find edgelets along thin curves, such as cracks, membranes or fibres, with the width at each.

    Parameters
    ----------
    image : (height, width) or (height, width, 3)
        Any real type and range.
    polarity
        "dark" or "bright" curves. By default, whichever the image shows more of; the result's `shade` says which.
    scale
        Read the image this many times smaller. By default a large image is reduced, and then read in more detail
        until its curves are resolved.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> image = np.ones((60, 120))
    >>> image[29:32] = 0
    >>> grouper.extract_ridges(image).shade
    'dark'
    """
    if polarity not in (None, *SIGNS):
        raise GrouperError(f"the polarity must be dark or bright, not {polarity!r}")
    pixels, finest = checked(image, scale)

    def read(scale: float, before: Edgelets | None) -> Edgelets:
        plane = light(opponent_planes(pixels, scale))
        settled = polarity or (before.shade if before is not None and _sure(before) > 50 else None)
        found = [_ridges(plane, shade, pixels.shape, scale) for shade in ([settled] if settled else SIGNS)]
        return max(found, key=lambda pair: pair[1])[0]

    return _resolved(pixels, scale, finest, read)


def _ridges(plane: Floats, shade: str, shape: tuple[int, ...], scale: float) -> tuple[Edgelets, float]:
    """The edgelets of one shade, and the depth that the sure ones add up to."""
    valleys = Valleys(SIGNS[shade] * plane)
    strength, kept = np.zeros(len(valleys.points)), []
    for block in blocks(np.flatnonzero(valleys.points[:, MAGNITUDE] > SHALLOWEST)):
        features = valleys.features(block)
        strength[block] = fitted("ridges")(features)
        kept.append(features[:, strength[block] > HOPELESS])
    hopeful = strength > HOPELESS
    strength[hopeful] = reconsider(
        fitted("ridges.context"), valleys.points[hopeful], np.hstack(kept), strength[hopeful]
    )
    edgelets = _select(valleys, strength, FAINTEST, shape, scale)
    return replace(edgelets, shade=shade), float(strength**4 @ valleys.points[:, MAGNITUDE])


def _select(valleys: Valleys, strength: Floats, least: float, shape: tuple[int, ...], scale: float) -> Edgelets:
    points = valleys.points[strength > least]
    edgelets = Edgelets.from_arrays(*placed(points, valleys.shape, shape), strength[strength > least])
    width = scale * valleys.widths(points)
    return replace(edgelets, spacing=SPACING * scale, shape=(shape[0], shape[1]), width=width, kind="ridges")


def _sure(edgelets: Edgelets) -> float:
    """The length of likely curves, in spacings."""
    return float(edgelets.strength[edgelets.strength > 0.5].sum())


def _resolved(
    image: np.ndarray, scale: float | None, finest: float, read: Callable[[float, Edgelets | None], Edgelets]
) -> Edgelets:
    """Read in less detail if the curves are too wide, or in more while they are too thin and not lost in grain."""
    scales = coarse_to_fine(image, scale, finest)
    found = read(current := next(scales), None)
    if scale is None and _width(found, 0.75) > WIDEST * current:
        return read(2 * current, found)
    for scale in scales:
        if len(found) >= CROWDED or _width(found, 0.25) > RESOLVED * current:
            break
        finer = read(scale, found)
        if _sure(found) > SEEN and _sure(finer) * scale < 0.7 * _sure(found) * current:
            break
        found, current = finer, scale
    return found


def _width(edgelets: Edgelets, quantile: float) -> float:
    """A quantile of the likely edgelets' widths, or 0 if no curve is seen."""
    assert edgelets.width is not None
    return float(np.quantile(edgelets.width[edgelets.strength > 0.5], quantile)) if _sure(edgelets) > SEEN else 0.0
