"""Sub-pixel edge points: the crests of the colour gradient.

Points are the rows of a table with the columns below.
"""

import math

import numpy as np

from grouper.elements.planes import sample
from grouper.jit import kernel
from grouper.model import Floats, Ints

# Position, unit tangent, gradient magnitude, and the width of the line (0 for a step).
X, Y, TX, TY, MAGNITUDE, WIDTH = range(6)
# Gradients below this fraction of the image's range per pixel are not looked at.
WEAKEST = 0.008


@kernel
def gradient_field(planes: Floats) -> Floats:
    """Di Zenzo's colour gradient as three planes: its magnitude g, and g cos 2t and g sin 2t for its direction t."""
    count, height, width = planes.shape
    field = np.zeros((3, height, width), np.float32)
    half, tiny = np.float32(0.5), np.float32(1e-20)
    for y in range(height):
        trace, cosine, sine = field[0, y, 1:], field[1, y, 1:], field[2, y, 1:]
        for c in range(count):
            left, right = planes[c, y], planes[c, y, 2:]
            above, below = planes[c, max(y - 1, 0), 1:], planes[c, min(y + 1, height - 1), 1:]
            for x in range(width - 2):
                dx, dy = half * (right[x] - left[x]), half * (below[x] - above[x])
                trace[x] += dx * dx + dy * dy
                cosine[x] += dx * dx - dy * dy
                sine[x] += dx * dy + dx * dy
        for x in range(width - 2):
            gap = np.sqrt(cosine[x] * cosine[x] + sine[x] * sine[x]) + tiny
            trace[x] = np.sqrt(half * (trace[x] + gap))
            cosine[x] *= trace[x] / gap
            sine[x] *= trace[x] / gap
        for c in range(3):
            field[c, y, 0], field[c, y, width - 1] = field[c, y, min(1, width - 1)], field[c, y, max(width - 2, 0)]
    return field


@kernel
def crests(field: Floats) -> Floats:
    """Maxima of the gradient across the edge, placed by a parabola along the nearer image axis (Devernay)."""
    _, height, width = field.shape
    points = np.empty((height * width, 6), np.float32)
    count = 0
    for y in range(1, height - 1):
        for x in range(1, width - 1):
            here = field[0, y, x]
            dx = 1 if field[1, y, x] > 0 else 0
            before, after = field[0, y - 1 + dx, x - dx], field[0, y + 1 - dx, x + dx]
            # The last test drops the rounding noise on an even slope.
            if (here > WEAKEST) & (here > before) & (here >= after) & (before + after < 1.99 * here):
                shift = 0.5 * (before - after) / (before - 2 * here + after)
                cosine = min(max(field[1, y, x] / here, -1.0), 1.0)
                points[count, X], points[count, Y] = x + dx * shift, y + (1 - dx) * shift
                points[count, TX] = math.copysign(math.sqrt((1 - cosine) / 2), -field[2, y, x])
                points[count, TY] = math.sqrt((1 + cosine) / 2)
                points[count, MAGNITUDE], points[count, WIDTH] = here, 0
                count += 1
    return points[:count]


@kernel
def point_grid(points: Floats, height: int, width: int) -> Ints:
    """The strongest point in each pixel, plus 1; 0 where there is none."""
    grid = np.zeros((height, width), np.int32)
    for i in range(len(points)):
        y, x = min(int(points[i, Y] + 0.5), height - 1), min(int(points[i, X] + 0.5), width - 1)
        if points[i, MAGNITUDE] > 0 and (grid[y, x] == 0 or points[grid[y, x] - 1, MAGNITUDE] < points[i, MAGNITUDE]):
            grid[y, x] = i + 1
    return grid


@kernel
def window(grid: Ints, x: float, y: float, radius: float) -> tuple[int, int, int, int]:
    """The first row, end row, first column and end column that can hold a point within `radius` of (x, y)."""
    top, bottom = max(int(y - radius + 0.5), 0), min(int(y + radius + 1.5), grid.shape[0])
    return top, bottom, max(int(x - radius + 0.5), 0), min(int(x + radius + 1.5), grid.shape[1])


@kernel
def colour_steps(planes: Floats, points: Floats) -> Floats:
    """The unit direction in which colour changes toward the side at the tangent plus 90 degrees."""
    steps, sides = np.zeros((len(points), 3)), np.zeros((2, 3), np.float32)
    for i in range(len(points)):
        for side in range(2):
            reach = side - 0.5
            sample(planes, points[i, X] - reach * points[i, TY], points[i, Y] + reach * points[i, TX], sides, side)
        size = 1e-24
        for c in range(3):
            size += (sides[1, c] - sides[0, c]) ** 2
        for c in range(3):
            steps[i, c] = (sides[1, c] - sides[0, c]) / math.sqrt(size)
    return steps
