"""The samples in data/."""

from itertools import permutations

import imageio.v3 as iio
import numpy as np
from skimage import data

from grouper.evaluation.stimuli import clutter
from scripts.samples import microscopy
from scripts.samples.sheets import DATA


def star_in_clutter(rng: np.random.Generator) -> np.ndarray:
    """Rows of x, y and angle: 80 edgelets on a five-pointed star among 300 random ones."""
    star = clutter.sample(clutter.polygon(10, (105, 48), -np.pi / 2), (np.arange(80) + rng.random(80)) / 80, rng)
    rows = rng.permutation(np.r_[star, rng.random((300, 3)) * [clutter.SIDE, clutter.SIDE, np.pi]])
    rows[:, 2] %= np.pi
    return rows


def ratings(rng: np.random.Generator) -> str:
    """An edge list of three teams that rate their own members, and four drifters who are rated by nobody."""
    names = [f"{team}{i}" for team, size in (("red", 6), ("green", 5), ("blue", 4), ("x", 4)) for i in range(size)]
    lines = ["source,target,weight"]
    for source, target in permutations(names, 2):
        if source[:-1] == target[:-1] != "x":
            lines.append(f"{source},{target},{rng.uniform(3, 5):.1f}")
        elif target[0] != "x" and rng.random() < 0.25:
            lines.append(f"{source},{target},{rng.uniform(-3, 3):.1f}")
    return "\n".join(lines) + "\n"


def write_samples() -> None:
    iio.imwrite(DATA / "coffee.jpg", data.coffee(), quality=92)
    iio.imwrite(DATA / "coins.png", data.coins())
    star = star_in_clutter(np.random.default_rng(0))
    np.savetxt(DATA / "star.csv", star, "%.3f", ",", header="x,y,angle", comments="")
    (DATA / "ratings.txt").write_text(ratings(np.random.default_rng(0)))
    microscopy.write_all(DATA)
