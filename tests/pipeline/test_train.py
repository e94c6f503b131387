"""`train`, and the models that it makes."""

import json
import shutil
from pathlib import Path

import imageio.v3 as iio
import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import grouper
from grouper.evaluation.overlaps import object_counts
from grouper.imaging.network import load_model
from grouper.io.label_images import read_labels
from grouper.pipeline import train as training_module
from grouper.pipeline.lessons import LESSONS
from grouper.pipeline.train.course import Course


def discs(rng, radius=9):
    """Bright and dark discs on grey, and the labels of the bright ones."""
    y, x = np.mgrid[: 14 * radius, : 21 * radius] / (3.5 * radius)
    number = (6 * y.astype(int) + x.astype(int) + 1) * (np.hypot(x % 1 - 0.5, y % 1 - 0.5) < 1 / 3.5)
    sign = np.r_[0, rng.permutation([-1, 1] * 12)][number]
    return rng.normal(128 + 70 * ndimage.gaussian_filter(1.0 * sign, 0.7), 3).astype(np.uint8), number * (sign > 0)


@pytest.fixture
def labelled(run, rng):
    for folder in ("images", "masks"):
        Path(folder).mkdir()
    for name in "ab":
        image, labels = discs(rng)
        iio.imwrite(f"images/{name}.png", image)
        iio.imwrite(f"masks/{name}.png", labels.astype(np.uint8))


def test_a_distinction_is_learnt_and_results_name_the_model(run, labelled, rng):
    done = run("train images --labels masks --steps 20")
    (model,) = done.paths
    assert model.name.endswith(".model.npz") and "before training" in done.stderr
    with np.load(model, allow_pickle=False) as file:
        assert all(file[name].dtype != object for name in file)

    image, labels = discs(rng)
    iio.imwrite("new.png", image)
    shutil.copy(model, "own.npz")
    plain, trained = (np.load(run(f"run new.png --preset cells {more}").paths[0]) for more in ("", "--model own.npz"))
    assert object_counts(trained["labels"], labels) == [12, 12, 12, 12]
    assert object_counts(plain["labels"], labels) != [12, 12, 12, 12]
    assert [json.loads(str(one["meta"]))["model"]["name"] for one in (plain, trained)] == ["built-in", "own.npz"]

    load_model().save("own.npz")
    changed = np.load(run("run new.png --preset cells --model own.npz").paths[0])
    assert np.array_equal(changed["labels"], plain["labels"])


@pytest.mark.parametrize("preset", LESSONS)
@pytest.mark.parametrize("scribbles", [False, True])
def test_a_worse_model_is_never_handed_back(monkeypatch, rng, preset, scribbles):
    def ruined(examples, family, steps, ticks):
        assert all(np.isfinite(target).all() for example in examples for target in example.maps.values())
        return {name: 0 * array - name.endswith("bias") * 9 for name, array in load_model().arrays.items()}

    monkeypatch.setattr(training_module, "tuned", ruined)
    y, x = np.mgrid[:96, :256]
    filled = abs(y % 48 - 24) < 2 if preset == "ridges" else np.hypot(x % 32 - 16, y % 32 - 16) < 10
    labels = filled
    if scribbles:
        target = filled & ~ndimage.binary_erosion(filled) if preset == "contours" else filled
        labels = np.where(target, 2, y == 0)
    image = rng.normal(100 * filled, 3)
    training = grouper.train([image], [labels], preset=preset, scribbles=scribbles)
    assert training.before > 0.8 and training.after == 0 and not training.kept
    found = [LESSONS[preset].find(image, model).labels for model in (training.model, None)]
    assert np.array_equal(*found)


def test_what_is_kept_aside_is_not_learnt_and_large_objects_are_read_smaller(rng):
    image, labels = discs(rng, radius=60)
    course = Course(LESSONS["cells"], [image], [labels], scribbles=False)
    learnt, aside = course.labelled[0].parts
    seen = np.zeros(labels.shape, int)
    seen[learnt] += 1
    seen[aside] += 1
    assert (seen == 1).all()
    assert np.count_nonzero(labels[aside]) / np.count_nonzero(labels) == pytest.approx(0.2, abs=0.01)
    assert course.scale == pytest.approx(3, abs=0.1)
    assert course.examples()[0].planes.shape[1:] == pytest.approx(np.divide(labels[learnt].shape, course.scale), abs=1)


@pytest.mark.parametrize(
    ("labels", "options", "cause"),
    [
        (None, "", "images/b.png: masks has no labels named b"),
        (np.ones((10, 20)), "", "masks/b.png: the labels are 20 x 10 pixels, but their image is 189 x 126"),
        (np.zeros((126, 189)), "", "masks/b.png: the labels are empty"),
        (np.full((126, 189), 255), "", "masks/b.png: the labels mark nothing"),
        (np.eye(126, 189), "--scribbles", "masks/a.png: scribbles are 0 for unmarked"),
    ],
)
def test_bad_labels_get_one_line(run, labelled, labels, options, cause):
    Path("masks/b.png").unlink()
    if labels is not None:
        iio.imwrite("masks/b.png", labels.astype(np.uint8))
    (line,) = run(f"train images --labels masks {options}", 1).stderr.splitlines()
    assert cause in line


def test_without_pytorch_it_says_how_to_install_it(run, labelled, monkeypatch):
    monkeypatch.setattr(training_module, "find_spec", lambda _: None)
    assert "pip install '.[train]'" in run("train images --labels masks", 1).stderr


def test_a_bad_model_is_refused_once(run, picture):
    picture("other.png")
    assert run("run image.png other.png --model image.png", 1).stderr.count("is not a model") == 1
    assert "there is no model file" in run("run image.png --model gone.npz", 1).stderr


def test_scribbles_keep_their_indices_whatever_the_palette(tmp_path):
    marks = np.arange(12, dtype=np.uint8).reshape(3, 4) % 3
    picture = Image.fromarray(marks)
    picture.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0])
    picture.save(tmp_path / "indexed.png")
    picture.convert("RGB").save(tmp_path / "coloured.png")
    assert np.array_equal(read_labels(tmp_path / "indexed.png", scribbles=True), marks)
    with pytest.raises(grouper.GrouperError, match="not colours"):
        read_labels(tmp_path / "coloured.png", scribbles=True)
