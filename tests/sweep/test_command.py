import json
import re
import runpy
import sqlite3
from contextlib import closing
from html.parser import HTMLParser
from pathlib import Path

import pytest

from clumpsim.cli import main
from clumpsim.sweep.folder import STATE
from tests.sweep.farms import LITTER, chute, read_rows

EXAMPLES = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_examples.py"))
OUT = Path("sweeps/farm")


@pytest.fixture(autouse=True)
def farm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("farm.toml").write_text(chute(6000, ticks=200) + LITTER)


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
    assert sweep() == 0
    rows, page, printed = read_rows(OUT), Page(OUT / "report.html"), capsys.readouterr()
    assert [(row["enable_clumping"], row["merge_radius"], row["seed"]) for row in rows] == [
        (clumping, radius, seed)
        for clumping, radius in (("false", ""), ("true", "1"), ("true", "3"))
        for seed in "01"
    ]
    assert sum(address.startswith("data:image/svg") for address in page.addresses) == 2
    assert all(address.startswith("data:") for address in page.addresses)
    for text in (page.text, printed.out):
        assert "/gamerule item_clumps:merge_radius 3" in text
    for text in (page.text, printed.err):
        assert "vanilla_cadence is on" in text


def test_replay_gives_a_rows_digest(no_plots, capsys):
    sweep()
    capsys.readouterr()
    rules = ["--rule=merge_radius=3", "--rule=vanilla_cadence=true"]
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


def test_with_no_inflow_there_is_no_rate_and_the_drop_shown_works(no_plots, capsys):
    EXAMPLES["write_collector"](Path("farm.litematic"))
    sweep("--ticks=100", source="farm.litematic")
    assert {row["items_per_hour"] for row in read_rows(OUT)} == {""}
    drop = re.search("--drop .*", capsys.readouterr().out)[0]
    assert drop in Page(OUT / "report.html").text
    sweep("--ticks=100", *drop.split(), source="farm.litematic")
    assert all(row["items_per_hour"] for row in read_rows(OUT))


def test_a_rate_that_depends_on_a_machine_is_marked_and_names_stay_text(no_plots):
    name = "<script>=1+1</script>"
    blocks = {(0, 1, 0): "hopper[facing=down]", (0, 0, 0): "furnace"}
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
    assert "is incomplete" in page.text
    assert "=a&lt.litematic" in page.text
    assert name in page.text
    assert "script" not in page.tags


def test_expectations_are_ignored_but_a_failed_step_is_not(no_plots, capsys):
    Path("farm.toml").write_text("ticks = 5\n[[expect]]\nitems = 7")
    assert sweep() == 0
    Path("farm.toml").write_text("ticks = 5\n[[step]]\nrun = 'dropper 0 70 0'")
    assert sweep() == 1
    assert "dropper 0 70 0" in capsys.readouterr().out


def test_more_seeds_reuse_the_runs_that_are_done(no_plots, capsys):
    sweep()
    assert sweep("--seeds=3") == 0
    assert "6 of 9 runs" in capsys.readouterr().err
    sweep("--seeds=3", "--out=fresh")
    assert read_rows(OUT) == read_rows(Path("fresh"))


@pytest.mark.parametrize(
    "change",
    ["--ticks=199", "--drop bone 100 0 70 0 1 70 1", "--rule=despawn_ticks=50", "file", "code"],
)
def test_runs_of_other_input_are_never_reused(change, no_plots, capsys, monkeypatch):
    sweep()
    if change == "file":
        Path("farm.toml").write_text(chute(6001, ticks=200) + LITTER)
    if change == "code":
        monkeypatch.setattr("clumpsim.sweep.running.code_fingerprint", lambda: "another release")
    sweep(*(change.split() if change.startswith("--") else ()))
    assert "resuming" not in capsys.readouterr().err


def test_runs_of_a_build_are_reused_only_while_it_is_the_same(no_plots, capsys):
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


def test_results_that_the_user_has_edited_are_kept(no_plots):
    sweep()
    (OUT / "results.csv").write_text("edited")
    assert sweep() == 2
    assert (OUT / "results.csv").read_text() == "edited"


@pytest.mark.parametrize(
    ("options", "source", "cause"),
    [
        (["--out=farm.toml/x"], "farm.toml", "inside the source"),
        (["--out=farm.toml"], "other.toml", "is a file"),
        ([], ".", "inside the source"),
        (["--jobs=0"], "farm.toml", "--jobs must be"),
        (["--ticks=0"], "farm.toml", "at least one tick"),
        ([], "missing.toml", "no such file"),
    ],
)
def test_bad_input_leaves_nothing_behind(options, source, cause, capsys):
    assert sweep(*options, source=source) == 2
    assert cause in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["farm.toml"]
