"""Perceptual grouping: contours from cluttered images, and certified groups from asymmetric matrices.

Names are imported on first use, so that the command line starts without NumPy or numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

_HOMES = {
    "Affinity": "model",
    "Certificate": "ess.proposals",
    "Contour": "model",
    "Edgelets": "model",
    "GrouperError": "errors",
    "Grouping": "model",
    "Network": "network",
    "Partition": "model",
    "Regions": "model",
    "Relations": "model",
    "baseline_groups": "baselines",
    "certify": "ess.proposals",
    "clique_groups": "ess.theorems",
    "dominant_weights": "ess.theorems",
    "draw": "render",
    "edgelet_affinity": "affinity",
    "ess_groups": "ess",
    "export": "io.exports",
    "extract_bars": "elements.bars",
    "extract_edge_map": "elements.ridges",
    "extract_edgelets": "elements",
    "extract_regions": "regions",
    "extract_ridges": "elements.ridges",
    "figure_edgelets": "methods",
    "find_contours": "methods",
    "group_edgelets": "methods",
    "group_network": "matrix_groups",
    "is_dominant_set": "ess.theorems",
    "load": "io.store",
    "partition": "partitioning",
    "partition_network": "partitioning",
    "phase_groups": "phase",
    "read_image": "io.images",
    "read_matrix": "io.matrices",
    "read_table": "io.tables",
    "read_truth": "io.truths",
    "reinterpret": "matrix_groups",
    "relate": "cues",
    "save": "io.store",
    "score": "scoring",
    "synthesize": "stimuli",
    "with_pixel_size": "model",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from grouper.affinity import edgelet_affinity as edgelet_affinity
    from grouper.baselines import baseline_groups as baseline_groups
    from grouper.cues import relate as relate
    from grouper.elements import extract_edgelets as extract_edgelets
    from grouper.elements.bars import extract_bars as extract_bars
    from grouper.elements.ridges import extract_edge_map as extract_edge_map
    from grouper.elements.ridges import extract_ridges as extract_ridges
    from grouper.errors import GrouperError as GrouperError
    from grouper.ess import ess_groups as ess_groups
    from grouper.ess.proposals import Certificate as Certificate
    from grouper.ess.proposals import certify as certify
    from grouper.ess.theorems import clique_groups as clique_groups
    from grouper.ess.theorems import dominant_weights as dominant_weights
    from grouper.ess.theorems import is_dominant_set as is_dominant_set
    from grouper.io.exports import export as export
    from grouper.io.images import read_image as read_image
    from grouper.io.matrices import read_matrix as read_matrix
    from grouper.io.store import load as load
    from grouper.io.store import save as save
    from grouper.io.tables import read_table as read_table
    from grouper.io.truths import read_truth as read_truth
    from grouper.matrix_groups import group_network as group_network
    from grouper.matrix_groups import reinterpret as reinterpret
    from grouper.methods import figure_edgelets as figure_edgelets
    from grouper.methods import find_contours as find_contours
    from grouper.methods import group_edgelets as group_edgelets
    from grouper.model import Affinity as Affinity
    from grouper.model import Contour as Contour
    from grouper.model import Edgelets as Edgelets
    from grouper.model import Grouping as Grouping
    from grouper.model import Partition as Partition
    from grouper.model import Regions as Regions
    from grouper.model import Relations as Relations
    from grouper.model import with_pixel_size as with_pixel_size
    from grouper.network import Network as Network
    from grouper.partitioning import partition as partition
    from grouper.partitioning import partition_network as partition_network
    from grouper.phase import phase_groups as phase_groups
    from grouper.regions import extract_regions as extract_regions
    from grouper.render import draw as draw
    from grouper.scoring import score as score
    from grouper.stimuli import synthesize as synthesize


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grouper' has no attribute {name!r}")
    return getattr(import_module(f"grouper.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
