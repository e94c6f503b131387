"""What the image looks like across an edgelet: which side is brighter, where exactly the edge is, and how blurred."""

import numpy as np

from grouper.elements.crests import Crests, along_chains, sample
from grouper.imaging.planes import OPPONENTS
from grouper.model import Floats

# A profile is read at these distances along the normal, in pixels.
OFFSETS = (-7, -2, -1, 0, 1, 2, 7)
FAR_BEFORE, BEFORE, CENTRE, AFTER, FAR_AFTER = (OFFSETS.index(offset) for offset in (-7, -2, 0, 2, 7))
# Noise is averaged over this many edgelets each way.
STRETCH = 4
# An edge is rough if only the first share of the change across it goes one way, and clean from the second.
ROUGH, CLEAN = 0.8, 0.95
# No edgelet is moved further than this many pixels.
FURTHEST = 0.6


def profiles(planes: Floats, crests: Crests) -> Floats:
    """The opponent colours at each of the `OFFSETS` from each edgelet, as (offsets, 3, n)."""
    normal = crests.normal
    colours = np.array([sample(planes, crests.xy + offset * normal) for offset in OFFSETS])
    if len(planes) == 1:
        return np.concatenate([colours, 0 * colours, 0 * colours], axis=1)
    return np.asarray(np.array(OPPONENTS) @ colours)


def contrasts(profile: Floats) -> Floats:
    """The unit direction in which colour changes along each normal, as (n, 3). A thin line has zeros.

    On a line, the centre differs from both sides by more than they differ from each other.
    """
    step = profile[AFTER] - profile[BEFORE]
    size = _size(step)
    hollow = _size(profile[CENTRE] - (profile[AFTER] + profile[BEFORE]) / 2)
    return np.ascontiguousarray(np.where(size > hollow, step / (size + 1e-30), 0).T)


def offsets(profile: Floats, crests: Crests) -> Floats:
    """How far along its normal each edgelet is from the middle of a clean edge. The network is less exact than that."""
    changes = np.diff(profile[BEFORE : AFTER + 1], axis=0)
    step = changes.sum(axis=0)
    shares = (changes * step).sum(axis=1) / (_size(step) ** 2 + 1e-30)
    middle = np.array([-1.5, -0.5, 0.5, 1.5]) @ shares
    trust = np.interp(_size(step) / (_size(changes).sum(axis=0) + 1e-30), (ROUGH, CLEAN), (0, 1))
    return along_chains(trust * middle.clip(-FURTHEST, FURTHEST), crests.chain, 1)


def blurs(profile: Floats, crests: Crests) -> Floats:
    """Roughly, the sigma in pixels of each edge's blur: its height over its steepest slope. It levels off at 5."""
    mean = along_chains(profile, crests.chain, STRETCH)
    height = _size(mean[FAR_AFTER] - mean[CENTRE]) + _size(mean[CENTRE] - mean[FAR_BEFORE])
    slopes = _size(np.diff(mean[BEFORE : AFTER + 1], axis=0))
    return np.asarray(height / (np.sqrt(2 * np.pi) * slopes.max(axis=0) + 1e-30))


def _size(colours: Floats) -> Floats:
    return np.asarray(np.linalg.norm(colours, axis=-2))
