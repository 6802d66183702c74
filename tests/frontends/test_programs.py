"""`serve`, `send` and `watch` as processes, the way that users run them."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

from clumpsim.cli import main
from clumpsim.frontends.listening import listen
from clumpsim.recording.sources import load_source

PROGRAM = [sys.executable, "-m", "clumpsim"]
LOGS = 'summon item 0 64 0 {Item:{id:"oak_log",count:450}}'


@contextmanager
def server(*arguments, typed="", program=PROGRAM):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*program, "serve", *arguments], encoding="utf-8", **pipes) as process:
        try:
            process.banner = "".join(process.stdout.readline() for _ in range(6))
            assert re.search("wss?://", process.banner), process.stderr.read()
            process.url = re.search(r"wss?://\S+", process.banner)[0]
            process.stdin.write(typed)
            process.stdin.flush()
            yield process
        finally:
            process.kill()


@pytest.fixture
def empty(tmp_path):
    path = tmp_path / "empty.toml"
    path.write_text("seed = 1")
    return str(path)


def send(capsys, *arguments):
    status = main(["send", "--json", *arguments])
    return status, json.loads(capsys.readouterr().out)


def test_a_session_with_two_servers(empty, tmp_path, capsys):
    typed = f"\ufeff{LOGS}\r\n\n# a note\nnonsense\ntick freeze"
    with server(empty, "--port", "0", typed=typed) as first, server("--port", "0") as demo:
        first.stdin.close()  # which must not stop it
        assert "Oak Log" in first.stdout.readline()
        assert "frozen" in first.stdout.readline()

        status, reply = send(capsys, "--url", first.url, "status")
        assert (status, list(reply)) == (0, ["ok", "tick", "message", "data"])
        assert reply["data"]["items"] == 450
        assert send(capsys, "--url", demo.url, "tick", "query")[1]["data"]["frozen"] is False
        assert send(capsys, "--url", first.url, "gamerule merge_radius 99")[0] == 1

        assert main(["watch", first.url, "--json", "--frames", "1"]) == 0
        figures = {"tick": reply["tick"], "entities": 1, "items": 450}
        assert json.loads(capsys.readouterr().out) == figures

        link = re.search(r"http://\S+", demo.banner)[0]
        wrong = link.replace(demo.url.removeprefix("ws"), first.url.removeprefix("ws"))
        assert send(capsys, "--url", link, "status")[0] == 0
        assert send(capsys, "--url", wrong, "status")[0] == 1

        light = "import sys; from clumpsim.cli import main; main(sys.argv[1:]); "
        light += "sys.exit('numba' in sys.modules)"
        for arguments in (["send", "status", "--url"], ["watch", "--json", "--frames", "1"]):
            subprocess.run([sys.executable, "-c", light, *arguments, first.url], check=True)

        if os.name == "posix":
            tokens = list((tmp_path / "state" / "tokens").iterdir())
            assert [path.stat().st_mode & 0o777 for path in tokens] == [0o600, 0o600]
            first.send_signal(signal.SIGTERM)
            demo.send_signal(signal.SIGINT)
            assert (first.wait(60), demo.wait(60)) == (0, 0)
            errors = first.stderr.read()
            assert "unknown command nonsense" in errors
            assert "Traceback" not in errors + demo.stderr.read()
            assert not any(path.exists() for path in tokens)


def test_a_given_token_is_not_written_down_and_watch_outlives_a_restart(empty, tmp_path, capsys):
    token = tmp_path / "token.txt"
    token.write_text("open sesame\r\n", encoding="utf-8-sig")
    with server(empty, "--port", "0", "--no-record", "--token-file", str(token)) as first:
        assert send(capsys, "--url", first.url, "status")[0] == 1
        assert send(capsys, "--url", first.url, "--token-file", str(token), LOGS)[0] == 0
        assert not (tmp_path / "state").exists()
        command = [*PROGRAM, "watch", "--json", first.url]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as watch:
            try:
                assert json.loads(watch.stdout.readline())["items"] == 450
                first.kill()
                first.wait()
                with server(empty, "--port", first.url.rpartition(":")[2]):
                    assert any(json.loads(line)["items"] == 0 for line in watch.stdout)
            finally:
                watch.kill()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_missing_server_is_one_line(host, capsys):
    with listen("127.0.0.1", 0) as listener:
        url = f"{host}:{listener.getsockname()[1]}"
    assert main(["send", "--url", url, "status"]) == main(["watch", "--json", url]) == 2
    message = f"clumpsim: cannot reach ws://{url}: is `clumpsim serve` running?\n"
    assert capsys.readouterr().err == 2 * message


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["watch", "ftp://127.0.0.1"], "is not an address such as"),
        (["watch", "--frames", "0"], "at least 1"),
        (["watch"], "add --json"),
        (["send", "--token-file", os.devnull, "status"], "a token is one line"),
        (["serve", "--port", "70000"], "from 0 to 65535"),
    ],
)
def test_bad_options_name_their_cause(arguments, cause, capsys):
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


# The compiler calls back into Python through ctypes, which swallows whatever is raised there.
INTERRUPTED_IN_A_CALLBACK = """
import ctypes, signal, sys
import clumpsim.cli, clumpsim.kernels

