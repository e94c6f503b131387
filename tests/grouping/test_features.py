import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from planted_networks import blocks, same_groups
from scipy.spatial.distance import cdist
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from grouper import ESSClustering, PhaseClustering, group_features, partition_features
from grouper.elements.neighbours import nearest

TRUTH = np.arange(150) // 50
estimators = pytest.mark.parametrize("estimator", [ESSClustering, PhaseClustering])


@pytest.fixture
def clouds(rng):
    return 12 * np.eye(3)[TRUTH] + rng.normal(size=(150, 3))


def test_rings_are_found_and_clutter_stays_ground(rng):
    rings, ring = make_circles(600, noise=0.03, factor=0.45, random_state=1)
    labels = group_features(np.r_[rings, rng.uniform(-1.5, 1.5, (150, 2))]).labels
    assert adjusted_rand_score(ring, labels[:600]) > 0.9
    assert np.mean(labels[600:] == 0) > 0.65


@pytest.mark.parametrize("columns", [1, 2, 10])
@pytest.mark.parametrize("law", ["uniform", "normal", "lognormal"])
def test_one_cloud_has_no_structure(law, columns, rng):
    assert len(group_features(getattr(rng, law)(size=(400, columns)))) == 0


@pytest.mark.parametrize("method", [group_features, partition_features])
def test_neither_units_nor_order_nor_a_constant_column_matter(method, clouds, rng):
    labels, order = method(clouds).labels, rng.permutation(150)
    assert adjusted_rand_score(TRUTH, labels) > 0.9
    changed = np.c_[clouds * [1e-6, 1, 1e9] + [0, 273, 0], np.ones(150)]
    assert same_groups(method(changed[order]).labels, labels[order])


def test_a_wild_value_and_a_missing_one_spoil_no_other_row(clouds):
    clouds[0, 0], clouds[1, 1] = 99_999, np.nan
    assert same_groups(partition_features(clouds).labels[2:], TRUTH[2:])


def test_a_data_frames_names_come_out(clouds):
    frame = pd.DataFrame(clouds, index=[f"row {number}" for number in range(150)])
    found = group_features(frame, containing="row 60")
    assert found.names.tolist() == frame.index.tolist()
    assert set(TRUTH[found.labels == 1]) == {1}


@pytest.mark.parametrize(("count", "share"), [(500, 1), (5000, 0.9)])
def test_neighbours_in_many_columns_are_those_of_brute_force(count, share, rng):
    points = rng.normal(size=(count, 3)) @ rng.normal(size=(3, 12))
    truly_nearest = np.sort(cdist(points[:100], points), axis=1)[:, :5]
    assert np.isclose(nearest(points, points[:100], 5)[0], truly_nearest, atol=0.01).mean() >= share


@estimators
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_an_estimator_passes_scikit_learns_checks(estimator):
    assert sum(check["status"] == "passed" for check in check_estimator(estimator())) > 30


@estimators
def test_an_estimator_takes_features_in_a_pipeline_or_an_affinity(estimator, clouds, rng):
    assert adjusted_rand_score(TRUTH, make_pipeline(StandardScaler(), estimator()).fit_predict(clouds)) > 0.9
    shuffled_columns = (
        pd.DataFrame(blocks(rng, TRUTH + 1, 0.5, 0.01))
        .rename(index=str, columns=str)
        .sample(frac=1, axis=1, random_state=0)
    )
    assert same_groups(estimator(affinity="precomputed").fit_predict(shuffled_columns), TRUTH)


def test_no_other_library_of_the_field_is_needed():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'pandas', 'igraph']));"
        "import grouper; print(grouper.Network([[0, 1], [1, 0]]).matrix.size, grouper.Features([[1, 2]]).values.size,"
        "'ESSClustering' in grouper.__all__)"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "4 2 False\n"
