import json
import re
import runpy
import sqlite3
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path

import pytest

from clumpsim.cli import main
from clumpsim.sweep.folder import STATE, choose_folder
from tests.sweep.farms import LITTER, chute, read_rows

EXAMPLES = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_examples.py"))
OUT = Path("sweeps/farm")


@pytest.fixture(autouse=True)
def farm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("farm.toml").write_text(chute(7200, ticks=200) + LITTER)


def sweep(*options, source="farm.toml"):
    return main(["sweep", source, "--rule=merge_radius=1,3", "--seeds=2", "--jobs=1", *options])


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_a_sweep_writes_a_table_and_a_self_contained_page(capsys):
    assert sweep("--ticks=2400") == 0
    rows, page, printed = read_rows(OUT), Page(OUT / "report.html"), capsys.readouterr()
    assert [(row["enable_clumping"], row["merge_radius"], row["seed"]) for row in rows] == [
        (clumping, radius, seed)
        for clumping, radius in (("false", ""), ("true", "1"), ("true", "3"))
        for seed in "01"
    ]
    assert sum(address.startswith("data:image/svg") for address in page.addresses) == 5
    assert all(address.startswith("data:") for address in page.addresses)
    for text in (page.text, printed.out):
        assert "/gamerule item_clumps:merge_radius 3" in text
        assert "/gamerule item_clumps:max_clump_size 99" in text
        assert "Item Clumps 1.0.28 for Fabric" in text
        assert "we have not seen it happen" in " ".join(text.split())
    for text in (page.text, printed.err):
        assert "--rule merge_height=0.5" in text
    for row in rows:
        assert float(row["items_per_hour"]) == pytest.approx(7200, rel=0.01)
        assert float(row["inflow_per_hour"]) == pytest.approx(7200, rel=0.01)


def test_replay_gives_a_rows_digest(capsys):
    sweep()
    capsys.readouterr()
    rules = ["--rule=merge_radius=3", "--rule=vanilla_cadence=true"]
    rules += ["--rule=merge_height=0.5", "--rule=max_clump_size=99"]
    main(["replay", "farm.toml", "--json", "--seed=1", *rules])
    assert json.loads(capsys.readouterr().out)["digest"] == read_rows(OUT)[-1]["digest"]


@pytest.mark.parametrize("ticks", ["0", "1", "200"])
def test_replay_reports_one_run_without_changing_it(ticks, capsys):
    replay = ["replay", "farm.toml", "--json", "--ticks", ticks]
    main(replay)
    plain = capsys.readouterr().out
    assert main([*replay, "--report", "one.html"]) == 0
    assert capsys.readouterr().out == plain
    assert json.loads(plain)["digest"] in Page("one.html").text


def test_with_no_inflow_there_is_no_rate_and_the_drop_shown_works(capsys):
    EXAMPLES["write_collector"](Path("farm.litematic"))
    sweep("--ticks=100", source="farm.litematic")
    assert {row["items_per_hour"] for row in read_rows(OUT)} == {""}
    drop = re.search("--drop .*", capsys.readouterr().out)[0]
    assert drop in Page(OUT / "report.html").text
    sweep("--ticks=100", *drop.split(), source="farm.litematic")
    assert all(int(row["collected"]) for row in read_rows(OUT))


def test_too_short_a_run_gives_no_rate_anywhere(capsys):
    sweep()
    assert {row["items_per_hour"] + row["lime_per_hour"] for row in read_rows(OUT)} == {""}
    assert "/h" not in capsys.readouterr().out
    assert "Delivered an hour" not in Page(OUT / "report.html").text


def test_a_jam_behind_filling_hoppers_is_the_headline_of_both_reports(capsys):
    EXAMPLES["write_collector"](Path("farm.litematic"))
    drop = ["--drop", "bone", "18000", "1", "68", "1", "4", "68", "4"]
    sweep(*drop, "--seeds=1", source="farm.litematic")
    assert capsys.readouterr().out.startswith("The line backs up at 14 65 ")
    row = read_rows(OUT)[0]
    assert (row["backup_x"], row["backup_y"]) == ("14", "65")
    assert float(row["items_per_hour"]) == pytest.approx(9000, rel=0.01)
    main(["replay", "farm.litematic", *drop, "--rule=enable_clumping=false", "--report=one.html"])
    for path in (OUT / "report.html", Path("one.html")):
        assert re.search("<h2>(.*?)</h2>", path.read_text("utf-8"))[1].startswith("The line backs")


