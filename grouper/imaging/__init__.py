"""Pixels in, pixels out: intensity, colour, scale, and fitted evidence."""
