import json
import shlex

import pytest

from clumpsim.cli import main
from clumpsim.nbt.text_components import plain_text
from scripts.make_examples import container
from tests.importers.support import build

FILTER = {
    (1, 3, 0): "hopper[facing=east]",
    (2, 3, 0): "comparator[facing=west]",
    (1, 2, 0): "hopper[facing=west,enabled=false]",
    (0, 2, 0): "barrel",
}
STOCK = container("hopper", (1, 3, 0), ("bone", 41), *[("stick", 1)] * 4)


def sign(cell, *lines):
    return {"id": "sign", **dict(zip("xyz", cell, strict=True)), "front_text": {"messages": lines}}


def places(entries):
    return [tuple(entry["pos"]) for entry in entries]


@pytest.fixture
def suggested_run(capsys):
    """The summary of the command that `inspect` prints."""

    def run(*words, ticks=()):
        assert main(["inspect", *map(str, words)]) == 0
        line = capsys.readouterr().out.partition("to start from:\n")[2].splitlines()[0]
        assert main([*shlex.split(line)[1:], *ticks, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_a_filter_is_fed_its_own_item(tmp_path, answer):
    found = answer("inspect", build(tmp_path, FILTER, TileEntities=[STOCK]))
    (one,) = found["filters"]
    assert (one["items"], one["fillers"]) == ({"minecraft:bone": 41}, {"minecraft:stick": 4})
    assert " ".join(found["suggested_options"]) == "--feed bone 9000 1 67 0 --counter 0 66 0"


def test_a_supply_is_no_filter(tmp_path, answer):
    full = container("hopper", (1, 3, 0), *[("bone", 64)] * 5)
    assert answer("inspect", build(tmp_path, FILTER, TileEntities=[full]))["filters"] == []


def test_a_loader_and_an_unloader_are_told_apart(tmp_path, answer):
    unloader = {
        (0, 3, 0): "hopper[facing=down]",
        (0, 2, 0): "dispenser[facing=east]",
        (1, 1, 0): "hopper[facing=down]",
        (1, 0, 0): "barrel",
    }
    found = answer("inspect", build(tmp_path, unloader))
    assert [one["takes"] for one in found["inputs"]] == ["filled boxes"]
    assert "box=cobblestone" in found["suggested_options"]
    found = answer("inspect", build(tmp_path, unloader | {(2, 2, 0): "hopper[facing=west]"}))
    assert [one["takes"] for one in found["inputs"]] == ["items", "empty boxes"]
    assert places(found["inputs"]) == [(2, 66, 0), (0, 67, 0)]
    assert places(found["outputs"]) == [(1, 64, 0)]


def test_a_furnace_gets_something_to_smelt_and_fuel(tmp_path, answer):
    blocks = {
        (1, 2, 0): "hopper[facing=down]",
        (0, 1, 0): "hopper[facing=east]",
        (1, 1, 0): "smoker",
        (1, 0, 0): "hopper[facing=east]",
        (2, 0, 0): "barrel",
    }
    options = " ".join(answer("inspect", build(tmp_path, blocks))["suggested_options"])
    assert options == "--feed potato 9000 1 66 0 --feed coal 9000 0 65 0 --counter 2 64 0"


def test_signs_label_ports_and_switches_and_stay_text(tmp_path, answer, capsys):
    blocks = FILTER | {
        (1, 3, 1): "oak_wall_sign[facing=south]",
        (5, 0, 0): "lever[face=floor,powered=true]",
        (6, 0, 0): "oak_sign",
    }
    signs = [sign((1, 3, 1), "Bone", "", "input\x1b[2J"), sign((6, 0, 0), "Pause\nnote: fake")]
    path = build(tmp_path, blocks, TileEntities=signs)
    found = answer("inspect", path)
    assert found["inputs"][0]["label"] == "Bone input\x1b[2J"
    assert [(one["on"], one["label"]) for one in found["switches"]] == [(True, "Pause note: fake")]
    for options in ([], ["--layers"]):
        main(["inspect", str(path), *options])
        text = capsys.readouterr().out
        assert "\x1b" not in text and '"Bone input\\x1b[2J"' in text and "\nnote: fake" not in text


@pytest.mark.parametrize(
    ("component", "text"),
    [
        ('{"text":"In","extra":[{"text":"put"}," here"]}', "Input here"),
        ('"quoted"', "quoted"),
        ("[unclosed", "[unclosed"),
        ({"text": "§cred", "extra": [{"": "!"}]}, "red!"),
        ("[" * 100_000, "[" * 200),
        (7, ""),
    ],
    ids=range(6),
)
def test_text_is_read_in_the_forms_of_all_versions(component, text):
    assert plain_text(component) == text


@pytest.mark.parametrize(
    "name",
    [
        {"components": {"minecraft:custom_name": "Filler"}},
        {"tag": {"display": {"Name": '{"text":"Filler"}'}}},
    ],
)
def test_named_items_are_listed(tmp_path, answer, name):
    barrel = container("barrel", (0, 2, 0), ("paper", 3))
    barrel["Items"][0] |= name
    (found,) = answer("inspect", build(tmp_path, FILTER, TileEntities=[barrel]))["named_items"]
    assert (found["name"], found["pos"]) == ("Filler", [0, 66, 0])


def test_a_build_without_inputs_gets_no_command(tmp_path, answer):
    found = answer("inspect", build(tmp_path, {(0, 0, 0): "chest", (1, 0, 0): "stone"}))
    assert found["inputs"] == found["outputs"] == found["suggested_options"] == []


def test_the_command_for_a_stream_delivers(examples, suggested_run):
    summary = suggested_run(examples / "collector.litematic", ticks=["--ticks", "600"])
    assert summary["counters"]["white"]["items"] > 20


def test_the_command_for_an_area_of_a_save_delivers(examples, suggested_run):
    area = ("--area", 0, 0, 31, 15)
    summary = suggested_run(examples / "laggy-world", *area, ticks=["--ticks", "600"])
    assert summary["counters"]["white"]["items"] > 20


@pytest.mark.parametrize("facing", ["east", "down"])
def test_the_command_counts_where_hoppers_leave_the_build(tmp_path, suggested_run, facing):
    blocks = {(0, 0, 0): "hopper[facing=east]", (1, 0, 0): f"hopper[facing={facing}]"}
    summary = suggested_run(build(tmp_path, blocks), ticks=["--ticks", "400"])
    assert summary["counters"]["white"]["items"] > 40
    assert any("a barrel was put at" in note for note in summary["notes"])


def test_a_counter_replaces_no_block_of_the_build(tmp_path, refusal):
    path = build(tmp_path, {(0, 0, 0): "hopper[facing=east]", (1, 0, 0): "stone"})
    for cell in ((1, 64, 0), (0, 65, 0)):
        assert "needs a hopper or another container" in refusal("replay", path, "--counter", *cell)


def test_too_many_parts_are_not_followed(tmp_path, answer, monkeypatch):
    monkeypatch.setattr("clumpsim.inspection.overview.PARTS_MAX", 2)
    found = answer("inspect", build(tmp_path, FILTER))
    assert "inputs" not in found and "3 parts" in found["ports_skipped"]


@pytest.mark.parametrize(
    ("build_name", "ticks", "least"),
    [
        ("TT005*", 800, 90),  # a filter
        ("OIP001*", 800, 90),  # its hoppers face the floor
        ("MF004*2wt.*", 800, 80),
        ("AB003*", 800, 90),  # it throws its items
        ("BU003*Hopper*", 800, 80),
        ("BU004*", 800, 80),  # it needs a first box
        ("HS002*filter_2wt*", 1200, 40),  # a lever starts its clock
        ("ML012*tiled*", 4800, 1728),
        ("WT003*", 800, 80),  # it has no banks
        ("ML003*118*", 14_400, 1728),
        ("FL003_1.13*", 14_400, 1728),  # it needs its neighbour's dust
        ("WT004*", 800, 80),  # drops catch on its ladder
        ("ML010*", 18_000, 1728),
    ],
)
def test_the_command_for_a_published_build_delivers(
    samples, suggested_run, build_name, ticks, least
):
    (path,) = (samples / "machines").glob(build_name)
    summary = suggested_run(path, ticks=["--ticks", str(ticks)])
    readings = [*summary.get("counters", {}).values(), *summary.get("gauges", ())]
    assert sum(one["items"] + sum(one.get("in_boxes", {}).values()) for one in readings) >= least


def test_a_clock_that_was_not_saved_is_named(tmp_path, answer):
    blocks = FILTER | {(0, 0, 0): "observer[facing=west]", (2, 0, 0): "observer[facing=west]"}
    needs = answer("inspect", build(tmp_path, blocks))["may_need"]
    assert any("watch -1 64 0, outside it" in need for need in needs)


@pytest.mark.parametrize("lid", ["composter", "furnace"])
def test_a_lid_is_no_input(tmp_path, answer, lid):
    blocks = {(0, 1, 0): lid, (0, 0, 0): "hopper[facing=east]", (1, 0, 0): "barrel"}
    assert places(answer("inspect", build(tmp_path, blocks))["inputs"]) == [(0, 64, 0)]


def test_no_barrel_takes_the_place_of_a_loaders_box(tmp_path, answer):
    blocks = {(0, 0, 0): "hopper[facing=east]", (2, 0, 0): "dispenser[facing=west]"}
    summary = answer("replay", build(tmp_path, blocks), "--counter", 1, 64, 0, "--ticks", 0)
    assert "white" in summary["counters"] and "barrel" not in str(summary["notes"])
