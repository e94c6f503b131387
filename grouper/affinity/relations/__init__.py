"""Attraction and repulsion between elements, for phase-plane partitioning. Each file holds a measure."""
