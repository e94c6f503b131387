"""The endings by which users' files are known."""

from pathlib import Path

# fmt: off
IMAGE_SUFFIXES: tuple[str, ...] = (
    ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm", ".pbm", ".jp2",
    ".jpe", ".jfif", ".mpo", ".avif", ".pnm", ".pfm", ".j2k", ".btf",
)
# fmt: on
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, ".parquet")
ARRAY_SUFFIXES = (".npy", ".npz", ".mat")
GRAPH_SUFFIXES = (".graphml", ".gml")
MATRIX_SUFFIXES = (*ARRAY_SUFFIXES, ".mtx", *GRAPH_SUFFIXES)
# The formats that may be gzipped.
PACKED_SUFFIXES = (*TEXT_SUFFIXES, *GRAPH_SUFFIXES, ".mtx")
# In a folder, .txt and .dat files and workbooks are more often notes than tables.
FOLDER_TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet")
SOURCE_SUFFIXES = (*IMAGE_SUFFIXES, *FOLDER_TABLES)
NETWORK_SUFFIXES = (*MATRIX_SUFFIXES, *FOLDER_TABLES, *(f"{suffix}.gz" for suffix in (*GRAPH_SUFFIXES, ".mtx")))


def format_suffix(path: Path) -> str:
    """The ending that says what a file holds, in small letters. That of links.csv.gz is .csv, and of links.gz .txt."""
    suffix = path.suffix.lower()
    if suffix != ".gz":
        return suffix
    inner = path.with_suffix("").suffix.lower()
    return inner if inner in PACKED_SUFFIXES else ".txt"
