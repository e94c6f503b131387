"""Perceptual grouping: contours, objects and depth order from images, and groups from asymmetric or signed matrices.

Names are imported on first use, so that the command line starts without NumPy or numba.
"""

lazy from grouper.affinity.contacts import fragment_affinity
lazy from grouper.elements.bars import extract_bars
lazy from grouper.elements.boundaries import extract_edgelets
lazy from grouper.elements.edge_maps import extract_edge_map
lazy from grouper.elements.fragments import extract_fragments
lazy from grouper.elements.ridges import extract_ridges
lazy from grouper.elements.superpixels import extract_regions
lazy from grouper.errors import GrouperError
lazy from grouper.evaluation.agreement import score, score_picture
lazy from grouper.evaluation.stimuli import synthesize
lazy from grouper.geometry.branches import Branch, RidgeGraph, ridge_graph
lazy from grouper.grouping.cells import find_cells, group_fragments
lazy from grouper.grouping.contours import figure_edgelets, find_contours, group_edgelets
lazy from grouper.grouping.estimators import ESSClustering as ESSClustering
lazy from grouper.grouping.estimators import PhaseClustering as PhaseClustering
lazy from grouper.grouping.features import group_features, partition_features
lazy from grouper.grouping.filters import select
lazy from grouper.grouping.measurements import measure
lazy from grouper.grouping.networks import group_network, partition_network, reinterpret
lazy from grouper.grouping.partitions import partition
lazy from grouper.io.edgelet_tables import read_table
lazy from grouper.io.features import read_features
lazy from grouper.io.images import read_image, read_picture
lazy from grouper.io.matrices import read_matrix
lazy from grouper.io.stage_files import load, save
lazy from grouper.io.truths import read_truth
lazy from grouper.model import (
    Affinity,
    Contacts,
    Contour,
    Contours,
    Edgelets,
    Fragments,
    Grouping,
    Objects,
    Partition,
    Regions,
    Relations,
    Segmentation,
    with_pixel_size,
)
lazy from grouper.model.features import Features
lazy from grouper.model.networks import Network
lazy from grouper.pipeline.formats import export
lazy from grouper.pipeline.measures import edgelet_affinity, relate
lazy from grouper.pipeline.train import Training, train
lazy from grouper.render.drawing import draw
lazy from grouper.solvers.baselines import baseline_groups
lazy from grouper.solvers.ess import ess_groups
lazy from grouper.solvers.ess.proposals import Certificate, certify
lazy from grouper.solvers.ess.theorems import clique_groups, dominant_weights, is_dominant_set
lazy from grouper.solvers.phase import phase_groups

__version__ = "0.3.0"

# The estimators are left out, since importing them needs scikit-learn.
__all__ = [
    "Affinity",
    "Branch",
    "Certificate",
    "Contacts",
    "Contour",
    "Contours",
    "Edgelets",
    "Features",
    "Fragments",
    "GrouperError",
    "Grouping",
    "Network",
    "Objects",
    "Partition",
    "Regions",
    "Relations",
    "RidgeGraph",
    "Segmentation",
    "Training",
    "baseline_groups",
    "certify",
    "clique_groups",
    "dominant_weights",
    "draw",
    "edgelet_affinity",
    "ess_groups",
    "export",
    "extract_bars",
    "extract_edge_map",
    "extract_edgelets",
    "extract_fragments",
    "extract_regions",
    "extract_ridges",
    "figure_edgelets",
    "find_cells",
    "find_contours",
    "fragment_affinity",
    "group_edgelets",
    "group_features",
    "group_fragments",
    "group_network",
    "is_dominant_set",
    "load",
    "measure",
    "partition",
    "partition_features",
    "partition_network",
    "phase_groups",
    "read_features",
    "read_image",
    "read_matrix",
    "read_picture",
    "read_table",
    "read_truth",
    "reinterpret",
    "relate",
    "ridge_graph",
    "save",
    "score",
    "score_picture",
    "select",
    "synthesize",
    "train",
    "with_pixel_size",
]
