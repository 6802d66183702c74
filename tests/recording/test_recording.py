"""Reading, replaying and resuming files, sound and otherwise."""

import json
import runpy
import shutil

import pytest

from clumpsim.cli import main
from clumpsim.core.errors import InputError
from clumpsim.engine import snapshot
from clumpsim.importers.request import Request
from clumpsim.recording import recording, tables
from clumpsim.recording.packing import pack
from clumpsim.recording.recording import Recording
from clumpsim.recording.sources import load_source
from clumpsim.recording.writing import Packed, Writer
from clumpsim.scenario import Run, from_text, to_plain
from clumpsim.scenario.model import Drop
from clumpsim.scenario.schema import read_item
from tests.recording.support import CHANGES, record, resumed, sql
from tests.recording.test_decoding import EXAMPLES

SCRIPT = [30, *CHANGES[:3], None, CHANGES[4], 40, None, *CHANGES[6:], 30]
PAGE = tables.PAGE_BYTES


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "run.clump"
    return path, record(path, SCRIPT).world.digest()


@pytest.fixture
def path(original, tmp_path):
    return shutil.copyfile(original[0], tmp_path / "a copy #1%.clump")


def replay(capsys, *arguments):
    status = main(["replay", "--json", *map(str, arguments)])
    return status, json.loads(capsys.readouterr().out)


def test_replay_meets_every_digest(path, original, capsys):
    status, summary = replay(capsys, path)
    assert (status, summary["tick"], summary["digest"]) == (0, 100, original[1])
    assert summary["digests"] == {"stored": 4, "met": 4}
    status, summary = replay(capsys, path, "--ticks", 35)
    assert (status, summary["tick"], summary["digests"]) == (0, 35, {"stored": 2, "met": 2})


def test_replay_names_the_first_digest_that_differs(path, capsys):
    sql(path, "UPDATE snapshots SET digest = 'other' WHERE tick >= 70")
    assert main(["replay", str(path)]) == 1
    (line,) = (line for line in capsys.readouterr().out.splitlines() if "FAILED" in line)
    assert line.startswith("FAILED at tick 70: the first digest that differs, after 4 commands")


def test_what_if_pins_the_rule_and_leaves_the_file(path, original, capsys):
    status, summary = replay(capsys, path, "--rule", "merge_radius=10")
    assert (status, "digests" in summary) == (0, False)
    assert summary["digest"] != original[1]
    assert "skipped the recorded gamerule" in summary["notes"][-1]
    assert path.read_bytes() == original[0].read_bytes()


def test_a_run_is_a_source_for_inspect_and_sweep(path, tmp_path):
    assert main(["inspect", str(path)]) == 0
    assert main(["sweep", str(path), "--rule", "merge_radius=2", "--seeds", "1", "--out", "o"]) == 0
    assert "merge_radius" in (tmp_path / "o" / "results.csv").read_text()


def test_a_run_needs_none_of_its_sources(tmp_path):
    runpy.run_path(str(EXAMPLES))["write_laggy_world"](tmp_path / "save")
    drop = Drop(0, read_item("bone"), 50_000, (0, 70, 0), (8, 70, 8), 1)
    scenario = load_source(tmp_path / "save", Request(counters=((16, 63, 4),)), drops=[drop])
    scenario = scenario.override(seed=9, rules={"merge_radius": 2})
    live = record(tmp_path / "run.clump", [20, CHANGES[0], 5], scenario)
    shutil.rmtree(tmp_path / "save")
    again = Run(load_source(tmp_path / "run.clump"))
    again.advance(25)
    assert (again.summary(), again.digests_met) == (live.summary(), 2)
    run, warnings = resumed(tmp_path / "run.clump")
    assert (run.summary(), warnings) == (live.summary(), [])
    assert run.scenario.pinned == {"merge_radius"}
    with Recording(tmp_path / "run.clump") as opened:
        assert opened.decoder.read_start(opened.start).name == "save"


def test_a_live_gamerule_beats_the_runs_own_pin_but_not_that_of_a_replay(tmp_path, capsys):
    path, scenario = tmp_path / "run.clump", from_text("").override(rules={"merge_radius": 2})
    live = record(path, [3, "gamerule merge_radius 5", 3], scenario)
    assert live.world.rules["merge_radius"] == resumed(path)[0].world.rules["merge_radius"] == 5
    status, summary = replay(capsys, path)
    assert (status, summary["digest"]) == (0, live.world.digest())
    _, summary = replay(capsys, path, "--rule", "merge_radius=2")
    assert "skipped the recorded gamerule" in summary["notes"][-1]


def test_a_resume_repeats_no_step_and_keeps_the_failures(tmp_path):
    text = '[[step]]\nat = 4\nevery = 3\nuntil = 13\nrun = ["scatter bone 1 0 64 0 0 64 0"]\n'
    text += '[[step]]\nat = 2\nrun = "dropper 0 0 0"\n[[expect]]\nat = 7\nitems = {min = 9}'
    live = record(tmp_path / "run.clump", [7], text)
    run, _ = resumed(tmp_path / "run.clump")
    for one in (live, run):
        one.advance(20)
    assert run.summary() == live.summary()
    assert (run.summary()["items"], len(run.failures)) == (4, 2)


