"""Elements from images and from tables of features."""
