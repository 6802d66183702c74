"""Sweeps of a real server's settings."""

import json
import shutil
from pathlib import Path

import pytest

from clumpsim import InputError, sweep
from clumpsim.cli import main
from clumpsim.scenario import from_text
from clumpsim.sweep.tuning import farms
from scripts import make_examples
from tests.sweep.farms import chute, read_rows
from tests.sweep.servers import OUT, SPIGOT, run_command, set_spigot

STANDARD = Path(farms.__file__).parent / "standard"


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_examples.write_server_files(Path("server"))


def test_each_standard_farm_works_on_an_untuned_paper_server_under_both_inflows(server):
    set_spigot(server, 0.5, 1)
    rows, advice = sweep.run(server, {"merge_radius": 0.5}, seeds=1)
    assert {row["farm"] for row in rows} == {file.stem for file in STANDARD.iterdir()}
    assert len(rows) == 5 * 2 * 2
    for row in rows:
        assert row["status"] == "works"
        assert row["items_per_hour"] == pytest.approx(row["inflow_per_hour"], rel=0.02)
    assert (advice["recommended"], advice["apply"]) == (None, [])
    assert advice["headline"] == "Keep today's settings"
    assert "nothing is gained" in advice["reason"]


def test_what_todays_settings_break_is_the_headline_and_the_diff_repairs_it(server, only, capsys):
    only("ice_road", "two_floors")
    before = {file: file.read_bytes() for file in server.rglob("*") if file.is_file()}
    advice = run_command("--rule merge_radius=1.5,3.5 --rule hopper_check=1,8")
    assert advice["headline"] == (
        "Today's settings break the standard ice road over sorters and the standard farm on two "
        "floors"
    )
    assert advice["recommended"] == {"merge_radius": 1.5, "hopper_check": 1}
    assert advice["apply"][:6] == [
        "--- spigot.yml, line 5",
        "  world-settings:",
        "    default:",
        "      merge-radius:",
        "-       item: 3.5",
        "+       item: 1.5",
    ]
    for sentence in (
        "hopper-check from 8 to 1 keeps the standard ice road over sorters working",
        "The next step, merge-radius.item 3.5, would break the standard farm on two floors",
    ):
        assert sentence in advice["reason"]
    for text in (capsys.readouterr().out, (OUT / "report.html").read_text("utf-8")):
        words = " ".join(text.split())
        assert "gamerule" not in words
        for part in (
            "Paper 26.1",
            "a player is nearby",
            "Only the standard farms",
            "activation-range",
        ):
            assert part in words
    assert {file: file.read_bytes() for file in before} == before

    set_spigot(server, 1.5, 1)
    assert run_command("--rule merge_radius=1.5,3.5")["headline"] == "Keep today's settings"


def test_only_keys_that_the_server_has_are_tried_or_recommended(server, only):
    only("stream")
    set_spigot(server, 0.5, 1)
    shutil.rmtree(server / "config")
    (server / "version_history.json").unlink()
    rows, advice = sweep.run(server, seeds=1, ticks=3000)
    assert advice["server"]["name"] == "spigot"
    assert [row["merge_radius"] for row in rows[1:]] == [0.5, 1, 1.5, 2.5, 3.5, 5.5]
    assert advice["recommended"] == {"merge_radius": 3.5}  # the widest is only a probe
    rules = {"merge_radius": 3.5, "merge_through_walls": [True, False]}
    _, advice = sweep.run(server, rules, seeds=1, ticks=3000)
    assert advice["recommended"] == {"merge_radius": 3.5}


def test_a_rule_that_does_nothing_on_the_server_is_noted(server, only):
    only("stream")
    _, advice = sweep.run(server, {"max_clump_size": [64, 99]}, seeds=1, ticks=20)
    assert "max_clump_size does nothing while server is paper" in advice["notes"]


def test_the_mod_gets_game_rules_and_a_cap_that_can_be_saved():
    scenario = from_text('rules.server = "item_clumps"\n' + chute(7200))
    _, advice = sweep.run(scenario, seeds=1)
    assert advice["headline"].startswith("Today's max_clump_size can lose items")
    assert advice["recommended"] == {"max_clump_size": 99}
    assert advice["apply"][0] == "/gamerule item_clumps:max_clump_size 99"