@pytest.mark.parametrize(("where", "fallback"), [("= 4", "an earlier one"), ("> 0", "the start")])
def test_a_damaged_snapshot_falls_back_and_says_so(path, original, where, fallback):
    sql(path, f"UPDATE parts SET data = substr(data, 2) WHERE number {where}")
    assert "snapshot at tick 100 is damaged" in load_source(path).past.notes[-1]
    run, warnings = resumed(path)
    assert run.world.digest() == original[1]
    assert warnings[-1].endswith(f"(its checksum is wrong); falling back to {fallback}")
    assert resumed(path)[1] == []


def test_a_damaged_command_is_read_from_its_twin_or_else_named(path, original):
    sql(path, "UPDATE commands SET text = 'kill @e' WHERE number = 2")
    sql(path, "DELETE FROM commands_twin WHERE number = 3")
    assert load_source(path).past.commands == load_source(original[0]).past.commands
    sql(path, "UPDATE commands SET tick = 31 WHERE number = 3")
    with pytest.raises(InputError, match="damaged: command 3 is unreadable"):
        load_source(path)


def test_under_other_mechanics(path, original, monkeypatch, capsys):
    for module in (snapshot, recording):
        monkeypatch.setattr(module, "MECHANICS_VERSION", 1000)
    status, summary = replay(capsys, path)
    assert (status, summary["digests"]["met"]) == (0, summary["digests"]["stored"])
    sql(path, "UPDATE snapshots SET digest = 'other' WHERE tick = 0")
    status, summary = replay(capsys, path)
    assert (status, summary["digests"]["met"]) == (0, 0)
    assert "not comparable from tick 0 on" in summary["notes"][-1]
    monkeypatch.delattr("clumpsim.scenario.run._build_world")  # it must not go by the start
    run, (warning,) = resumed(path)
    assert (run.world.digest(), "last snapshot" in warning) == (original[1], True)


def cut(size):
    return lambda path: path.write_bytes(path.read_bytes()[:size])


def replace_with_a_view(path):
    sql(path, "DROP TABLE commands")
    endless = "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n + 1 FROM r) SELECT * FROM r"
    sql(path, f"CREATE VIEW commands AS {endless}")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (cut(0), "is empty"),
        *((cut(size), "cut short") for size in (9, 60, 2000, 2 * PAGE, 8 * PAGE, -PAGE, -1)),
        (lambda path: path.write_text("seed = 1"), "no SQLite database"),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "another program's"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer clumpsim"),
        (lambda path: sql(path, "UPDATE head SET tick = 5"), "head has a wrong checksum"),
        (lambda path: sql(path, "UPDATE start SET data = x'00'"), "start has a bad checksum"),
        (replace_with_a_view, "tables are not those of a run"),
    ],
)
def test_a_file_that_cannot_be_read_gets_its_cause_and_is_left_alone(path, spoil, cause):
    spoil(path)
    before = path.read_bytes()
    for attempt in (load_source, resumed):
        with pytest.raises(InputError, match=cause):
            attempt(path)
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)


def test_any_one_spoilt_page_gives_an_error_or_the_same_commands(path, original):
    sound, commands = path.read_bytes(), load_source(path).past.commands
    for start in range(0, len(sound), PAGE // 4):
        path.write_bytes(sound[:start] + b"\xfe" * 300 + sound[start + 300 :])
        try:
            assert load_source(path).past.commands == commands
        except InputError as error:
            assert str(path) in str(error)


def torn_states(before, after):
    """The file alone, as a kill leaves it after each page that SQLite writes."""
    for end in range(PAGE, len(after), PAGE):
        if after[end - PAGE : end] != before[end - PAGE : end]:
            yield after[:end] + before[end:]


def test_the_file_alone_survives_a_kill_after_any_page_of_any_write(tmp_path):
    path, copy, commands = tmp_path / "run.clump", tmp_path / "copy.clump", []
    path.touch()
    writer, tears = Writer(path, pack(to_plain(from_text(""))), snapshot.MECHANICS_VERSION), 0
    for tick in range(1, 14):
        before, acknowledged = path.read_bytes(), tuple(commands)
        if tick % 3:
            group = [(tick, "counter" + " " * 450 * tick + "reset")] * 3
            writer.commit(tick, group)
            commands += group
        else:
            list(writer.add_snapshot(Packed(tick - 1, 0, 1, "", "", bytes(6000))))
        for state in torn_states(before, path.read_bytes()):
            copy.write_bytes(state)
            with Recording(copy) as opened:
                assert opened.past.commands[: len(acknowledged)] == acknowledged
            tears += 1
    writer.close()
    assert tears > 50
    assert resumed(copy)[0].commands_done >= len(acknowledged)
    assert sql(copy, "PRAGMA integrity_check") == [("ok",)]


def test_a_journal_left_by_a_kill_is_obeyed_by_a_resume_and_left_by_a_reader(path, original):
    crashed = path.with_name("crashed.clump")
    database = tables.connect(path, "mode=rw", 0)
    database.executescript(
        "PRAGMA cache_size = 1; BEGIN; INSERT INTO parts VALUES (99, zeroblob(1e6))"
    )
    for ending in ("", "-journal"):
        shutil.copyfile(f"{path}{ending}", f"{crashed}{ending}")
    database.close()
    before = crashed.read_bytes()
    assert (load_source(crashed).ticks, crashed.read_bytes()) == (100, before)
    assert resumed(crashed)[0].world.digest() == original[1]
    assert not list(path.parent.glob("*-journal"))
