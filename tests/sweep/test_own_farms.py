"""Sweeps of the farms that are found in a save."""

import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from clumpsim import sweep
from clumpsim.cli import main
from clumpsim.sweep.tuning.maps import WIDTH, draw_map
from scripts.make_examples import (
    Farm,
    box,
    container,
    hopper_floor,
    item,
    sorter,
    walled_stream,
    write_dimension,
    write_farms,
    write_server_files,
)
from tests.importers.survival_farms import melons
from tests.sweep.farms import read_rows
from tests.sweep.servers import OUT, run_command, set_spigot

WORLD = Path("server/world")
NETHER = WORLD / "dimensions/minecraft/the_nether"
TODAY_ONLY = "--rule hopper_amount=1"


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch, only):
    monkeypatch.chdir(tmp_path)
    only()
    return write_server_files(Path("server"))


def floor(x, *stored):
    return hopper_floor(x, 64, 0, 1, *stored or ["bone"])


def own(advice):
    """The cases of each farm, from west to east."""
    cases = {}
    for farm in sorted(advice["farms"], key=lambda farm: farm["place"] or [0]):
        if not farm["standard"]:
            cases.setdefault(farm["name"], []).append(farm)
    return list(cases.values())


def statuses(cases, setting="today"):
    return {
        case["inflow"]: one["status"]
        for case in cases
        for one in case["settings"]
        if one["name"] == setting
    }


def test_a_found_farm_that_breaks_today_is_the_headline_and_has_a_card(server, capsys):
    write_farms(WORLD, [sorter(400, 68, -220, "poppy")])
    advice = run_command("--rule hopper_check=1,8")
    (cases,) = own(advice)
    place = "{} {} {}".format(*cases[0]["place"])
    assert place.startswith("400 ")
    assert advice["headline"] == f"Today's settings break your farm at {place}"
    assert advice["recommended"] == {"hopper_check": 1}
    assert statuses(cases, "hopper_check 1") == {"light": "works", "heavy": "works"}
    assert cases[0]["options"].startswith("--drop poppy ")
    assert f"{place}, {cases[0]['description']}." in " ".join(capsys.readouterr().out.split())
    page = (OUT / "report.html").read_text("utf-8")
    for part in ('class="stream"', 'class="filter"', '<rect class="entry"', '<rect class="end"'):
        assert part in page


def test_neighbours_swap_items_through_a_wall_only_if_they_have_one_in_common(server):
    set_spigot(server, 3.5, 1)
    kinds = {0: "bone", 4: "bone", 8: "arrow"}
    write_farms(WORLD, [walled_stream(0, 64, z, 8, kind) for z, kind in kinds.items()])
    advice = run_command("--rule merge_through_walls=true,false")
    first, second, third = own(advice)
    assert statuses(first) == {"light": "works", "heavy": "works", "beside neighbours": "breaks"}
    assert second[0]["name"] in first[0]["verdict"]
    assert statuses(third) == {"light": "works", "heavy": "works"}
    assert advice["apply"][-1] == "+   fix-items-merging-through-walls: true"


def test_our_own_drops_do_not_break_a_hopper_that_has_no_walls():
    ground = box((-4, 64, -4), (4, 64, 4), "stone")
    bare = ground | {(0, 64, 0): "hopper[facing=east]", (1, 64, 0): "chest"}
    basin = box((99, 64, -1), (101, 65, 1), "stone") | {(100, 65, 0): "water"}
    basin |= {(100, 64, 0): "hopper[facing=east]", (101, 64, 0): "chest"}
    write_farms(WORLD, [Farm(bare | box((96, 63, -4), (104, 63, 4), "stone") | basin, [])])
    cases, wet = own(run_command(TODAY_ONLY))
    assert statuses(cases) == statuses(wet) == {"light": "works", "heavy": "works"}
    assert any(one.startswith("Glass is put") for one in cases[0]["assumptions"])
    (cases,) = own(run_command(f"{TODAY_ONLY} --farm 0 65 0 {cases[0]['options']}"))
    assert statuses(cases) == {None: "works"}


def test_an_entry_from_which_our_drops_stray_is_avoided_unless_the_save_has_the_pile():
    def assumed(*litter):
        built = melons()
        write_farms(WORLD, [Farm(built.blocks, [], [*built.entities, *litter])])
        (cases,) = own(run_command(TODAY_ONLY))
        assert not any(case["untested"] for case in cases)
        return " ".join(cases[0]["assumptions"])

    assert "The entry at 1.25 66.9375 2.25 is not used" in assumed()
    assert "is not used" not in assumed(item("melon_slice", (1.5, 67, 2.5)))


