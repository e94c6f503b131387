"""How well a result agrees with scribbles, which label only some pixels."""

import numpy as np
from scipy import ndimage

from grouper.model import Bools


def scribble_counts(found: Bools, target: Bools, ground: Bools, tolerance: int) -> list[int]:
    """Scribbled pixels that are rightly found, all that are found, the first again, and all on the target.

    A pixel counts as found if it is within `tolerance` of one in `found`. Ground that near to the target is not judged.
    """
    near = ndimage.maximum_filter(found, 2 * tolerance + 1)
    clear_ground = ground & ~ndimage.maximum_filter(target, 4 * tolerance + 1)
    right = int(np.count_nonzero(near & target))
    wrong = int(np.count_nonzero(near & clear_ground))
    return [right, right + wrong, right, int(np.count_nonzero(target))]
