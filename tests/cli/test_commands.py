import json
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from grouper import load
from grouper.cli.synth import DISPLAYS, IMAGES, SCENES
from grouper.evaluation.stimuli import STIMULI
from grouper.io.files import digest
from grouper.io.journal import Entry
from grouper.pipeline.formats import formats_for

GROUPS = Path("grouper-out/image.wt.ess.groups.npz")


def radii(result):
    areas = [load(path).contours[0].area for path in result.paths if path.suffix == ".npz"]
    return [round((area / np.pi) ** 0.5) for area in areas]


def test_separate_chained_piped_and_run_agree(run):
    run("extract image.png")
    assert "continuing from grouper-out/image.edgelets.npz" in run("affinity --measure wt").stderr
    assert run("group --method ess").paths == [GROUPS]
    expected = GROUPS.read_bytes()
    assert run("render").paths == [GROUPS.with_suffix(".png")]
    assert run("export --format csv").paths == [Path("grouper-out/image.wt.ess.contours.csv")]

    def piped():
        return run("group -", stdin=run("affinity -", stdin=run("extract -", stdin="image.png\n").stdout).stdout)

    for again in (piped, lambda: run("extract affinity group image.png"), lambda: run("run image.png")):
        shutil.rmtree("grouper-out")
        assert again().paths[0].read_bytes() == expected


def test_each_file_records_its_parent(run):
    run("extract image.png affinity group")
    chain = ["image.png", "grouper-out/image.edgelets.npz", "grouper-out/image.wt.affinity.npz", GROUPS]
    for parent, child in pairwise(chain):
        with np.load(child) as archive:
            assert json.loads(str(archive["meta"]))["parent"] == digest(Path(parent))


def test_inputs_never_share_a_name(run, picture):
    names = ["a/x.png", "b/x.png", "b/x.tif", "b/x.wt.png", "b/é 1.PNG"]
    for index, name in enumerate(names):
        picture(name, 10 + index)
    first = run(["extract", *names, "affinity", "group"])
    assert radii(first) == [10, 11, 12, 13, 14]
    assert run(["extract", *names[::-1], "affinity", "group"]).paths == first.paths[::-1]


def test_stage_files_from_other_folders_keep_apart(run, picture):
    for folder, radius in (("a", 10), ("b", 20)):
        picture(f"{folder}/x.png", radius)
        run(f"extract {folder}/x.png --dir {folder}-out")
    assert radii(run("affinity a-out b-out group")) == [10, 20]


def test_option_sets_never_share_a_name(run):
    lines = ["", "--scale 1.5", "--measure hh", "--groups 1"]
    paths = [path for line in lines for path in run(f"run image.png {line}").paths]
    paths += run("extract image.png affinity --pairwise group render render --no-image render --dpi 50").paths
    assert len(set(paths)) == len(paths) == 12


def test_an_option_value_may_be_a_commands_name(run):
    assert run("extract --dir group image.png affinity").paths == [Path("group/image.wt.affinity.npz")]


@pytest.mark.parametrize("folder", ["grouper-out", "."])
def test_a_folder_run_does_not_read_its_own_results(run, folder):
    line = f"run . --dir {folder} export --format csv export --format mask"
    assert run(line).paths == run(line).paths


def test_a_bad_input_gets_one_line_and_the_rest_finish(run):
    Path("broken.png").write_text("not a picture")
    result = run("extract broken.png missing.png image.png", status=1)
    assert result.paths == [Path("grouper-out/image.edgelets.npz")]
    broken, missing, *_ = result.stderr.splitlines()
    assert broken.startswith("grouper: broken.png: not an image")
    assert missing == "grouper: missing.png: no such file or directory"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("group grouper-out/image.edgelets.npz", "takes affinity, not edgelets"),
        ("export grouper-out/image.edgelets.npz", "takes groups, not edgelets"),
        ("extract grouper-out/image.edgelets.npz", "takes an image or a table"),
        ("affinity image.png", "not a stage file"),
        ("affinity cut.npz", "truncated"),
        ("affinity empty.npz", "empty"),
        ("affinity foreign.npz", "grouper did not write"),
        ("extract nothing", "holds no images"),
    ],
)
def test_wrong_files_get_one_line(run, line, cause):
    Path("cut.npz").write_bytes(run("extract image.png").paths[0].read_bytes()[:500])
    Path("empty.npz").touch()
    Path("nothing").mkdir()
    np.savez("foreign.npz", a=[1])
    (message,) = run(line, status=1).stderr.splitlines()
    assert message.startswith(f"grouper: {line.split()[1]}: ")
    assert cause in message


@pytest.mark.parametrize(
    "line", ["extract", "nonsense", "extract image.png group", "extract image.png affinity --measure x", "run --dir d"]
)
def test_a_usage_error_runs_nothing(run, line):
    run(line, status=2)
    assert list(Path().iterdir()) == [Path("image.png")]


@pytest.mark.parametrize(("failing", "status"), [("extract missing.png", 1), ("extract image.png --nonsense", 2)])
def test_a_failed_command_leaves_nothing_to_continue_from(run, failing, status):
    run("extract image.png")
    run(failing, status)
    assert "nothing to continue from" in run("affinity", status=1).stderr


@pytest.mark.parametrize("other_ends", [True, False])
def test_overlapping_commands_make_previous_ambiguous(run, other_ends):
    other = Entry(Path("grouper-out"))
    paths = run("extract image.png").paths
    other.finish(paths) if other_ends else Entry(Path("grouper-out"))
    assert "overlapped" in run("affinity", status=1).stderr


def test_a_changed_image_is_never_drawn_with_an_old_result(run, picture):
    run("run image.png")
    picture("image.png", 15)
    assert "image.png has changed" in run(f"render {GROUPS}", status=1).stderr
    assert radii(run("run image.png")) == [15]


def test_results_outlive_their_image(run):
    run("extract image.png affinity group")
    Path("image.png").unlink()
    assert "drawn without its image" in run("render").stderr


@pytest.mark.parametrize("name", ["blank.png", "header.csv", "one.csv"])
def test_empty_input_goes_through_every_command(run, picture, name):
    picture("blank.png", 0)
    Path("header.csv").write_text("x,y,angle\n")
    Path("one.csv").write_text("x,y,angle\n10,20,1\n")
    forms = [form for form in formats_for("contours") if form not in ("branches", "cutout")]
    exports = " ".join(f"export --format {form}" for form in forms)
    paths = run(f"extract {name} render affinity render group render {exports}").paths
    assert len(paths) == 4 + len(forms)
    assert len(load(paths[0])) == 0


def test_the_commands_offer_what_the_library_has():
    assert list(STIMULI) == [*SCENES, *IMAGES, *DISPLAYS]


def test_help_does_not_import_numpy():
    done = subprocess.run([sys.executable, "-Ximporttime", "-m", "grouper", "--help"], capture_output=True, text=True)
    assert "extract" in done.stdout
    assert "numpy" not in done.stderr