def test_a_correction_or_a_failure_of_one_farm_leaves_the_others_tested():
    write_farms(WORLD, [floor(0), floor(2), floor(300)])
    jam = "--drop bone 30000 0.3 66 0.3 0.7 66 0.7"
    advice = run_command(f"{TODAY_ONLY} {jam} --drop arrow 5000 300.5 67 0.5 300.5 67 0.5")
    (jammed,), beside_it, corrected = own(advice)
    assert jammed["untested"].startswith("The line backs up at 0 ")
    assert advice["warnings"][0]["title"] == "1 of your farms is not tested"
    assert statuses(beside_it) == {"light": "works", "heavy": "works"}
    assert statuses(corrected) == {None: "works"}
    assert (
        corrected[0]["options"] == "--drop arrow 5000 300.5 67 0.5 300.5 67 0.5 --counter 301 64 0"
    )
    assert corrected[0]["settings"][0]["items_per_hour"] == pytest.approx(5000, rel=0.02)


def test_a_drop_that_falls_into_no_farm_is_a_farm_of_its_own_which_replay_repeats(capsys):
    write_farms(WORLD, [floor(0), Farm({(500, 63, 0): "stone"}, [])])
    drop = "--drop bone 4000 500.5 65 0.5 500.5 65 0.5"
    found, (named,) = own(run_command(f"{TODAY_ONLY} {drop}"))
    assert (named["untested"], found[0]["untested"]) == ("Nothing is collected", None)
    capsys.readouterr()
    options = [*drop.split(), "--area", *map(str, named["area"]), "--server=vanilla"]
    main(["replay", "server", "--json", *options])
    (row,) = (row for row in read_rows(OUT) if row["farm"] == named["key"])
    assert f'"{row["digest"]}"' in capsys.readouterr().out


def test_a_farm_with_full_storage_and_litter_is_tested_at_a_rate_that_it_can_carry():
    farm = floor(0)
    farm.blocks.update({(1, 63, 0): "hopper", (1, 62, 0): "chest"})
    full = [container("chest", (1, y, 0), *[("bone", 64)] * 27) for y in (62, 64)]
    write_farms(WORLD, [Farm(farm.blocks, full, [item("bone", (0.5, 65, 0.5), 30)] * 100)])
    (cases,) = own(advice := run_command(TODAY_ONLY))
    assert advice["warnings"][0]["title"] == "Old piles are left out"
    assert statuses(cases) == {"light": "works", "heavy": "works"}
    assumed = " ".join(cases[0]["assumptions"])
    assert "emptied first" in assumed
    assert "left out: 100 item entities" in assumed


def test_a_loader_is_tested_in_minutes_and_takes_the_place_of_a_farm_that_fails():
    jammed, loader = walled_stream(0, 64, 0, 8, "bone"), hopper_floor(100, 64, 0, 1)
    pipe = {(8, 63, 1): "hopper[facing=east,enabled=false]", (8, 62, 1): "redstone_block"}
    chest = container("chest", (9, 63, 1), ("bone", 9))
    jammed = Farm(jammed.blocks | pipe | {(9, 63, 1): "chest"}, [chest])
    loader.blocks.update({(101, 64, 0): "shulker_box", (101, 63, 0): "dispenser[facing=up]"})
    write_farms(WORLD, [jammed, Farm(loader.blocks, [])])
    *failing, cases = own(run_command(f"{TODAY_ONLY} --max-farms 1"))
    assert [one["untested"][:17] for (one,) in failing] == ["The line backs up"]
    assert statuses(cases) == {"light": "works", "heavy": "works"}
    assert any(one.startswith("Barrels stand in") for one in cases[0]["assumptions"])


def test_a_dimension_runs_with_its_own_settings_and_gets_its_own_lines(server):
    set_spigot(server, 0.5, 1)
    with (server / "spigot.yml").open("a") as file:
        file.write("  world_nether:\n    ticks-per:\n      hopper-check: 8\n")
    write_farms(WORLD, [sorter(0, 68, 0, "poppy")])
    write_farms(NETHER, [sorter(100, 68, 0, "poppy")], write_dimension)
    advice = run_command("--rule hopper_check=1")
    assert re.fullmatch(r"Today's .* your farm at 100 \S+ \S+ in the Nether", advice["headline"])
    assert advice["recommended"] is None
    assert advice["recommended_by_world"] == {"the Nether": {"hopper_check": 1}}
    assert advice["apply"][0] == "--- spigot.yml, line 11"
    assert "    world_nether:" in advice["apply"]