def start_compiler(announce):
    ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
    sys.exit("it went on")

signal.signal(signal.SIGINT, signal.SIG_IGN)  # as for a script's job in the background
clumpsim.kernels.start_compiler = start_compiler
clumpsim.cli.main(["serve", "--port", "0"])
"""


def test_an_interrupt_stops_a_server_that_is_compiling(tmp_path):
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IN_A_CALLBACK], capture_output=True)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, b"", [])


@pytest.mark.skipif(os.name != "posix", reason="there is no SIGHUP")
def test_the_console_needs_no_reader_and_a_closed_terminal_stops_cleanly(empty, tmp_path):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    with server(empty, "--port", "0", "--record", "out/run.clump") as process:
        signal.signal(signal.SIGHUP, before)
        process.stdout.close()
        print(LOGS, LOGS, "nonsense", sep="\n", file=process.stdin, flush=True)
        assert any("unknown command" in line for line in process.stderr)
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 0
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["run.clump"]
    assert not list((tmp_path / "state" / "tokens").iterdir())
    assert [text for _, text in load_source(tmp_path / "out" / "run.clump").past.commands] == [
        LOGS
    ] * 2


def test_frozen_starts_resumes_and_plays_back_with_the_clock_stopped(tmp_path, capsys):
    (tmp_path / "fast.toml").write_text('[[step]]\nrun = "tick sprint 1000"')
    for source, tick in (
        ("fast.toml --record a.clump", 0),
        ("a.clump --resume", 5),
        ("a.clump", 0),
    ):
        with server(*source.split(), "--port", "0", "--frozen") as process:
            assert send(capsys, "--url", process.url, "tick step 5")[1]["tick"] == tick + 5


ENDLESS_TICK = """
import sys, time
import clumpsim.cli, clumpsim.host.hosting, clumpsim.scenario

def advance(run, ticks, seconds):
    print("ticking", flush=True)
    time.sleep(600)

clumpsim.scenario.Run.advance = advance
clumpsim.host.hosting.STOP_SECONDS = 0.1
sys.exit(clumpsim.cli.main())
"""


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_a_tick_that_does_not_end(name, empty, tmp_path):
    options = {"program": [sys.executable, "-c", ENDLESS_TICK], "typed": f"{LOGS}\ntick step\n"}
    with server(empty, "--port", "0", "--frozen", "--record", "a.clump", **options) as process:
        assert any("ticking" in line for line in process.stdout)
        process.send_signal(getattr(signal, name))
        assert process.wait(60) == 0
        assert "a.clump is sound, and ends at tick 0" in process.stderr.read()
    assert load_source(tmp_path / "a.clump").past.commands == ((0, LOGS),)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
def test_a_run_that_is_not_recorded_in_full_fails_and_says_what_is_missing(empty, capsys):
    import resource

    with server(empty, "--port", "0", "--frozen", "--record", "a.clump") as process:
        assert send(capsys, "--url", process.url, "tick step 2")[0] == 0
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, 1))
        missing = "a.clump ends at tick 2, and lacks 500 ticks and 0 commands"
        for line in ("tick step 500", "tick freeze"):
            status, reply = send(capsys, "--url", process.url, line)
            assert (status, missing in reply["message"]) == (1, True)
        process.terminate()
        assert process.wait(60) == 1
        assert missing in process.stderr.read()


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
def test_a_server_needs_no_reader_of_its_banner_or_its_log(tmp_path, capsys, monkeypatch):
    (tmp_path / "talkative.toml").write_text('[[step]]\nevery = 1\nrun = "help"')
    monkeypatch.setenv("CLUMPSIM_TOKEN", "a token")
    with listen("127.0.0.1", 0) as listener:
        port = str(listener.getsockname()[1])
    command = [*PROGRAM, "serve", "talkative.toml", "--frozen", "--no-record", "--port", port]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:
        try:
            process.stdout.close()
            while (status := main(["send", "--url", port, "tick step 500"])) == 2:
                assert process.poll() is None
                time.sleep(0.1)
            process.terminate()
            assert (status, process.wait(60)) == (0, 0)
        finally:
            process.kill()


BLOCKED_PRINT = """
import signal, sys
import clumpsim.cli, clumpsim.cli.watch

def blocked(*_, **__):
    signal.raise_signal(signal.SIGINT)
    sys.exit("it would still be waiting")

clumpsim.cli.watch.print = blocked
clumpsim.cli.main()
"""


def test_an_interrupt_stops_a_watch_whose_pipe_is_full(empty):
    with server(empty, "--port", "0", "--no-record") as process:
        command = [sys.executable, "-c", BLOCKED_PRINT, "watch", "--json", process.url]
        done = subprocess.run(command, capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