def test_a_server_without_mods_is_told_what_the_mod_would_do(only, monkeypatch):
    only("cart_collector")
    monkeypatch.setattr(farms, "INFLOWS", {"light": 0.25})
    monkeypatch.setattr("clumpsim.sweep.advice.GAIN_ENTITIES_MIN", 0)  # the farm is small
    Path("plain").mkdir()
    Path("plain/server.properties").write_text("level-name=world\n")
    advice = run_command("--rule merge_radius=6", source="plain")
    assert advice["headline"] == "The Item Clumps mod would help, with merge_radius 6"
    assert advice["apply"][-1] == "/gamerule item_clumps:merge_radius 6"
    advice = run_command("--rule merge_radius=6 --server vanilla", str(STANDARD / "ice_road.toml"))
    assert (advice["headline"], advice["apply"]) == ("Leave the mod off", [])


def test_several_servers_give_a_table_with_the_guides_settings(capsys):
    advice = run_command("--server vanilla,paper", source=str(STANDARD / "ice_road.toml"))
    assert advice["headline"] == (
        "It works on vanilla and paper; it breaks with the tuning guide's settings"
    )
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[lines.index("vanilla paper tuning guide") + 1] == "your farm works works breaks"
    assert "items are lost (lava) at 0 6" in advice["reason"]
    assert advice["recommended"] is None


def test_a_sweep_of_rates_on_several_servers_has_a_column_for_the_guide(capsys):
    options = "--server vanilla,paper --rate 6000 --ticks 10000 --seeds 1 --jobs 1"
    assert main(["sweep", str(STANDARD / "ice_road.toml"), f"--out={OUT}", *options.split()]) == 0
    head, row, *_ = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines())
    assert (head, row) == ("offered/h vanilla paper tuning guide", "6,000 holds holds fails")
    assert [row["hopper_check"] for row in read_rows(OUT)] == ["1", "1", "8"]
    assert "Where it works" in (OUT / "report.html").read_text("utf-8")


def test_a_fed_build_gets_the_guides_column_too():
    text = """
        [[step]]
        run = ["fill 0 64 0 3 64 0 hopper[facing=east]", "setblock 4 64 0 lime_wool"]
        [[feed]]
        item = "bone"
        per_hour = 6000
        at = [0, 64, 0]
    """
    _, advice = sweep.run(from_text(text), {"server": ["vanilla", "spigot"]}, seeds=1)
    columns = {one["name"]: one["status"] for one in advice["farms"][0]["settings"]}
    assert columns == dict.fromkeys(["the plain game", "spigot", "tuning guide"], "works")


def test_names_from_a_servers_files_stay_text(server, only):
    only("ice_road")
    (server / "server.properties").write_text("level-name=<b>\n")
    (server / "spigot.yml").write_text(SPIGOT.replace("default", "<b>"))
    assert "    <b>:" in run_command("--rule hopper_check=1")["apply"]
    assert "<b>" not in (OUT / "report.html").read_text("utf-8")


def test_python_gives_the_commands_rows_and_advice_and_writes_nothing(capsys):
    Path("farm.toml").write_text(chute(7200))
    rows, advice = sweep.run("farm.toml", rules={"merge_radius": range(1, 3)}, seeds=1)
    assert not Path("sweeps").exists()
    assert run_command("--rule merge_radius=1,2 --json", "farm.toml") == json.loads(
        json.dumps(advice)
    )
    assert json.loads(capsys.readouterr().out)["runs"] == rows
    assert advice["recommended"]["merge_radius"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"rules": {"merge_radius": []}}, "at least one value"),
        ({"rules": {"merge_radios": 1}}, "did you mean merge_radius"),
        ({"rules": {"merge_radius": [1, 500]}}, "not 500"),
        ({"seeds": 0}, "seeds is a whole number"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause, server):
    with pytest.raises(InputError, match=cause):
        sweep.run(server, **arguments)


@pytest.mark.parametrize("name", ["tuned", "paper-1.19.2"])
def test_real_folders_break_the_farm_on_two_floors_and_get_lines_for_their_own_file(
    name, samples, only
):
    only("two_floors")
    _, advice = sweep.run(samples / "servers" / name, {"merge_radius": [1, 3.5]}, seeds=1)
    assert "the standard farm on two floors" in advice["headline"]
    assert not any("gamerule" in line for line in advice["apply"])
    file = "spigot.yml" if name == "tuned" else "plugins/RoseStacker/config.yml"
    assert advice["apply"][0].startswith(f"--- {file}, line ")
