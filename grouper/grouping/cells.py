"""The grouping stage for separate objects, and all their stages in one call."""

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.imaging.network import ModelLike
from grouper.model import Contacts, Objects
from grouper.solvers.ess import ess_groups
lazy from grouper.affinity.contacts import fragment_affinity
lazy from grouper.elements.fragments import extract_fragments


@checks_arguments
def group_fragments(contacts: Contacts, *, alpha: float | None = None) -> Objects:
    """Peel objects off the game over fragments. Fragments with too little evidence stay ground.

    Parameters
    ----------
    contacts
        From `fragment_affinity`.
    alpha
        The evidence that an object needs, in the place of the affinity's own.

    Returns
    -------
    Objects

    Examples
    --------
    >>> y, x = np.mgrid[:60, :90]
    >>> image = (np.hypot(x - 30, y - 30) < 15) | (np.hypot(x - 57, y - 30) < 13)
    >>> fragments = grouper.extract_fragments(image)
    >>> len(grouper.group_fragments(grouper.fragment_affinity(fragments)))
    2
    """
    fragments = contacts.elements
    alpha = contacts.alpha if alpha is None else alpha
    found = ess_groups(contacts.matrix, alpha=alpha, mass=fragments.evidence)
    labels = found.labels
    evidence = np.bincount(labels, fragments.evidence, 1)[1:]
    belief = np.bincount(labels, fragments.evidence * fragments.belief, 1)[1:] / evidence
    certificates = found.status, found.reason, found.cohesiveness, found.margin
    objects = Objects(labels, found.cohesiveness * belief, *certificates, fragments)

    # Fragments are numbered from the top left, so an object's first one gives its place.
    _, first_fragment = np.unique(labels[labels > 0], return_index=True)
    return objects.subset(np.argsort(first_fragment))


@checks_arguments
def find_cells(image: ArrayLike, *, model: ModelLike = None) -> Objects:
    """Find every separate object in an image, bright or dark, with touching ones apart.

    Parameters
    ----------
    image
        A (height, width) or (height, width, channels) array of any real type and range.
    model
        A file from `grouper train`, in the place of the built-in network.

    Returns
    -------
    Objects
        Its `labels` has the image's height and width, with 0 for ground.

    Examples
    --------
    >>> y, x = np.mgrid[:60, :90]
    >>> image = (np.hypot(x - 30, y - 30) < 15) | (np.hypot(x - 57, y - 30) < 13)
    >>> len(grouper.find_cells(image))
    2
    """
    return group_fragments(fragment_affinity(extract_fragments(image, model=model)))
