"""The game whose equilibria are separate objects."""

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.model import Contacts, Fragments
from grouper.model.arrays import pieces
from grouper.model.objects import LIKELY

# The evidence, in nats, that an object needs.
ALPHA = 28.0


@checks_arguments
def fragment_affinity(fragments: Fragments) -> Contacts:
    """Build the game in which the fragments of one object support one another.

    Fragments that are joined by likely contacts form a clique with a support of 1. Across an unlikely contact the
    support is less, so it joins only fragments that have too little evidence to stand alone.

    Parameters
    ----------
    fragments
        From `extract_fragments`.

    Returns
    -------
    Contacts
        What `group_fragments` takes.

    Examples
    --------
    >>> fragments = grouper.extract_fragments(grouper.read_image("data/coins.png"))
    >>> grouper.fragment_affinity(fragments).matrix.shape == (len(fragments), len(fragments))
    True
    """
    n = len(fragments)
    first, second = fragments.pairs.T
    likely = fragments.together >= LIKELY
    piece = pieces(n, first[likely], second[likely])
    membership = sparse.csr_array((np.ones(n), (np.arange(n), piece)), shape=(n, n))
    cliques = membership @ membership.T

    apart = piece[first] != piece[second]
    walls = sparse.csr_array((fragments.together[apart] / LIKELY, (first[apart], second[apart])), shape=(n, n))
    return Contacts(sparse.csr_array(cliques + walls + walls.T), ALPHA, fragments)
