"""Batches in real processes, with the mishaps that real runs have.

Most only read tables of edgelets, since a process that loads no compiled code starts several times sooner.
"""

import csv
import errno
import os
import pty
import resource
import signal
import socket
import termios
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE

import numpy as np
import psutil
import pytest
from commands import start
from distributed import Client, LocalCluster

from grouper import load
from grouper.io.files import HOST

CHAIN = "extract photos affinity group"
COUNT = 8
TABLES = [f"tables/{index}.csv" for index in range(COUNT)]
EXPECTED = [f"grouper-out/{index}.edgelets.npz" for index in range(COUNT)]
LOOPBACK = frozendict(host="127.0.0.1", dashboard_address="127.0.0.1:0")
WORKER = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0"
INTERRUPTED = "grouper: interrupted; run this again to finish"


@pytest.fixture
def photos(run, picture):
    for index in range(COUNT):
        picture(f"photos/{index:02}.png", 8 + 3 * index)


@pytest.fixture
def tables(run):
    """Circles, whose radii tell them apart."""
    Path("tables").mkdir()
    turn = np.linspace(0, 2 * np.pi, 500, endpoint=False)
    for index, name in enumerate(TABLES):
        rows = np.c_[(8 + index) * np.cos(turn), (8 + index) * np.sin(turn), (turn + np.pi / 2) % np.pi]
        np.savetxt(name, rows, delimiter=",", header="x,y,angle", comments="")


def feed(batch, names):
    """Hand a batch some inputs. While its pipe is open it cannot end, however fast the machine is."""
    print(*names, sep="\n", file=batch.stdin, flush=True)


def hooked(source):
    """An environment in which each Python process first runs `source`."""
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(source)
    return os.environ | {"PYTHONPATH": os.pathsep.join(["site", *os.environ.get("PYTHONPATH", "").split(os.pathsep)])}


def summary():
    (path,) = Path("grouper-out").glob("summary-*.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def assert_whole(finished):
    """Every file is complete, and is that of its own table."""
    assert not list(Path("grouper-out").rglob("*.tmp"))
    radii = {str(path): np.hypot(*load(path).xy.T).mean() for path in Path("grouper-out").glob("*.npz")}
    assert radii == pytest.approx({name: 8 + EXPECTED.index(name) for name in radii})
    assert (len(radii) == COUNT) == finished


def test_workers_give_the_same_files_in_the_same_order(run, photos, picture):
    Path("photos/07b.png").write_text("not a picture")
    picture("photos/sub/00.png")
    alone, together = run(f"{CHAIN} --dir a", status=1), run(f"{CHAIN} --dir b --jobs 2", status=1)
    assert [(path.name, path.read_bytes()) for path in alone.paths] == [
        (p.name, p.read_bytes()) for p in together.paths
    ]
    assert len(alone.paths) == COUNT + 1
    first, second = ([line for line in ran.stderr.splitlines() if "photos/" in line] for ran in (alone, together))
    assert first == second


def test_only_what_has_changed_is_done_again(run, photos, picture):
    results = run(CHAIN).paths
    stamps = [path.stat().st_mtime_ns for path in results]
    before = Path("photos/01.png").stat()
    picture("photos/01.png", 30)
    os.utime("photos/01.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    results[2].unlink()
    Path("grouper-out/03.edgelets.npz").write_text("damaged")
    assert run(CHAIN).paths == results
    assert [index for index, path in enumerate(results) if path.stat().st_mtime_ns != stamps[index]] == [1, 2, 3]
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
def test_a_stopped_batch_is_finished_by_a_rerun(run, tables, jobs, stop):
    with start(f"extract - --jobs {jobs}", stdin=PIPE) as batch:
        feed(batch, TABLES[:-1])
        batch.stdout.readline()
        os.killpg(batch.pid, stop)
        errors = batch.stderr.read()
    assert "Traceback" not in errors
    if stop != signal.SIGKILL:
        assert (batch.returncode, errors.splitlines()[-1]) == (130, INTERRUPTED)
        assert_whole(finished=False)
    Path(f"grouper-out/.grouper/.{HOST}-{batch.pid}-0.tmp").write_text("half")
    assert run("extract tables").stdout.split() == EXPECTED
    assert_whole(finished=True)


@pytest.mark.parametrize(
    "moment",
    [
        "event == 'import' and args[0].startswith('click')",
        "event == 'import' and args[0].startswith('numpy')",
        "event == 'os.rename' and '1.edgelets' in str(args[1])",
    ],
)
def test_ctrl_c_stops_even_where_an_exception_would_be_swallowed(tables, moment):
    hook = f"""
import signal, sys
def hook(event, args):
    if {moment}:
        try:
            signal.raise_signal(signal.SIGINT)
        except BaseException:
            pass
sys.addaudithook(hook)
"""
    with start("extract tables --jobs 1", env=hooked(hook)) as batch:
        errors = batch.stderr.read()
    assert (batch.returncode, errors.splitlines()[-1]) == (130, INTERRUPTED)
    assert "Traceback" not in errors
    assert_whole(finished=False)


def test_a_killed_worker_costs_nothing(tables):
    with start("extract - --jobs 2", stdin=PIPE) as batch:
        feed(batch, TABLES[:4])
        first = batch.stdout.readline()
        next(child for child in psutil.Process(batch.pid).children() if "spawn_main" in str(child.cmdline())).kill()
        feed(batch, TABLES[4:])
        batch.stdin.close()
        assert (first + batch.stdout.read()).split() == EXPECTED
    assert batch.returncode == 0
    assert_whole(finished=True)


def test_a_file_that_kills_every_worker_fails_alone(tables):
    hook = "lambda event, args: event == 'open' and '5.csv' in str(args[0]) and os._exit(9)"
    with start("extract tables --jobs 2", env=hooked(f"import os, sys; sys.addaudithook({hook})")) as batch:
        printed, errors = batch.communicate(timeout=120)
    assert (batch.returncode, printed.split()) == (1, EXPECTED[:5] + EXPECTED[6:])
    assert "tables/5.csv: its worker was killed each time" in errors


def test_a_full_disk_stops_the_batch_and_a_rerun_finishes(run, tables, monkeypatch):
    room, savez = iter(range(3)), np.savez

    def filling(file, **arrays):
        savez(file, **arrays)
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patched:
        patched.setattr(np, "savez", filling)
        *_, cause, advice = run("extract tables", status=1).stderr.splitlines()
    assert "tables/3.csv" in cause and "no space left" in cause and "disk is full" in advice
    assert_whole(finished=False)
    assert " up to date" in run("extract tables").stderr
    assert [row["status"] for row in summary()] == ["up to date"] * 3 + ["done"] * (COUNT - 3)
    assert_whole(finished=True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_quietly(tables, jobs):
    with start(f"extract - --jobs {jobs}", stdin=PIPE) as batch:
        feed(batch, TABLES[:1])
        batch.stdout.readline()
        batch.stdout.close()
        feed(batch, TABLES[1:-1])
        batch.stdin.close()
        assert batch.stderr.read().splitlines() == [f"grouper: {name}: 500 edgelets" for name in TABLES[:2]]
    assert_whole(finished=False)


def test_results_come_while_the_pipe_is_still_open(tables):
    with start("extract - --jobs 2", stdin=PIPE) as batch:
        for name, result in zip(TABLES[:2], EXPECTED, strict=False):
            feed(batch, [name])
            assert batch.stdout.readline() == f"{result}\n"
    assert batch.returncode == 0


def test_a_terminal_gets_a_progress_bar(tables):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    shown = b""
    with start("extract tables", stderr=terminal) as batch, os.fdopen(screen, "rb", buffering=0) as lines:
        os.close(terminal)
        with suppress(OSError):
            while more := lines.read(4096):
                shown += more
        assert batch.stdout.read().split() == EXPECTED
    assert f"/{COUNT} [".encode() in shown and b"500 edgelets" not in shown and f"{COUNT} done".encode() in shown


def test_an_input_past_a_limit_is_refused_under_a_memory_cap(run):
    Path("huge.pgm").write_text("P5 40000 40000 255\n")
    os.truncate("huge.pgm", 40_000**2 + 20)
    np.lib.format.open_memmap("huge.npy", "w+", np.float32, (40_000, 40_000))
    for line in ("run huge.pgm", "group huge.npy", "run huge.npy --preset edge-map", "info huge.npy"):
        with start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))) as refused:
            (message,) = refused.stderr.readlines()
        assert "huge." in message and "past the limit" in message


