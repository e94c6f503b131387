"""Batches in real processes, with the mishaps that real runs have."""

import csv
import errno
import os
import pty
import resource
import signal
import socket
import subprocess
import sys
import termios
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

from grouper import load
from grouper.io.files import HOST

CHAIN = "extract photos affinity group"
COUNT = 60
EXPECTED = [f"grouper-out/{index:02}.wt.ess.groups.npz" for index in range(COUNT)]


@pytest.fixture
def photos(run, picture):
    for index in range(COUNT):
        picture(f"photos/{index:02}.png", 8 + index / 2)
    run("extract image.png affinity group --dir warm")


def start(line, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen(
        [sys.executable, "-m", "grouper", *line.split()], text=True, start_new_session=True, **streams
    )


def summary():
    (path,) = Path("grouper-out").glob("summary-*.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_whole(finished):
    """Every file is complete, and is that of its own image."""
    assert not list(Path("grouper-out").rglob("*.tmp"))
    results = {path.name: load(path) for path in Path("grouper-out").glob("*.npz")}
    radii = [np.sqrt(found.contours[0].area / np.pi) for name, found in sorted(results.items()) if "groups" in name]
    assert radii == pytest.approx(8 + np.arange(COUNT) / 2, abs=0.24) if finished else len(radii) < COUNT


def test_workers_give_the_same_files_in_the_same_order(run, photos, picture):
    Path("photos/07b.png").write_text("not a picture")
    picture("photos/sub/00.png")
    alone, together = run(f"{CHAIN} --dir a", status=1), run(f"{CHAIN} --dir b --jobs 3", status=1)
    assert [(path.name, path.read_bytes()) for path in alone.paths] == [
        (p.name, p.read_bytes()) for p in together.paths
    ]
    assert len(alone.paths) == COUNT + 1
    assert alone.stderr.splitlines()[:-1] == together.stderr.splitlines()[:-1]


def test_only_what_has_changed_is_done_again(run, photos, picture):
    run(CHAIN)
    stamps, before = {path: path.stat().st_mtime_ns for path in map(Path, EXPECTED)}, Path("photos/01.png").stat()
    picture("photos/01.png", 30)
    os.utime("photos/01.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    Path(EXPECTED[2]).unlink()
    Path("grouper-out/03.edgelets.npz").write_text("damaged")
    assert run(CHAIN).stdout.split() == EXPECTED
    assert [index for index, path in enumerate(stamps) if path.stat().st_mtime_ns != stamps[path]] == [1, 2, 3]
    assert [row["status"] for row in summary()[:5]] == ["up to date", "done", "done", "done", "up to date"]
    assert len(run("export").paths) == COUNT
    assert f"{COUNT} done" in run(f"{CHAIN} --force").stderr


def test_a_link_to_an_image_gets_results_of_its_own(run):
    Path("link.png").symlink_to("image.png")
    assert [path.name for path in run("extract image.png link.png").paths] == [
        "image.edgelets.npz",
        "link.edgelets.npz",
    ]


def test_the_summary_keeps_names_as_text_and_is_never_an_input(run, picture):
    names = ["+a,b.png", '=HYPERLINK("x").png', "@é\nb.png", "broken.png", "image.png"]
    for name in names[:3]:
        picture(name)
    Path("broken.png").touch()
    for _ in range(2):
        run("extract . affinity group", status=1)
    rows = summary()
    assert [row["input"] for row in rows] == [f"'{name}" for name in names[:3]] + names[3:]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert (rows[3]["status"], rows[3]["message"]) == ("failed", "the file is empty")
    assert float(rows[4]["total_area"]) == pytest.approx(np.pi * 25**2, rel=0.02)


def test_odd_things_in_a_folder_do_not_stop_it(run, picture):
    picture("photos/z.png")
    os.mkfifo("photos/pipe.png")
    Path("photos/link.png").symlink_to("nowhere")
    Path("photos/loop").symlink_to(".")
    Path("photos/a.heic").touch()
    result = run("extract photos", status=1)
    assert len(result.paths) == 1
    for words in ("1 .heic", "pipe.png: not an ordinary file", "link.png: no such file"):
        assert words in result.stderr


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_batch_is_finished_by_a_rerun(run, photos, jobs, stop):
    with start(f"{CHAIN} render --jobs {jobs}") as batch:
        batch.stdout.readline()
        os.killpg(batch.pid, stop)
        errors = batch.communicate(timeout=60)[1]
    assert "Traceback" not in errors
    if stop != signal.SIGKILL:
        assert (batch.returncode, errors.splitlines()[-1]) == (130, "grouper: interrupted; run this again to finish")
        assert_whole(finished=False)
    Path(f"grouper-out/.grouper/.{HOST}-{batch.pid}-0.tmp").write_text("half")
    run(CHAIN)
    assert_whole(finished=True)


def test_a_killed_worker_costs_nothing(photos):
    with start(f"{CHAIN} render --dpi 20 --jobs 2") as batch:
        first = batch.stdout.readline()
        next(child for child in psutil.Process(batch.pid).children() if "spawn_main" in str(child.cmdline())).kill()
        assert (first + batch.stdout.read()).split()[::2] == EXPECTED
    assert batch.returncode == 0
    assert_whole(finished=True)


def test_a_file_that_kills_every_worker_fails_alone(photos):
    hook = "lambda event, args: event == 'open' and '05.png' in str(args[0]) and os._exit(9)"
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(f"import os, sys; sys.addaudithook({hook})")
    with start(f"{CHAIN} --jobs 2", env=os.environ | {"PYTHONPATH": "site"}) as batch:
        printed, errors = batch.communicate(timeout=120)
    assert (batch.returncode, printed.split()) == (1, EXPECTED[:5] + EXPECTED[6:])
    assert "photos/05.png: its worker was killed each time" in errors


def test_a_full_disk_stops_the_batch_and_a_rerun_finishes(run, photos, monkeypatch):
    room, savez = iter(range(10)), np.savez

    def filling(file, **arrays):
        savez(file, **arrays)
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr(np, "savez", filling)
        *_, cause, advice = run(CHAIN, status=1).stderr.splitlines()
    assert "photos/03.png" in cause and "no space left" in cause and "disk is full" in advice
    assert_whole(finished=False)
    assert f"{COUNT - 3} done, 3 up to date" in run(CHAIN).stderr
    assert_whole(finished=True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(photos, jobs):
    with start(f"{CHAIN} render --jobs {jobs}") as batch:
        batch.stdout.readline()
        batch.stdout.close()
        assert all("1 contour" in line for line in batch.stderr)
    assert_whole(finished=False)


def test_results_come_while_the_pipe_is_still_open(photos):
    with start("extract - --jobs 2", stdin=subprocess.PIPE) as batch:
        for name in ("00", "01"):
            print(f"photos/{name}.png", file=batch.stdin, flush=True)
            assert batch.stdout.readline() == f"grouper-out/{name}.edgelets.npz\n"
    assert batch.returncode == 0


def test_a_terminal_gets_a_progress_bar(photos):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    shown = b""
    with start(CHAIN, stderr=terminal) as batch, os.fdopen(screen, "rb", buffering=0) as lines, suppress(OSError):
        os.close(terminal)
        while more := lines.read(4096):
            shown += more
        assert batch.stdout.read().split() == EXPECTED
    assert f"/{COUNT} [".encode() in shown and b"1 contour" not in shown and f"{COUNT} done".encode() in shown


def test_an_input_past_a_limit_is_refused_under_a_memory_cap(run):
    Path("huge.pgm").write_text("P5 40000 40000 255\n")
    os.truncate("huge.pgm", 40_000**2 + 20)
    np.lib.format.open_memmap("huge.npy", "w+", np.float32, (40_000, 40_000))
    for line in ("run huge.pgm", "group huge.npy", "run huge.npy --preset edge-map", "info huge.npy"):
        with start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))) as refused:
            (message,) = refused.stderr.readlines()
        assert "huge." in message and "past the limit" in message


def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(run, photos):
    Path("photos/07b.png").write_text("not a picture")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 2, "threads_per_worker": 2}
    with (
        LocalCluster(**settings) as cluster,
        start(f"{CHAIN} render --dpi 20 --scheduler {cluster.scheduler_address}") as batch,
    ):
        while batch.poll() is None and not any(Path("grouper-out").glob("*.png")):
            time.sleep(0.01)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert len(list(Path("grouper-out").glob("*.png"))) < COUNT
        printed, errors = batch.stdout.read().split(), batch.stderr.read()
    assert (batch.returncode, printed[::2]) == (1, EXPECTED), errors
    assert "photos/07b.png: not an image" in errors and "1 failed" in errors
    assert_whole(finished=True)
    here = run(f"{CHAIN} render --dpi 20 --dir here", status=1).paths
    assert [path.read_bytes() for path in here] == [Path(name).read_bytes() for name in printed]


def test_a_scheduler_that_is_not_there(run):
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        message = run(f"extract image.png --scheduler {address}", status=1).stderr
    assert message == f"grouper: {address}: no Dask scheduler answers there\n"


def test_the_first_run_says_once_that_it_is_compiling(run, picture):
    picture("other.png")
    for notices in (1, 0):
        line = "extract image.png other.png --elements bars --jobs 2 --force"
        with start(line, env=os.environ | {"NUMBA_CACHE_DIR": str(Path("cache").resolve())}) as batch:
            assert batch.stderr.read().count("compiling") == notices
        assert batch.returncode == 0