@pytest.mark.parametrize(
    "command", ["sweep --seeds=1 --jobs=1 --out=.", "replay --report=report.html"]
)
def test_a_report_states_all_that_it_assumed(command):
    EXAMPLES["write_collector"](Path("farm.litematic"))
    options = "--drop bone 6000 1 68 1 4 68 4.5 --counter 14 65 2 --area 0 0 20 5 --ticks 20"
    rules = "--rule=despawn_ticks=77", "--rule=max_clump_size=99"
    main([*command.split(), "farm.litematic", *options.split(), *rules])
    text = Page("report.html").text
    assert "bone, 6,000 an hour, in the box from 1 68 1 to 4 68 4.5" in text
    assert re.search("white counter .* at 14 65 2", text)
    assert "2 chunks within x 0 to 31 and z 0 to 15" in text
    for rule in ("despawn_ticks=77", "merge_through_walls=true", "max_clump_size=99"):
        assert rule in text


def test_a_single_report_has_the_warnings_of_a_sweep():
    Path("farm.toml").write_text(
        chute(7200, ticks=50) + "[[step]]\nrun = 'gamerule merge_radius 2'\nat = 5"
    )
    main(["replay", "farm.toml", "--report=one.html"])
    text = Page("one.html").text
    for warning in ("There is no rate", "Rules change during the run", "Not as on a real server"):
        assert warning in text
    assert "--rule max_clump_size=99 --rule merge_height=0.5 --rule vanilla_cadence=true" in text


def test_in_a_save_only_a_gap_near_the_counted_farm_rules_out_advice(capsys):
    blocks = EXAMPLES["stream"](1, 64, 1, 8) | {
        (40, 64, 2): "piston",
        (41, 64, 2): "daylight_detector",
    }
    EXAMPLES["write_save"](Path("world"), blocks)
    farm = "--drop bone 7200 1 64 2 3 64 3 --area 0 0 47 15 --ticks 2400 --seeds 1"
    sweep(*farm.split(), source="world")
    assert capsys.readouterr().out.startswith("A part of this farm is not simulated")
    sweep(*farm.split(), "--counter", "8", "63", "2", source="world")
    printed = capsys.readouterr().out
    assert "/gamerule" in printed
    assert "The total is incomplete" in printed


@pytest.mark.parametrize(
    ("source", "out", "inside"),
    [
        ("world/level.dat", "world/out", "."),
        ("world/dimensions/minecraft/overworld/region/r.0.0.mca", "world/data/out", "."),
        ("world.toml", "world/out", "."),
        ("../world.toml", "out", "world"),
    ],
)
def test_nothing_is_written_into_a_save(source, out, inside, tmp_path, monkeypatch, capsys):
    EXAMPLES["write_save"](Path("world"), {(0, 64, 0): "stone"})
    Path("world.toml").write_text("ticks = 5\nworld.source = 'world'")
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.chdir(inside)
    assert sweep(f"--out={out}", source=source) == 2
    assert "which is only read" in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before


def test_the_default_folder_keeps_out_of_the_server_in_which_the_command_is_run(
    tmp_path, monkeypatch
):
    server = EXAMPLES["write_server_files"](tmp_path / "server")
    EXAMPLES["write_save"](server / "world", {(0, 64, 0): "stone"})
    assert choose_folder(server, None) == Path("sweeps/server")
    monkeypatch.setenv("HOME", str(tmp_path))
    for inside, source in (("", "."), ("", "world"), ("world", ".."), ("world", "level.dat")):
        monkeypatch.chdir(server / inside)
        assert choose_folder(Path(source), None).parent == tmp_path / "clumpsim-sweeps"
    monkeypatch.setenv("HOME", str(server))
    assert not choose_folder(server, None).is_relative_to(server)


