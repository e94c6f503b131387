"""Branches meet the curves that they lead to. An edgelet has only two links, so grouping stops just short."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from grouper.model import Contour, Floats

# A tip reaches this many spacings ahead, but no more than this share of its own length.
REACH, SHARE = 8.0, 0.5
# A step to the side costs this many steps ahead.
ASIDE = 1.6
# A contour this many spacings from a tip is met in any direction.
TOUCHING = 1.8


def meet(contours: list[Contour], spacing: float, shape: tuple[int, int]) -> tuple[Contour, ...]:
    """Bridge from each open end to the nearest other contour ahead of it. An end on the frame runs on unseen."""
    points = np.concatenate([contour.points for contour in contours])
    owner = np.repeat(np.arange(len(contours)), [len(contour.points) for contour in contours])
    tree, contours = KDTree(points), list(contours)
    met: dict[tuple[int, int], Floats] = {}
    for index, contour in enumerate(tuple(contours)):
        reach = min(REACH * spacing, SHARE * contour.length)
        for end in () if contour.closed or len(contour.points) < 4 else (0, -1):
            tip, behind = contour.points[end], contour.points[-4 if end else 3]
            if min(*tip, *(shape[::-1] - tip - 1)) < spacing:
                continue
            near = np.array(tree.query_ball_point(tip, reach), int)
            near = near[owner[near] != index]
            heading = complex(*(tip - behind))
            offset = (points[near] - tip) @ [1, 1j] * heading.conjugate() / (abs(heading) or 1)
            ahead = (offset.real > 0.5 * abs(offset.imag)) | (abs(offset) < TOUCHING * spacing)
            cost = np.where(ahead, np.hypot(offset.real, ASIDE * offset.imag), np.inf)
            if not len(near) or cost.min() > reach:
                continue
            best = near[cost.argmin()]
            # Two ends that face each other need one bridge.
            if np.linalg.norm(tip - met.get((owner[best], index), np.inf)) > 2 * spacing:
                met[index, owner[best]] = points[best]
                line, flags = contours[index].points, contours[index].bridged
                line = np.insert(line, len(line) if end else 0, points[best], axis=0)
                contours[index] = replace(
                    contour, points=line, bridged=np.insert(flags, len(flags) if end else 0, True)
                )
    return tuple(contours)
