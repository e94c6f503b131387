"""Networks and tables with known groups, or with none. Each takes time in proportion to its size."""

import numpy as np
from scipy import sparse


def power_law(rng, exponent, least, most, count):
    power = 1 - exponent
    return (least**power + rng.random(count) * (most**power - least**power)) ** (1 / power)


def wired(rng, truth, degrees, mixing):
    """Links between random stubs. Each node keeps all but the share `mixing` of its stubs for its own group."""
    stubs = rng.permutation(np.repeat(np.arange(len(truth), dtype=np.int32), degrees))
    is_outer = rng.random(len(stubs)) < mixing
    inner = stubs[~is_outer]
    stubs = np.r_[inner[np.argsort(truth[inner], kind="stable")], stubs[is_outer]]
    one, other = stubs[: len(stubs) // 2 * 2].reshape(-1, 2).T
    links = sparse.csr_array((one != other, (one, other)), shape=(len(truth),) * 2)
    links.eliminate_zeros()
    return (links + links.T).astype(float)


def uneven(rng, n, mixing):
    """After Lancichinetti, Fortunato and Radicchi: degrees of 6 to 50 and groups of 20 to 200, both by power laws."""
    sizes = power_law(rng, 1.5, 20, 200, n // 20).astype(int)
    truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes)[:n])
    return wired(rng, truth, power_law(rng, 2.5, 6, 50, n).round().astype(int), mixing), truth


def even(rng, n, groups, degree, mixing):
    """A stochastic block model with groups of one size."""
    truth = rng.integers(groups, size=n)
    return wired(rng, truth, rng.poisson(degree, n), mixing), truth


def blobs(rng, n, groups, columns, clutter):
    """Stretched normal clouds in units of their own, among even clutter whose label is -1."""
    truth = np.where(rng.random(n) < clutter, -1, rng.integers(groups, size=n))
    side = 14 * groups ** (1 / columns)
    centres, spreads = rng.uniform(0, side, (groups, columns)), rng.uniform(0.5, 1.3, (groups, columns))
    points = centres[truth] + spreads[truth] * rng.normal(size=(n, columns))
    points[truth < 0] = rng.uniform(-3, side + 3, (np.count_nonzero(truth < 0), columns))
    return points * 10 ** rng.uniform(-2, 2, columns), truth
