"""Matrices in, labels out. Nothing here knows of images."""
