"""The inputs of the two networks that judge figure and ground, with a column for each superpixel."""

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist

from grouper.affinity.relations.ties import mutual
from grouper.model import Floats, Regions


def describe(regions: Regions) -> Floats:
    """Where each superpixel lies, what encloses it, and what parts it from the frame."""
    place = (regions.centres + 0.5) / regions.tiles.shape[::-1] - 0.5
    own = [np.abs(place[:, 0]), place[:, 1], np.hypot(*place.T), np.sqrt(regions.grain), regions.enclosure]
    own += [np.sqrt(np.hypot(*regions.colour[:, 1:].T)), regions.colour[:, 1] - np.median(regions.colour[:, 1])]
    return np.array([*own, *_paths(regions), *_pieces(regions, place), *_colours(regions, place)])


def _paths(regions: Regions) -> list[Floats]:
    """How much boundary, and how much change of colour, lies between each superpixel and the sides of the frame."""
    found = []
    for steps in (regions.boundary**3, np.linalg.norm(np.subtract(*regions.colour[regions.pairs.T]), axis=1)):
        graph = mutual(len(regions), regions.pairs, steps + 1e-6)
        top, bottom, left, right = (dijkstra(graph, indices=np.flatnonzero(s), min_only=True) for s in regions.frame.T)
        ways = np.sqrt(
            [top, bottom, np.minimum(left, right), np.maximum(left, right), np.min([top, bottom, left, right], 0)]
        )
        found += [*np.minimum(ways, 1.5), ways[-1] / (ways[-1].max() or 1)]
    return found


def _pieces(regions: Regions, place: Floats) -> list[Floats]:
    """At several boundary levels, how much the piece that holds a superpixel leans on the frame, and its spread."""
    found = []
    for level in (0.4, 0.55, 0.7, 0.85):
        piece = regions.joined(regions.boundary < level)
        area = np.bincount(piece, regions.area)
        leaning = np.bincount(piece, regions.frame @ [1, 0.6, 1, 1]) / np.sqrt(area)
        offset = np.bincount(piece, regions.area * np.hypot(*place.T)) / area
        found += [np.exp(-leaning)[piece], offset[piece], (area[piece] / area.sum()) ** 0.25]
    return found


def _colours(regions: Regions, place: Floats) -> list[Floats]:
    """Where else each superpixel's colour and grain occur: on the frame, in the middle, or all over."""
    distance, share, rim = _unlikeness(regions), regions.area / regions.area.sum(), regions.frame.sum(axis=1)
    found: list[Floats] = [distance @ share, distance @ rim / rim.sum()]
    for width in (0.06, 0.15):
        alike = np.exp(-((distance / width) ** 2) / 2)
        common, framed = alike @ share, alike @ rim / rim.sum()
        centre = alike @ (share[:, None] * place) / common[:, None]
        moment = alike @ (share * (place**2).sum(axis=1)) / common
        found += [framed / (framed + common), common**0.25, np.sqrt(moment), np.hypot(*centre.T)]
    return found


def _unlikeness(regions: Regions) -> Floats:
    looks = np.c_[regions.colour * [1, 2, 2], 1.5 * np.sqrt(regions.grain)]
    return np.asarray(cdist(looks, looks))


def context(regions: Regions, first: Floats) -> Floats:
    """A first belief, its means over lookalikes, pieces and neighbours, and the distance from the figure's middle."""
    share, belief, distance = regions.area / regions.area.sum(), first / (first.max() or 1), _unlikeness(regions)
    found, n = [first, belief], len(regions)
    for width in (0.05, 0.12):
        alike = np.exp(-((distance / width) ** 2) / 2) * share
        np.fill_diagonal(alike, 1e-4)
        found.append(alike @ belief / alike.sum(axis=1))
    for level in (0.35, 0.5, 0.7):
        piece = regions.joined(regions.boundary < level)
        found.append((np.bincount(piece, share * belief) / np.bincount(piece, share))[piece])
    borders = mutual(n, regions.pairs, regions.border)
    found.append(borders @ belief / np.maximum(borders.sum(axis=1), 1))
    weight = share * belief**2 / (share @ belief**2 or 1)
    offset = (regions.centres - weight @ regions.centres) / np.sqrt(regions.tiles.size)
    scaled = np.linalg.solve((offset.T * weight) @ offset + 1e-3 * np.eye(2), offset.T)
    return np.array([*found, np.minimum(np.sqrt((scaled * offset.T).sum(axis=0)), 5), np.full(n, share @ belief)])
