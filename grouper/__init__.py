"""Perceptual grouping: contours from cluttered images, and certified groups from asymmetric matrices.

Names are imported on first use, so that the command line starts without NumPy or numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "Affinity": "model",
    "Certificate": "ess.proposals",
    "Contour": "model",
    "Edgelets": "model",
    "Grouping": "model",
    "GrouperError": "errors",
    "Network": "network",
    "Partition": "model",
    "Regions": "model",
    "Relations": "model",
    "phase_groups": "phase",
    "certify": "ess.proposals",
    "clique_groups": "ess.theorems",
    "dominant_weights": "ess.theorems",
    "draw": "render",
    "edgelet_affinity": "affinity",
    "ess_groups": "ess",
    "export": "io.exports",
    "extract_edgelets": "elements",
    "find_contours": "methods",
    "group_edgelets": "methods",
    "group_network": "matrix_groups",
    "is_dominant_set": "ess.theorems",
    "load": "io.store",
    "read_image": "io.images",
    "read_matrix": "io.matrices",
    "read_table": "io.tables",
    "reinterpret": "matrix_groups",
    "save": "io.store",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from grouper.affinity import edgelet_affinity as edgelet_affinity
    from grouper.elements import extract_edgelets as extract_edgelets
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
    from grouper.matrix_groups import group_network as group_network
    from grouper.matrix_groups import reinterpret as reinterpret
    from grouper.methods import find_contours as find_contours
    from grouper.methods import group_edgelets as group_edgelets
    from grouper.model import Affinity as Affinity
    from grouper.model import Contour as Contour
    from grouper.model import Edgelets as Edgelets
    from grouper.model import Grouping as Grouping
    from grouper.network import Network as Network
    from grouper.render import draw as draw


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'grouper' has no attribute {name!r}")
    return getattr(import_module(f"grouper.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
