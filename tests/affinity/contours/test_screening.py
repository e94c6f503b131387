"""A large table gives the contours that its scenes give one by one."""

import numpy as np
import pytest

import grouper
from grouper.affinity.contours import from_table


def mosaic(rng, shapes):
    """Twelve scenes side by side, of which the first few hold a shape; and which edgelets are figure."""
    rows, figure = [], []
    for place in range(12):
        scene, truth = rng.random((300, 3)) * [256, 256, np.pi], np.zeros(300)
        if place < len(shapes):
            edgelets, truth = grouper.synthesize(shapes[place], rng=place)
            scene = np.c_[edgelets.xy, edgelets.angle]
        rows.append(scene + np.array([256 * (place % 4), 256 * (place // 4), 0]))
        figure.append(truth > 0)
    table = np.vstack(rows)
    return grouper.Edgelets.from_arrays(table[:, :2], table[:, 2]), np.concatenate(figure)


@pytest.mark.parametrize("sample", [from_table.SAMPLE, 400])
def test_shapes_in_wide_clutter_are_found_whole(rng, monkeypatch, sample):
    monkeypatch.setattr(from_table, "SAMPLE", sample)
    edgelets, figure = mosaic(rng, ["circle", "star", "square"])
    found = grouper.find_contours(edgelets)
    assert len(found) == 3
    assert np.count_nonzero((found.labels > 0) != figure) < 0.08 * figure.sum()


def test_wide_clutter_alone_has_no_contour(rng, monkeypatch):
    edgelets, _ = mosaic(rng, [])
    assert len(grouper.find_contours(edgelets)) == 0
    monkeypatch.setattr("grouper.affinity.contours.screening.PROMISING", np.inf)
    assert len(grouper.find_contours(edgelets)) == 0