def test_further_worlds_are_searched_and_a_copy_of_a_farm_is_tested_once():
    write_farms(WORLD, [floor(0)])
    write_farms(Path("server/backup"), [floor(0)])
    write_farms(Path("server/<i>"), [floor(100)])
    Path("server/server.properties").write_text("level-name=world\nrcon.password=hunter2\n")
    advice = run_command(TODAY_ONLY)
    assert [cases[0]["world"] for cases in own(advice)] == [None, "<i>"]
    page = (OUT / "report.html").read_text("utf-8")
    assert "&lt;i&gt;/" in page
    assert not any(text in page for text in ("<i>", "hunter2", str(Path.cwd())))


def test_the_number_of_farms_is_limited_and_others_can_be_chosen(capsys):
    write_farms(WORLD, [hopper_floor(0, 64, 0, 1), floor(100), floor(200)])
    advice = run_command(f"{TODAY_ONLY} --max-farms 1")
    assert [cases[0]["place"][0] for cases in own(advice)] != [0]  # its storage is empty
    assert advice["warnings"][0]["title"] == "1 of the 3 farms that were found is tried"
    assert len(advice["other_farms"]) == 2
    advice = run_command(f"{TODAY_ONLY} --farm 10,70,0 --ticks 20")
    assert [cases[0]["place"][0] for cases in own(advice)] == [0]
    for options, cause in {
        "--farm 900 64 0": "no farm was found within 64 blocks; the nearest is at 200 ",
        "--counter 900 64 0": "no farm was found there",
        "--max-farms 101": "from 0 to 100",
        "--max-farms 1 --rate 5,6": "choose among the farms of a save",
    }.items():
        assert main(["sweep", "server", "--jobs=1", *options.split()]) == 2
        assert cause in capsys.readouterr().err


def test_a_zip_and_python_give_the_same_rows_as_the_folder():
    write_farms(WORLD, [floor(0)])
    rows, _ = sweep.run("server", {"hopper_check": 1}, seeds=1)
    assert {row["farm"] for row in rows} == {"own_1"}
    archive = shutil.make_archive("packed", "zip", "server")
    assert sweep.run(archive, {"hopper_check": 1}, seeds=1).rows == rows


def test_a_bare_save_is_searched_and_so_is_a_paper_world_with_a_drop():
    write_farms(Path("fabric/world"), [floor(0)])
    advice = run_command("--rule merge_radius=1", "fabric/world")
    options = own(advice)[0][0]["options"]
    assert advice["server"]["name"] == "vanilla"
    assert len(own(run_command(f"--rule merge_radius=1 {options}", "fabric/world"))[0]) == 1

    write_farms(WORLD, [floor(0)])
    advice = run_command("--rule merge_radius=1 --drop bone 5000 0.5 66 0.5 0.5 66 0.5", str(WORLD))
    assert advice["server"]["name"] == "paper"


def test_the_mods_cap_is_lowered_even_if_it_breaks_a_farm_at_every_radius():
    write_farms(Path("fabric/world"), [sorter(0, 68, 0, "iron_ingot", "poppy")])
    Path("fabric/mods").mkdir()
    Path("fabric/mods/item-clumps-1.0.28.jar").touch()
    Path("fabric/server.properties").touch()
    advice = run_command("--rule merge_radius=1", "fabric")
    assert advice["headline"].startswith("Today's settings break your farm at 0 ")
    assert "Without the mod, every farm that was tested works." in advice["reason"]
    assert advice["recommended"] == {"max_clump_size": 99}
    assert advice["apply"][0] == "/gamerule item_clumps:max_clump_size 99"


def test_only_the_settings_and_the_seeds_that_can_matter_are_run(server, only):
    only("two_floors")
    set_spigot(server, 0.5, 1)
    rows, advice = sweep.run(server, seeds=2)
    keys = "merge_radius", "merge_through_walls", "merge_horizontally_only"
    seeds = Counter(tuple(map(row.get, keys)) for row in rows if row["server"] == "paper")
    chosen = advice["server"]["rules"] | (advice["recommended"] or {})
    assert seeds[0.5, True, False] == seeds[tuple(map(chosen.get, keys))] == 2
    assert seeds[3.5, True, False] == 2  # it breaks the farm, so barriers are tried
    assert seeds[3.5, False, False] and seeds[3.5, True, True]
    assert (seeds[1.5, True, False], seeds[1.5, False, False]) == (1, 0)


def test_a_map_fits_its_frame_however_long_the_farm_is():
    stream = [(x, 64, -7) for x in range(-500, 500)]
    above, side = draw_map({"stream": stream}, [(-500, 66, -7, -499, 66, -6)], [(499, 63, -7)])
    assert above.paths["stream"].count("M") == 1
    assert side.entries[0].y < side.ends[0].y
    assert -3 < above.entries[0].x < 3
    assert WIDTH - 6 < above.ends[0].x < WIDTH
