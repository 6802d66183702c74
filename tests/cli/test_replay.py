import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from clumpsim.cli import main

LOGS = """ticks = 200
[rules]
merge_radius = 2
[[step]]
run = [
  'summon item 0.5 64 0.5 {Item:{id:"minecraft:oak_log",count:64}}',
  'summon item 2.0 64 0.5 {Item:{id:"minecraft:oak_log",count:64}}',
]
[[expect]]
entities = 1
"""


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(*options, text=LOGS, name="logs.toml"):
        Path(name).write_text(text, "utf-8")
        return main(["replay", name, *options]), *capsys.readouterr()

    return call


def test_json_summary(replay):
    status, output, _ = replay("--json")
    summary = json.loads(output)
    assert status == 0
    assert summary.pop("digest")
    assert summary == {
        "tick": 200,
        "server": "clumpsim",
        "entities": 1,
        "items": 128,
        "merges": 1,
        "ledger": {"spawned": 128, "despawned": 0, "destroyed": 0, "held": 0, "stored": 0},
        "failures": [],
    }


def test_failed_expectation_gives_status_1(replay):
    status, output, _ = replay("--rule", "merge_radius=1")
    assert status == 1
    assert "FAILED at tick 200, line 10: entities: wanted 1, found 2" in output


def test_cut_off_expectation_is_reported(replay):
    status, output, _ = replay("--ticks", "1s")
    assert status == 0
    assert "not checked: entities at tick 200, line 10" in output
    assert json.loads(replay("--ticks", "0", "--json")[1])["not_checked"][0]["line"] == 10


def test_seed_decides_the_result(replay):
    def positions(seed):
        text = "scatter bone 5 0 64 0 99 64 99"
        replay("--seed", seed, "--ticks", "5", "--dump", "d", text=text, name="a.mcfunction")
        return Path("d").read_text()

    assert positions("-1") == positions("-1") != positions("2")


def test_dump(replay):
    replay("--dump", "end.jsonl")
    assert Path("end.jsonl").read_text() == (
        '{"id": 2, "item": "minecraft:oak_log", "count": 128, "pos": [2.0, 64.0, 0.5], "motion": '
        '[0.0, -0.08, 0.0], "age": 200, "pickup_delay": 0, "target": null, "on_ground": true}\n'
    )


def test_trace_has_a_row_a_tick_and_changes_nothing(replay):
    assert replay("--json", "--trace", "t.csv")[1] == replay("--json")[1]
    rows = list(csv.DictReader(Path("t.csv").read_text().splitlines()))
    assert [int(row["tick"]) for row in rows] == list(range(1, 201))
    assert list(rows[0])[:6] == ["tick", "entities", "items", "awake", "merges", "ms"]
    assert [rows[-1][key] for key in ("entities", "items", "awake", "merges")] == [
        "1",
        "128",
        "0",
        "1",
    ]
    assert float(rows[0]["ms"]) > 0


def test_notes_and_answers_stay_out_of_the_json(replay):
    status, output, log = replay("--json", text="tick freeze\ncounter", name="a.mcfunction")
    assert (status, json.loads(output)["tick"]) == (0, 6000)
    assert "skipped tick freeze" in log and "Nothing counted" in log


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--dump logs.toml", "would overwrite the source"),
        ("--trace ./sub/../logs.toml", "would overwrite the source"),
        ("--trace link.csv", "would overwrite the source"),
        ("--dump out --trace sub/../out", "would overwrite the file of --dump"),
        ("--dump other.toml", "that ending is for sources"),
        ("--dump sub", "is a folder"),
        ("--trace out --dump none/out", "there is no folder none"),
        ("--rule merge_raduis=2", "did you mean merge_radius?"),
        ("--rule merge_radius", "write merge_radius=VALUE"),
        ("--rule merge_radius=0", "from 1 to 10"),
        ("--ticks -1", "--ticks must be 0 to"),
        ("--seed 9223372036854775808", "--seed must be from"),
    ],
)
def test_bad_option_gives_status_2_and_writes_nothing(replay, options, cause):
    Path("sub").mkdir()
    Path("logs.toml").touch()
    Path("link.csv").hardlink_to("logs.toml")
    status, output, log = replay(*options.split())
    assert (status, output) == (2, "")
    assert cause in log
    assert Path("logs.toml").read_text() == LOGS
    assert {path.name for path in Path().iterdir()} == {"sub", "logs.toml", "link.csv"}


@pytest.mark.parametrize("line", ["\x1b[2J", "explain @e[tag='\x1b[2J'] 1"])
def test_escape_codes_in_a_source_never_reach_the_terminal(replay, line):
    status, output, log = replay(text=line, name="a.mcfunction")
    assert status != 0
    assert "[2J" in output + log and "\x1b" not in output + log


def test_progress_bar_shows_only_on_a_terminal(replay, monkeypatch):
    assert "200/200" not in replay()[2]
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert "200/200" in replay()[2]


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("clumpsim ")


def test_mistyped_subcommand(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["repaly"])
    assert "did you mean replay?" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "status"), [(["--help"], 0), (["replay", "a.toml", "--seed", "x"], 2)]
)
def test_help_and_refusals_do_not_wait_for_numba(tmp_path, arguments, status):
    program = [sys.executable, "-X", "importtime", "-m", "clumpsim", *arguments]
    done = subprocess.run(program, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == status
    assert "clumpsim.core.errors" in done.stderr
    assert "numba" not in done.stderr and "Traceback" not in done.stderr


def test_only_checked_expectations_are_counted(replay):
    _, output, _ = replay("--ticks=5", text=LOGS + "[[expect]]\nat = 1\nitems = 128")
    assert output.endswith("not checked: entities at tick 200, line 10\n1 of 1 expectation met\n")


def test_it_runs_with_no_standard_output(replay, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", None)
        assert replay()[0] == 0


def test_an_interrupt_that_cannot_be_raised_still_ends_it():
    script = (
        "import ctypes, signal; from clumpsim import cli\n"
        "callback = ctypes.CFUNCTYPE(None)(lambda: signal.default_int_handler(0, None))\n"
        "cli._dispatch = lambda argv: callback()\n"
        "cli.main([])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


def test_a_scenario_takes_a_place_but_no_area(replay):
    assert replay("--place", "100", "70", "-40")[0] == 0
    status, _, error = replay("--area", "0", "0", "9", "9")
    assert status == 2 and "an area, a dimension, a placing or the key `at` needs" in error
