"""Legal commands that are very large, on a real server."""

import os
import signal
import sys

import pytest

from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run
from tests.frontends.test_programs import PROGRAM, send, server

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


@pytest.fixture
def options(tmp_path):
    (tmp_path / "empty.toml").write_text("seed = 1")
    return "empty.toml", "--port", "0", "--record", "run.clump", "--frozen"


def ask(capsys, process, line):
    status, reply = send(capsys, "--url", process.url, line)
    assert status == 0, reply
    return reply


def stop(process):
    process.send_signal(signal.SIGINT)
    assert process.wait(120) == 0


def test_a_flood_of_a_million_cells_can_be_frozen_stopped_and_resumed(options, capsys):
    with server(*options) as process:
        for line in ("fill 0 84 0 1023 84 1023 water", "tick step 6", "tick unfreeze"):
            ask(capsys, process, line)
        ask(capsys, process, "tick freeze")
        before = ask(capsys, process, "status digest")["data"]
        stop(process)
    with server("run.clump", "--resume", "--frozen", "--port", "0") as process:
        assert ask(capsys, process, "status digest")["data"] == before
        ask(capsys, process, "tick unfreeze")
        assert ask(capsys, process, "tick freeze")["tick"] >= before["tick"]
        ask(capsys, process, "tick unfreeze")
        stop(process)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_fills_under_a_cap_of_6_gib_end_in_a_refusal_that_changes_nothing(options, capsys):
    capped = ["sh", "-c", f'ulimit -v {6 * 2**20}; exec "$@"', "sh", *PROGRAM]
    with server(*options, program=capped) as process:
        for layer in range(20):
            y = 16 * layer - 60
            status, reply = send(capsys, "--url", process.url, f"fill 0 {y} 0 2047 {y} 2047 dirt")
            if status:
                break
        assert "a world holds at most 196,608 sections" in reply["message"]
        assert ask(capsys, process, f"execute if block 0 {y} 0 air")["data"]["passed"]
        digest = ask(capsys, process, "status digest")["data"]["digest"]
        stop(process)
    run = Run(scenario := load_source("run.clump"))
    run.advance(scenario.ticks)
    assert run.world.digest() == digest
