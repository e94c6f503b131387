"""What boundaries and ridges share in reading a level: bands of bounded memory, rims, and the limit on edgelets."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grouper.elements.crests import Crests, along_chains, crest_pixels, sample
from grouper.elements.levels import resized
from grouper.imaging.planes import blur
from grouper.model import MAX_EDGELETS, Bools, Floats

# An edgelet this many pixels from the frame, or from a gap in the data, may be an artefact of it.
RIM = 2.0
# The maps are held for this many pixels at a time, with this many rows of context above and below.
BAND_PIXELS, CONTEXT = 16_000_000, 64


class Band(NamedTuple):
    """Some `rows` of a level, and `planes` that hold them with their context, from the row `first` on."""

    planes: Floats
    first: int
    rows: range

    def crest_pixels(self, heights: Floats, least: float, *others: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The `crest_pixels` of a map of the band, in the level's own rows; and a column for each of the other maps."""
        xy, tangent, height = crest_pixels(heights, least)
        values = np.column_stack([sample(other, xy) for other in others])
        xy[:, 1] += self.first
        own = (xy[:, 1] >= self.rows.start - 0.5) & (xy[:, 1] < self.rows.stop - 0.5)
        return xy[own], tangent[own], height[own], values[own]


def bands(planes: Floats) -> Iterator[Band]:
    """The bands that cover a stack of planes."""
    height, width = planes.shape[1:]
    count = max(BAND_PIXELS // width, 4 * CONTEXT)
    for top in range(0, height, count):
        first = max(top - CONTEXT, 0)
        yield Band(planes[:, first : top + count + CONTEXT], first, range(top, top + count))


def clear_of_rims(crests: Crests, cells: tuple[int, ...], missing: Bools | None, reach: Floats | float = 0.0) -> Bools:
    """Which crests neither run along the frame nor touch a gap in the data. Each extends by `reach` to both sides."""
    aside = np.reshape(reach, (-1, 1)) * crests.normal
    to_frame = np.minimum(crests.xy, np.subtract(cells[::-1], 1) - crests.xy)
    along_frame = (to_frame - abs(aside) < RIM) & (abs(crests.normal) > 0.9)
    clear = ~along_frame.any(axis=1)
    if missing is not None:
        gaps = blur(resized(missing[None], cells), RIM)[0]
        for side in (-1, 0, 1):
            # A lone missing pixel stays under this share.
            clear &= sample(gaps, crests.xy + side * aside) < 0.08
    return np.asarray(clear)


def strongest(crests: Crests, least: float, room: int) -> Bools:
    """The crests that are stronger than `least`. Some of the `room` for edgelets is left to coarser levels."""
    kept = crests.strength > least
    most = int(0.9 * room)
    if np.count_nonzero(kept) > most:
        logging.getLogger("grouper").warning(f"the image has over {MAX_EDGELETS:,} edgelets; the weakest are left out")
        worth = kept * along_chains(crests.strength, crests.chain, 20)
        kept[np.argsort(-worth, kind="stable")[most:]] = False
    return kept
