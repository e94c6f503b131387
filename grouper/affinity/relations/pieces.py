"""The pieces of an image that its strong boundaries enclose."""

import numpy as np

from grouper.model import Floats, Regions
from grouper.model.regions import PARTING


class Pieces:
    """The `labels` of the elements' pieces, from 0; and each piece's `area`, mean `colour` and its `spread`."""

    def __init__(self, regions: Regions, level: float = PARTING) -> None:
        self._element_area = regions.area
        self.labels = regions.joined(regions.boundary < level)
        self.area = np.bincount(self.labels, regions.area)
        self.colour = np.column_stack([self.mean(plane) for plane in regions.colour.T])
        self.spread = np.sqrt(self.mean(((regions.colour - self.colour[self.labels]) ** 2).sum(axis=1)))

    def __len__(self) -> int:
        return len(self.area)

    def mean(self, values: Floats) -> Floats:
        """The mean over each piece of a value that each element has."""
        return np.bincount(self.labels, values * self._element_area) / self.area
