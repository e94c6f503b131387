"""Results name no private folder, replace none of a user's work, and follow a project that moves."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from grouper.cli import main
from grouper.io.privacy import Viewpoint

SECRET = "private-name"
EVERYTHING = "run tables score export --format json report"


@pytest.fixture
def star(run):
    """Write a small stimulus and its truth under a name."""

    def write(name, seed=0):
        made = run(f"synth star --clutter 5 --seed {seed} --dir stock").paths[0]
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(made, name)
        shutil.copy(made.with_suffix(".truth.npy"), Path(name).with_suffix(".truth.npy"))

    return write


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


@pytest.mark.parametrize("absolute", [False, True])
@pytest.mark.parametrize("working", ["", "home", f"home/{SECRET}", f"home/{SECRET}/work", "shared"])
def test_no_file_names_the_home_folder_and_sources_are_still_found(
    run, picture, tmp_path, monkeypatch, working, absolute
):
    home, shared = tmp_path / "home" / SECRET, tmp_path / "shared"
    picture(home / "work/my photos/a.png")
    picture(home / "b.png")
    (home / "truth").mkdir()
    (home / "truth/a.png").write_text("damaged")
    for name in ("likes", "dislikes"):
        (home / f"{name}.csv").write_text("source,target\na,b\nb,a\n")
    shared.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path / working)

    def named(name):
        return str(home / name if absolute else (home / name).relative_to(Path.cwd(), walk_up=True))

    into = ["--dir", str(shared)]
    run(
        [
            "extract",
            named("work/my photos"),
            named("b.png"),
            "affinity",
            "group",
            "score",
            "--truth",
            named("truth"),
            *into,
        ],
        1,
    )
    run(["group", named("likes.csv"), "--repulsion", named("dislikes.csv"), *into])
    monkeypatch.chdir(tmp_path)
    assert "drawn without" not in run(["report", *into]).stderr
    (home / "b.png").unlink()
    assert "drawn without" in run(["report", *into]).stderr
    for path in shared.rglob("*"):
        if path.is_file():
            is_stage = path.suffix == ".npz" and path.parent == shared
            text = str(np.load(path)["meta"]) if is_stage else path.read_text(errors="ignore")
            assert SECRET not in text and tmp_path.name not in text, path


@pytest.mark.parametrize(
    ("path", "public"),
    [
        ("photos/home/kitchen/a.png", "photos/home/kitchen/a.png"),
        ("/home/ann/work/photos/a.png", "photos/a.png"),
        ("/mnt/lab/plates/7/a.png", "plates/7/a.png"),
        ("/mnt/other/masks/a.png", "masks/a.png"),
        ("../a.png", "a.png"),
        ("/home/bob/a.png", "a.png"),
        ("/home/ann", "~"),
    ],
)
def test_public_paths(path, public):
    viewpoint = Viewpoint(Path("/home/ann/work"), Path("/home/ann"), Path("/mnt/lab/plates"))
    assert viewpoint.public(Path(path)) == public


def test_paths_in_messages_lose_their_private_folders():
    viewpoint = Viewpoint(Path("/srv"), Path("/Users/Ann Lee"))
    message = "/srv/out/a.npz: 1/2 of '/Users/Ann Lee/old scans/a b.png' is not in /Users/Ann Lee or /mnt/x/y/z.png"
    assert viewpoint.scrub(message) == "out/a.npz: 1/2 of 'old scans/a b.png' is not in ~ or y/z.png"


def test_a_stage_file_that_is_passed_on_finds_its_source_beside_it(run, picture, tmp_path, monkeypatch):
    picture("deep/down/photos/a.png")
    monkeypatch.chdir("deep/down")
    (made,) = run("extract photos/a.png --dir ../../out").paths
    assert json.loads(str(np.load(made)["meta"]))["source"]["path"] == ".../photos/a.png"
    (tmp_path / "inbox").mkdir()
    for path in (made, Path("photos/a.png")):
        path.move_into(tmp_path / "inbox")
    monkeypatch.chdir(tmp_path)
    assert "inbox/a.png (unchanged)" in CliRunner().invoke(main, "info inbox/a.edgelets.npz").stdout


@pytest.mark.parametrize("force", ["", "--force"])
def test_every_file_that_a_user_has_changed_is_kept(run, star, force):
    star("tables/a.csv")
    made = contents(run(EVERYTHING).paths[0].parent)
    edited = {name: content + b"mine" for name, content in made.items()}
    for name, content in edited.items():
        Path("grouper-out", name).write_bytes(content)
    for _ in range(2):
        result = run(f"{EVERYTHING} {force}")
        assert all(".new." in path.name for path in result.paths)
        now = contents("grouper-out")
        assert edited.items() <= now.items()
        assert len(now) == 2 * len(made)
    result.paths[1].write_text("mine too")
    assert "is kept" in run(EVERYTHING).stderr
    assert result.paths[1].read_text() == "mine too"
    assert len(list(Path("grouper-out").glob("a.new2.*"))) == 1


def test_a_stimulus_keeps_its_truth_when_it_gives_way(run):
    Path("grouper-out").mkdir()
    Path("grouper-out/star-0.truth.npy").write_text("mine")
    run("synth star")
    now = contents("grouper-out")
    assert sorted(now) == ["star-0.new.csv", "star-0.new.truth.npy", "star-0.truth.npy"]
    assert now["star-0.truth.npy"] == b"mine"


def test_files_of_the_last_release_are_replaced_unless_they_were_changed(run, star):
    star("a.csv")
    Path("grouper-out/.grouper/done").mkdir(parents=True)
    old = {"a.edgelets.npz": b"ours", "a.wt.affinity.npz": b"ours too"}
    files = {"../a.csv": ""} | {name: hashlib.sha256(content).hexdigest() for name, content in old.items()}
    record = {"outcome": {"printed": ["a.wt.affinity.npz"]}, "files": files}
    Path("grouper-out/.grouper/done/record").write_text(json.dumps(record))
    Path("grouper-out/a.edgelets.npz").write_bytes(b"ours")
    Path("grouper-out/a.wt.affinity.npz").write_bytes(b"changed")
    run("extract a.csv affinity")
    assert sorted(contents("grouper-out")) == ["a.edgelets.npz", "a.new.wt.affinity.npz", "a.wt.affinity.npz"]
    assert Path("grouper-out/a.wt.affinity.npz").read_bytes() == b"changed"


def test_inputs_keep_their_names_through_moves(run, star):
    for folder, seed in (("a", 0), ("b", 1), ("c", 1)):
        star(f"tables/{folder}/x.csv", seed)
    names = [path.name for path in run("extract tables --dir results").paths]
    files = sorted(contents("results"))
    Path("tables/a").rename("tables/z")
    for before, now in (("tables", "raw"), ("raw", "renamed")):
        Path(before).rename(now)
        for _ in range(2):
            moved = [path.name for path in run(f"extract {now} --dir results").paths]
            assert moved[-1] == names[0]
            assert sorted(contents("results")) == files


def test_stage_files_keep_their_names_through_a_move(run, star):
    star("a.csv")
    run("extract a.csv --dir first")
    made = run("affinity first --dir second").paths
    Path("first").rename("earlier")
    assert run("affinity earlier --dir second").paths == made


def test_another_file_of_the_same_name_does_not_take_over(run, star):
    star("monday/a.csv")
    star("tuesday/a.csv", seed=1)
    (first,) = run("extract monday").paths
    content = first.read_bytes()
    shutil.rmtree("monday")
    assert run("extract tuesday").paths != [first]
    assert first.read_bytes() == content


def test_a_changed_file_that_an_option_names_is_noticed(run):
    Path("likes.csv").write_text("source,target\na,b\nc,d\n")
    Path("dislikes.csv").write_text("source,target\na,c\n")
    line = "group likes.csv --repulsion dislikes.csv"
    run(line)
    assert "up to date" in run(line).stderr
    Path("dislikes.csv").write_text("source,target\na,d\n")
    assert "up to date" not in run(line).stderr
