"""Both methods as scikit-learn estimators. Only this module needs scikit-learn."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import validate_data

from grouper.grouping.features import group_features, partition_features
from grouper.grouping.networks import group_network, partition_network
from grouper.model import Grouping, Partition
from grouper.model.foreign import parts_of

AFFINITIES = ("nearest_neighbors", "precomputed")


class _Clustering(ClusterMixin, BaseEstimator, ABC):
    affinity: str

    def fit(self, X: Any, y: Any = None) -> Self:
        """Find the groups among the rows of X. `y` is ignored."""
        if self.affinity not in AFFINITIES:
            raise ValueError(f"affinity must be one of {AFFINITIES}, not {self.affinity!r}")
        precomputed = self.affinity == "precomputed"
        if precomputed:
            X = validate_data(self, parts_of(X).matrix, accept_sparse=["csc", "csr"])
        else:
            X = validate_data(self, X, ensure_all_finite="allow-nan")
        self.groups_ = self._groups(X, precomputed)
        self.labels_ = self.groups_.labels.astype(np.int64) - 1
        self.n_clusters_ = len(self.groups_)
        self.evidence_ = self.groups_.evidence
        return self

    @abstractmethod
    def _groups(self, X: Any, precomputed: bool) -> Grouping | Partition: ...

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self.affinity == "precomputed"
        tags.input_tags.allow_nan = self.affinity != "precomputed"
        return tags


class ESSClustering(_Clustering):
    """Tight groups that beat chance, with the rest left as noise.

    Parameters
    ----------
    affinity
        "nearest_neighbors" if X holds features, as for `group_features`; "precomputed" if it is a square matrix
        of affinities, as for `group_network`.
    assign
        Give each sample of noise the label of its best group.

    Attributes
    ----------
    labels_ : (n_samples,)
        From 0, with -1 for noise.
    n_clusters_, evidence_
        The number of groups, and each one's evidence against chance.
    groups_ : Grouping
        The whole result, with weights and certificates. Its labels are one higher.
    """

    def __init__(self, *, affinity: str = "nearest_neighbors", assign: bool = False) -> None:
        self.affinity = affinity
        self.assign = assign

    def _groups(self, X: Any, precomputed: bool) -> Grouping:
        return group_network(X, assign=self.assign) if precomputed else group_features(X, assign=self.assign)


class PhaseClustering(_Clustering):
    """Every sample in a group, and the groups in order from the front.

    Parameters
    ----------
    n_clusters
        The number of groups. By default it follows the data, and is 1 if they have no structure.
    affinity
        "nearest_neighbors" if X holds features, as for `partition_features`; "precomputed" if it is a square matrix
        of affinities, which may be signed and directed, as for `partition_network`.

    Attributes
    ----------
    labels_ : (n_samples,)
        From 0, at the front.
    n_clusters_, evidence_
        The number of groups, and each one's evidence against chance.
    groups_ : Partition
        The whole result, with the embedding and the ranks. Its labels are one higher.
    """

    def __init__(self, n_clusters: int | None = None, *, affinity: str = "nearest_neighbors") -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity

    def _groups(self, X: Any, precomputed: bool) -> Partition:
        if precomputed:
            return partition_network(X, n_groups=self.n_clusters)
        return partition_features(X, n_groups=self.n_clusters)
