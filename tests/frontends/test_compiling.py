"""A real server that has to compile a family of kernels."""

import os
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from clumpsim.cli import main
from clumpsim.jit import Kernel, cache
from clumpsim.kernels import warm_up
from tests.frontends.test_programs import PROGRAM, send, server

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends signals")
WITH_A_HELPER = [
    sys.executable,
    "-c",
    "import sys, clumpsim.cli, clumpsim.jit.families as families; "
    "families.usable_cores = lambda: 2; sys.exit(clumpsim.cli.main())",
]


@pytest.fixture
def cache_without(tmp_path, monkeypatch):
    def copy_cache(family):
        warm_up(print)
        source = cache.cache_folder()
        target = shutil.copytree(source, tmp_path / "cache" / source.name)
        for kernel in Kernel.all:
            if kernel.family == family:
                folder = cache.kernel_folder(kernel.function.__module__, kernel.function.__name__)
                shutil.rmtree(target / folder.relative_to(source))
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(target.parent))
        (tmp_path / "temporary").mkdir()
        monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))

    return copy_cache


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stop_while_compiling(process, tmp_path):
    assert any("Compiling the code for fluids" in line for line in process.stderr)
    while not (helpers := psutil.Process(process.pid).children()):
        time.sleep(0.01)
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 0
    assert "Traceback" not in process.stderr.read()
    deadline = time.monotonic() + 60
    while not all(map(has_ended, helpers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not list((tmp_path / "temporary").iterdir())


@pytest.mark.parametrize("recording_has_begun", [False, True])
def test_a_stop_while_starting_leaves_no_helper_and_no_half_made_file(
    cache_without, tmp_path, recording_has_begun
):
    cache_without("fluids")
    (tmp_path / "pool.toml").write_text('[[step]]\nrun = "setblock 0 64 0 water"')
    source, program = "pool.toml", WITH_A_HELPER
    if recording_has_begun:  # as for a world that starts with fluid ticks scheduled
        (tmp_path / (source := "dry.toml")).write_text("seed = 1")
        needs = "import clumpsim.engine.system as s; s.System.families = lambda _: ['fluids']; "
        program = [*program[:2], needs + program[2]]
    command = [*program, "serve", source, "--port", "0", "--record", "out/run.clump"]
    pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            stop_while_compiling(process, tmp_path)
        finally:
            process.kill()
    assert [path.name for path in tmp_path.glob("out/*")] == ["run.clump"] * recording_has_begun
    if recording_has_begun:
        assert main(["replay", "out/run.clump"]) == 0


def test_a_stop_while_a_command_compiles_leaves_no_helper(cache_without, tmp_path):
    cache_without("fluids")
    (tmp_path / "dry.toml").write_text("seed = 1")
    options = ("dry.toml", "--port", "0", "--record", "run.clump")
    with server(*options, typed="setblock 0 64 0 water\n", program=WITH_A_HELPER) as process:
        stop_while_compiling(process, tmp_path)
    assert main(["replay", "run.clump"]) == 0


def test_the_log_and_the_client_that_waited_hear_of_it(cache_without, tmp_path, capsys):
    cache_without("walls")
    (tmp_path / "dry.toml").write_text("[rules]\nmerge_radius = 2")
    with server("dry.toml", "--port", "0", "--frozen", program=PROGRAM) as process:
        capsys.readouterr()
        lines = ("scatter bone 2 0 64 0 1 64 1", "gamerule merge_through_walls false")
        lines += ("explain 1 2", "explain 1 2")
        replies = [send(capsys, "--url", process.url, line)[1]["message"] for line in lines]
        told = [reply.startswith("Compiling the code for walls") for reply in replies]
        assert told == [False, False, True, False]
        process.terminate()
        assert process.stderr.read().count("Compiling the code for walls") == 1
