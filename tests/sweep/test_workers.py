"""Real processes: local workers, and a Dask scheduler with two workers on loopback."""

import json
import multiprocessing
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from clumpsim.cli import main
from clumpsim.core.errors import InputError
from clumpsim.scenario import from_text
from clumpsim.sweep.folder import STATE
from clumpsim.sweep.plan import make_plan, read_axes
from clumpsim.sweep.pool import Pool
from clumpsim.sweep.workers import FRUITLESS_STARTS_MAX, pack, run_locally
from tests.sweep.farms import chute, read_rows, sweep

FARM = chute(20000, ticks=12_000)  # long enough to stop a sweep halfway
RADII, SEEDS, RUNS = "merge_radius=1,2", 4, 12
OPTIONS = (f"--rule={RADII}", f"--seeds={SEEDS}")
PATIENCE_SECONDS = 180


@pytest.fixture(scope="module")
def digests():
    return [outcome.digest for outcome in sweep(FARM, RADII, seeds=SEEDS).outcomes]


@pytest.fixture
def home(tmp_path):
    (tmp_path / "farm.toml").write_text(FARM)
    return tmp_path


@contextmanager
def program(folder, *words):
    folder.mkdir(exist_ok=True)
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", *words]
        # A child inherits an ignored SIGINT, as it is when the tests run in the background.
        inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
        process = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        signal.signal(signal.SIGINT, inherited)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def sweeping(home, *options):
    return program(home, "clumpsim", "sweep", "farm.toml", "--out=out", *OPTIONS, *options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def finished_runs(home):
    if (state := home / "out" / STATE).exists():
        with closing(sqlite3.connect(state)) as database, suppress(sqlite3.OperationalError):
            return database.execute("SELECT count(*) FROM runs").fetchone()[0]
    return 0


def workers_of(process):
    return [child for child in process.children() if "spawn_main" in " ".join(child.cmdline())]


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def written_digests(home):
    return [row["digest"] for row in read_rows(home / "out")]


def run_on_two(keep, notes):
    plan = make_plan(from_text(FARM), read_axes([RADII]), SEEDS)
    run_locally(dict.fromkeys(plan.jobs, pack(plan.scenario)), Pool(1), keep, notes.append)
    return plan.jobs


def is_from_a_worker():
    return threading.current_thread() is not threading.main_thread()


def kill_own_workers():
    for worker in multiprocessing.active_children():
        worker.kill()
    wait_until(lambda: not multiprocessing.active_children())


def test_a_workers_runs_are_kept_at_once_and_those_of_a_lost_one_are_redone(digests):
    notes, kept, killed = [], [], threading.Event()

    def keep(job, outcome):
        kept.append((job, outcome.digest))
        if is_from_a_worker() and not killed.is_set():
            kill_own_workers()
            killed.set()
        assert killed.wait(PATIENCE_SECONDS)  # or this process would make all runs itself

    jobs = run_on_two(keep, notes)
    assert "note: a worker was lost; its runs are redone" in notes
    assert len(kept) == RUNS and dict(kept) == dict(zip(jobs, digests, strict=True))


def test_workers_that_keep_dying_end_the_sweep():
    notes = []
    with pytest.raises(InputError, match="try fewer --jobs"):
        run_on_two(lambda job, outcome: (kill_own_workers(), time.sleep(0.1)), notes)
    assert sum("a worker was lost" in note for note in notes) == FRUITLESS_STARTS_MAX - 1


def test_a_failure_to_keep_a_workers_run_is_raised():
    failed = threading.Event()

    def keep(job, outcome):
        if is_from_a_worker():
            failed.set()
            raise OSError("the disk is full")
        assert failed.wait(PATIENCE_SECONDS)

    with pytest.raises(OSError, match="the disk is full"):
        run_on_two(keep, [])
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("how", ["kill", *(["interrupt"] if os.name == "posix" else [])])
def test_a_stopped_sweep_leaves_no_workers_and_resumes(how, home, digests, monkeypatch, capsys):
    with sweeping(home, "--jobs=2") as process:
        wait_until(lambda: finished_runs(home))
        workers = workers_of(process)
        if how == "kill":
            process.kill()
        else:
            for each in (process, *workers):  # as a terminal does
                each.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE_SECONDS) == 130
        wait_until(lambda: all(map(has_ended, workers)))
    assert "Traceback" not in (home / "log").read_text()
    assert 0 < (done := finished_runs(home)) < RUNS

    monkeypatch.chdir(home)
    assert main(["sweep", "farm.toml", "--out=out", "--jobs=1", *OPTIONS]) == 0
    assert f"{done} of {RUNS} runs" in capsys.readouterr().err
    assert written_digests(home) == digests


def test_a_cluster_gives_the_same_digests_though_a_worker_is_killed(home, digests):
    distributed = pytest.importorskip("distributed")
    local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    contact = home / "scheduler.json"

    def read_address():
        with suppress(OSError, ValueError):
            return json.loads(contact.read_text())["address"]

    def worker(name):
        options = ("--nthreads=1", "--no-nanny", f"--name={name}", "--local-directory=.")
        return program(home / name, "dask", "worker", address, *local, *options)

    scheduler = ("dask", "scheduler", *local, "--port=0", f"--scheduler-file={contact}")
    with program(home / "scheduler", *scheduler):
        address = wait_until(read_address)
        with (
            worker("first") as victim,
            worker("second"),
            distributed.Client(address, set_as_default=False) as client,
        ):
            client.wait_for_workers(2, PATIENCE_SECONDS)
            workers = client.scheduler_info()["workers"]
            first = next(key for key, one in workers.items() if one["name"] == "first")
            with sweeping(home, f"--scheduler={address}") as process:
                wait_until(lambda: finished_runs(home) and client.processing()[first])
                victim.kill()
                assert process.wait(PATIENCE_SECONDS) == 0
            assert len(client.nthreads()) == 1
    assert written_digests(home) == digests


def test_a_scheduler_that_does_not_answer_is_named(home, monkeypatch, capsys):
    pytest.importorskip("distributed")
    monkeypatch.chdir(home)
    monkeypatch.setattr("clumpsim.sweep.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert main(["sweep", "farm.toml", f"--scheduler={address}"]) == 2
    assert f"{address}: no Dask scheduler answers" in capsys.readouterr().err


def test_without_the_cluster_extra_it_says_what_to_install(home, monkeypatch, capsys):
    monkeypatch.chdir(home)
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert main(["sweep", "farm.toml", "--scheduler=unused"]) == 2
    assert '".[cluster]"' in capsys.readouterr().err
