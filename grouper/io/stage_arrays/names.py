"""The names under which arrays are stored."""

from grouper.model import PER_GROUP

EDGELET_ARRAYS = ("xy", "angle", "strength", "polarity", "contrast")
OPTIONAL = frozendict(length="bar_length", width="ridge_width", shade="ridge_shade", scale="scale", front="front")
AFFINITY_ARRAYS = ("mass", "node", "element", "link_ends", "link_weight", "spacing")
GROUP_ARRAYS = ("labels", "weights", *PER_GROUP)
OVERLAP = ("member_weights", "members", "member_offsets")
REGION_ARRAYS = ("tiles", "colour", "grain", "enclosure", "pairs", "border", "boundary")
PARTITION_ARRAYS = ("element_labels", "embedding", "scores", "status")
FRAGMENT_ARRAYS = ("fragments", "belief", "evidence", "pairs", "together")
CSR = ("data", "indices", "indptr")
REPULSION = tuple(f"repulsion_{name}" for name in CSR)
