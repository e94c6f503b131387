"""The endings by which users' files are known."""

# fmt: off
IMAGE_SUFFIXES: tuple[str, ...] = (
    ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm", ".pbm", ".jp2",
    ".jpe", ".jfif", ".mpo", ".avif", ".pnm", ".pfm", ".j2k", ".btf",
)
# fmt: on
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
MATRIX_SUFFIXES = (".npy", ".npz", ".mtx", ".mat")
# In a folder, .txt and .dat files are more often notes than tables.
SOURCE_SUFFIXES = (*IMAGE_SUFFIXES, ".csv", ".tsv")
