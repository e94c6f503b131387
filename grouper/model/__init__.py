"""The data that the stages pass to one another.

Every result says what it is:

- `stage` is the kind of stage file that holds it: "edgelets", "regions", "affinity" or "groups";
- `kind` is the word by which the tables in `grouper.pipeline` know what fits it;
- `elements` are the things that it is about: `Edgelets`, `Regions`, `Fragments` or `Nodes`.
"""

from grouper.model.affinities import Affinity, Relations
from grouper.model.arrays import Bools, Complexes, Floats, Ints, Strings
from grouper.model.contours import Contour, Contours
from grouper.model.edgelets import Edgelets
from grouper.model.groupings import LEAST_EVIDENCE, PER_GROUP, Grouping
from grouper.model.limits import MAX_EDGELETS, MAX_GROUPS, MAX_PIXELS
from grouper.model.nodes import Nodes
from grouper.model.objects import Contacts, Fragments, Objects
from grouper.model.partitions import EdgeletPartition, Partition, Segmentation
from grouper.model.regions import Regions
from grouper.model.results import Groups, Result, with_pixel_size

__all__ = [
    "LEAST_EVIDENCE",
    "MAX_EDGELETS",
    "MAX_GROUPS",
    "MAX_PIXELS",
    "PER_GROUP",
    "Affinity",
    "Bools",
    "Complexes",
    "Contacts",
    "Contour",
    "Contours",
    "EdgeletPartition",
    "Edgelets",
    "Floats",
    "Fragments",
    "Grouping",
    "Groups",
    "Ints",
    "Nodes",
    "Objects",
    "Partition",
    "Regions",
    "Relations",
    "Result",
    "Segmentation",
    "Strings",
    "with_pixel_size",
]
