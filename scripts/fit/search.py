"""A search for a few positive numbers whose worth has no gradient."""

from collections.abc import Callable, Mapping
from itertools import product

type Numbers = dict[str, float]

# A move must gain this much, so that the numbers do not follow noise.
LEAST_GAIN = 5e-4


def climb(worth: Callable[[Numbers], float], start: Numbers, factors: Mapping[str, float], rounds: int) -> Numbers:
    """Multiply or divide one number at a time by its factor, for as long as that pays."""
    numbers, best = start, worth(start)
    for _, (name, factor) in product(range(rounds), factors.items()):
        for step in (1 / factor, factor):
            before = best
            while (
                gained := worth(trial := numbers | {name: float(f"{numbers[name] * step:.3g}")})
            ) > best + LEAST_GAIN:
                numbers, best = trial, gained
                print(f"{best:.4f} with {name}={numbers[name]}", flush=True)
            if best > before:
                break
    return numbers
