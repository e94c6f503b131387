"""The sizes past which an input is refused."""

MAX_PAGES = 100_000
MAX_PIXELS = 150_000_000
MAX_EDGELETS = 500_000
# The most groups that a partition can be asked for, or put in order.
MAX_GROUPS = 500
# The most groups that a 16-bit PNG can number.
MOST_PNG_LABELS = 65_535