def test_a_rate_that_depends_on_a_machine_is_marked_and_names_stay_text():
    name = "<script>=1+1</script>"
    blocks = {(0, 1, 0): "hopper[facing=down]", (0, 0, 0): "daylight_detector"}
    entities = [
        EXAMPLES["item"](f"mod:{name}", (0.5, 2, 0.5)),
        {"id": name, "Pos": [0.5, 2.0, 0.5]},
    ]
    region = EXAMPLES["litematic_region"]((0, 0, 0), (1, 3, 1), blocks, Entities=entities)
    EXAMPLES["write_litematic"](Path("=a&lt.litematic"), region)
    drop = ["--drop", "bone", "9000", "0.5", "66", "0.5", "0.5", "66", "0.5"]
    assert sweep("--ticks=100", f"--out={OUT}", *drop, source="=a&lt.litematic") == 0
    rows, page = read_rows(OUT), Page(OUT / "report.html")
    assert {row["incomplete"] for row in rows} == {"items_per_hour"}
    assert all(re.fullmatch(r"[\w. ]*", cell) for row in rows for cell in (*row, *row.values()))
    assert "A part of this farm is not simulated" in page.text
    assert "=a&lt.litematic" in page.text
    assert name in page.text
    assert "script" not in page.tags


def test_expectations_are_ignored_but_a_failed_step_is_not(capsys):
    Path("farm.toml").write_text("ticks = 5\n[[expect]]\nitems = 7")
    assert sweep() == 0
    Path("farm.toml").write_text("ticks = 5\n[[step]]\nrun = 'dropper 0 70 0'")
    assert sweep() == 1
    assert "dropper 0 70 0" in capsys.readouterr().out


def test_more_seeds_reuse_the_runs_that_are_done(capsys):
    sweep()
    assert sweep("--seeds=3") == 0
    assert "6 of 9 runs" in capsys.readouterr().err
    sweep("--seeds=3", "--out=fresh")
    assert read_rows(OUT) == read_rows(Path("fresh"))


@pytest.mark.parametrize(
    "change",
    ["--ticks=199", "--drop bone 100 0 70 0 1 70 1", "--rule=despawn_ticks=50", "file", "code"],
)
def test_runs_of_other_input_are_never_reused(change, capsys, monkeypatch):
    sweep()
    if change == "file":
        Path("farm.toml").write_text(chute(7201, ticks=200) + LITTER)
    if change == "code":
        monkeypatch.setattr("clumpsim.sweep.running.code_fingerprint", lambda: "another release")
    sweep(*(change.split() if change.startswith("--") else ()))
    assert "resuming" not in capsys.readouterr().err


def test_runs_of_a_build_are_reused_only_while_it_is_the_same(capsys):
    for block, resumes in (("stone", False), ("stone", True), ("ice", False)):
        region = EXAMPLES["litematic_region"]((0, 0, 0), (1, 1, 1), {(0, 0, 0): block})
        EXAMPLES["write_litematic"](Path("farm.litematic"), region)
        sweep("--ticks=5", source="farm.litematic")
        assert ("resuming" in capsys.readouterr().err) == resumes


@pytest.mark.parametrize("name", ["results.csv", "report.html", STATE])
def test_a_users_file_is_not_overwritten(name, capsys):
    Path(name).write_text("my own notes, which are long enough to be no empty database")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert sweep("--out=.") == 2
    assert "choose another --out" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_users_database_is_not_written_to():
    with closing(sqlite3.connect(STATE)) as database:
        database.execute("CREATE TABLE runs (key, outcome)")
    before = Path(STATE).read_bytes()
    assert sweep("--out=.") == 2
    assert Path(STATE).read_bytes() == before


def test_results_that_the_user_has_edited_are_kept():
    sweep()
    (OUT / "results.csv").write_text("edited")
    assert sweep() == 2
    assert (OUT / "results.csv").read_text() == "edited"


@pytest.mark.parametrize(
    ("options", "source", "cause"),
    [
        (["--out=farm.toml/x"], "farm.toml", "inside the source"),
        (["--out=farm.toml"], "other.toml", "is a file"),
        (["--out=here"], ".", "inside the source"),
        (["--jobs=0"], "farm.toml", "--jobs must be"),
        (["--ticks=0"], "farm.toml", "at least one tick"),
        ([], "missing.toml", "no such file"),
    ],
)
def test_bad_input_leaves_nothing_behind(options, source, cause, capsys):
    assert sweep(*options, source=source) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["farm.toml"]
