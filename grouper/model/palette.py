"""The colours of groups, the same in pictures and exports."""

COLOURS = ("#e6194b", "#0a6cff", "#00a84f", "#ff8c00", "#a626e0", "#00b3c7", "#f032b4", "#b8a000", "#5b3fd6", "#b4500f")


def colour_of(label: int) -> str:
    """The colour of group `label`, counting from 1."""
    return COLOURS[(label - 1) % len(COLOURS)]
