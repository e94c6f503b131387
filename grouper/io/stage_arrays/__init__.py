"""Each result as named arrays, and back."""

from grouper.io.stage_arrays.reading import READERS
from grouper.io.stage_arrays.writing import arrays_of

__all__ = ["READERS", "arrays_of"]
