"""A link across a gap in a ridge needs evidence. Where the image shows nothing, that is two ends in one line."""

import numpy as np

from grouper.affinity.contours.links import Links
from grouper.geometry.tracing import GAP

# The chord across a gap turns from each tangent by at most this many radians.
TURN = 0.5
# The two tangents pass each other within this many spacings and this share of the gap.
OFFSET, DRIFT = 0.5, 0.08


def in_line_across_gaps(links: Links) -> Links:
    """The links without those between ends that are merely near each other."""
    length, a, b = links.geometry.T
    facing = np.maximum(abs(a), abs(b)) < TURN
    in_line = length * abs(np.sin((a + b) / 2)) < OFFSET + DRIFT * length
    kept = (length <= GAP) | (facing & in_line)
    return Links(links.ends[kept], links.geometry[kept], links.ratio[kept])