def test_a_cluster_gives_the_same_files_though_a_worker_is_killed(run, tables):
    Path("broken.png").write_text("not a picture")
    with (
        LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as cluster,
        start(f"extract - --scheduler {cluster.scheduler_address}", stdin=PIPE) as batch,
    ):
        feed(batch, TABLES[:4])
        first = batch.stdout.readline()
        feed(batch, ["broken.png", *TABLES[4:]])
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        batch.stdin.close()
        printed, errors = (first + batch.stdout.read()).split(), batch.stderr.read()
    assert (batch.returncode, printed) == (1, EXPECTED), errors
    assert "broken.png: not an image" in errors and "1 failed" in errors
    assert_whole(finished=True)
    here = run("extract tables --dir here").paths
    assert [path.read_bytes() for path in here] == [Path(name).read_bytes() for name in printed]


def test_a_scheduler_needs_no_grouper_and_a_batch_ends_when_its_workers_have(run, monkeypatch):
    monkeypatch.setattr("grouper.pipeline.batch.cluster.PATIENCE", 0)
    Path("a.csv").write_text("x,y,angle\n0,0,0\n")
    words = ["scheduler", "--host", "127.0.0.1", "--port", "0", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
    without_grouper = hooked("import sys; sys.modules['grouper'] = None")
    with start(" ".join(words), module="dask", env=without_grouper) as scheduler:
        try:
            address = next(line for line in scheduler.stderr if "Scheduler at" in line).split()[-1]
            with start(f"worker {address} --no-nanny --no-dashboard {WORKER}", module="dask") as worker:
                try:
                    assert run(f"extract a.csv --scheduler {address}").stdout == "grouper-out/a.edgelets.npz\n"
                    monkeypatch.setattr(Client, "submit", killing(worker, Client.submit))
                    assert "every worker has gone" in run(f"extract a.csv --scheduler {address}", status=1).stderr
                finally:
                    worker.kill()
        finally:
            scheduler.kill()


def killing(process, function):
    """`function`, which now kills a process first."""

    def call(*args, **options):
        process.kill()
        return function(*args, **options)

    return call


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
