"""A served world's live rates, and the copy of its set-up."""

import json
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from clumpsim import cli, scenario
from clumpsim.commands import parse
from clumpsim.host import measurement, startup
from clumpsim.host.simulation import Simulation
from clumpsim.importers.request import Request
from clumpsim.measuring import measure
from clumpsim.sweep.capacity.outputs import rate_column
from scripts import make_examples

SORTER = Path(__file__).parents[2] / "configs" / "sorter.toml"
LINE = ("fill 0 65 0 2 65 0 hopper[facing=east]", "setblock 3 65 0 barrel")


def run(simulation, *lines):
    for line in lines:
        reply, receipt = simulation.execute(parse(line))
        assert reply.ok, reply.message
        while simulation.reply_awaits_ticks:
            simulation.run_due_ticks()
        if receipt:
            receipt.result()
    return reply.data


def served(source=None, *lines):
    simulation = Simulation(source or scenario.from_text(""))
    run(simulation, "tick freeze", *lines)
    return simulation


def flow_after(simulation, ticks):
    run(simulation, f"tick step {ticks}")
    return simulation.status()["rates"]["flow"]


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    path = tmp_path_factory.mktemp("examples") / "collector.litematic"
    make_examples.write_collector(path)
    return path


def test_a_world_without_a_set_up_is_never_read(monkeypatch):
    monkeypatch.setattr(measurement, "Measurement", None)
    simulation = served(None, *LINE, "scatter bone 9 0 66 0 1 66 1", "tick step 100")
    assert simulation.status()["set_up"] is simulation.status()["rates"] is None


def test_frames_between_readings_read_nothing(monkeypatch):
    simulation = served(None, *LINE, "feed add bone 6000 0 65 0", "tick step 2000")
    before = simulation.status()
    monkeypatch.setattr(measurement.LiveSampler, "results", None)
    run(simulation, "tick step")
    assert simulation.status()["rates"] is before["rates"]


def test_a_rate_comes_only_once_it_lasts_and_goes_with_a_change():
    simulation = served(None, *LINE, "feed add bone 6000 0 65 0", "counter add 3 65 0")
    first_at = simulation.status()["rates"]["first_at"]
    assert flow_after(simulation, first_at - 40) is None
    assert flow_after(simulation, 40)["counters"]["white"]["per_hour"] == pytest.approx(6000, 0.02)
    run(simulation, "player Ada spawn at 20 64 20", "counter reset")
    assert flow_after(simulation, 400_000)["window"][0] > 300_000
    run(simulation, "setblock 1 66 0 redstone_block")
    assert simulation.status()["rates"]["flow"] is None
    flow = flow_after(simulation, 6000)
    assert flow["counters"]["white"]["per_hour"] == 0
    assert "The line backs up" in flow["warnings"][0]
    assert simulation.status()["backed_up"] == [[0, 65, 0], [1, 65, 0]]


def test_a_counter_behind_a_locked_hopper_says_so():
    simulation = served(None, "setblock 0 65 0 hopper", "setblock 1 65 0 redstone_block")
    reply, _ = simulation.execute(parse("counter add 0 65 0"))
    assert "nothing arrives there while the hopper at 0 65 0 is locked" in reply.message


def test_what_despawns_is_named():
    simulation = served(None, "gamerule despawn_ticks 100", "drop add bone 7200 0 64 0 9 64 9")
    despawned = flow_after(simulation, 4000)["warnings"][-1]
    assert int(despawned.removesuffix(" items despawned in that time.")) == pytest.approx(200, 0.2)


def test_a_rate_that_stock_raises_is_still_settling():
    stock = "item replace block 2 65 0 container.{} with bone 64"
    simulation = served(None, *LINE, *map(stock.format, range(5)), "feed add bone 1000 0 65 0")
    delivered = flow_after(simulation, 2000)["delivered"]
    assert delivered["per_hour"] is None
    assert delivered["why_none"] == (
        "Still settling: old stock in the hopper at 2 65 0 is still running out."
    )
    assert flow_after(simulation, 12_000)["delivered"]["per_hour"] == pytest.approx(1000, 0.02)


def test_filters_are_not_backed_up_but_a_jammed_line_stays_so():
    simulation = served(scenario.load(SORTER))
    assert flow_after(simulation, 6000)["counters"]["lime"]["per_hour"] == pytest.approx(2400, 0.03)
    assert simulation.status()["backed_up"] == []
    assert run(simulation, "filters")["filters"][0] == {"pos": [0, 67, 0], "item": "bone"}
    run(simulation, "setblock 0 68 4 stone", "setblock -1 66 0 stone", "tick step 40000")
    run(simulation, "gauge add 0 69 -2 0 69 -2", "tick step 100")
    jammed = simulation.status()["backed_up"]
    assert [0, 68, 3] in jammed
    assert [0, 66, 0] in jammed
    assert not [cell for cell in jammed if cell[1] == 67]


def test_a_loader_at_its_full_rate_is_not_backed_up():
    simulation = served(scenario.load(SORTER.with_name("loader.toml")))
    flow = flow_after(simulation, 90_000)
    for rate in (flow["delivered"], flow["counters"]["white"]):  # its window has three boxes
        assert rate["per_hour"] == pytest.approx(9000, 0.003)
    assert simulation.status()["backed_up"] == []


def test_set_up_survives_a_resume_and_a_playback(tmp_path, collector):
    file = tmp_path / "run.clump"
    source = scenario.load(collector, Request(area=(0, 0, 15, 15)))
    simulation = startup.new_run(source, file, True)()
    adding = (
        "drop add bone 3000 2 67 2 3 67 3",
        "feed add egg 900 14 65 1",
        "gauge add 9 66 0 10 68 5",
    )
    run(simulation, "tick freeze", *adding, *adding, "counter add 15 65 2", "counter add 14 65 1")
    run(simulation, "tick step 300", "drop remove 1", "feed remove 1", "gauge remove 2")
    run(simulation, "counter white remove", "setblock 0 75 0 stone", "tick step 300")
    placed, digest = simulation.status()["set_up"], simulation.world.digest()
    copied = run(simulation, "setup")["scenario"].replace(str(collector), collector.name)
    simulation.close()
    assert [len(placed[key]) for key in ("drops", "feeds", "counters", "gauges")] == [1] * 4
    playback = startup.playback(file, None, pytest.fail, what_if=False)()
    run(playback, "tick freeze", "tick seek 600")
    for other in (playback, startup.resumed_run(file, False, pytest.fail)()):
        assert (other.status()["set_up"], other.world.digest()) == (placed, digest)
        copy = run(other, "setup")
        assert copy["scenario"] == copied
        assert "does not keep the folder" in copy["notes"][0]
        other.close()


def sweep_rows(copy, capsys, rate):
    """Through a real shell's reading of the line."""
    show = f"{shlex.quote(sys.executable)} -c 'import json, sys; print(json.dumps(sys.argv[2:]))'"
    words = json.loads(subprocess.check_output(f"{show} {copy['sweep']}", shell=True))
    capsys.readouterr()
    assert cli.main([*words, "--ticks", "4000", "--seeds", "1", "--jobs", "1", "--json"]) == 0
    return [run for run in json.loads(capsys.readouterr().out)["runs"] if run["per_hour"] == rate]


def test_both_copies_give_what_was_measured(tmp_path, monkeypatch, capsys, collector):
    monkeypatch.chdir(tmp_path)
    build = Path(shutil.copy(collector, '-it\'s "a" $(b)\n\x7f.litematic'))
    source = scenario.load(build, Request(area=(0, 0, 15, 15), placing="quiet"))
    simulation = served(
        source.moved_to((100, 70, -40)), "tick step 500", "scatter egg 1 0 99 0 0 99 0"
    )
    run(
        simulation,
        "gamerule server paper",
        "gamerule hopper_transfer 16",
        "gamerule despawn_ticks_by_item {egg:100,bone:200}",
        "setblock 15 65 2 barrel",
        "drop add bone 2000 2.125 66 2.125 2.875 66.5 2.875",
        """feed add 3%stick[custom_name="it's $HOME \\"x\\""],egg 1000 14 65 2 run=4""",
        "counter add 15 65 2",
        "gauge add 9 66 0 10 68 5",
    )
    live, copy = flow_after(simulation, 8000), run(simulation, "setup")
    assert live["counters"]["white"]["per_hour"] == pytest.approx(3000, 0.03)
    assert str(tmp_path) not in json.dumps(simulation.status())
    assert "Left out: 1 command for bursts and players." in copy["notes"]

    (tmp_path / "elsewhere").mkdir()
    (file := tmp_path / "elsewhere" / "setup.toml").write_text(copy["scenario"])
    again = scenario.load(file)
    assert (again.place, again.imported.placing) == ((100, 70, -40), "quiet")
    assert again.imported.area == source.imported.area
    world = scenario.Run(again).world
    assert dict(world.rules) == dict(simulation.world.rules)
    assert world.feeds.supplies == simulation.world.feeds.supplies
    assert world.sources.state()[0][:5] == simulation.world.sources.state()[0][:5]
    rates = measure(again).flow["rates"]
    assert rates["white"]["per_hour"] == pytest.approx(live["counters"]["white"]["per_hour"], 0.02)

    assert copy["sweep"].endswith("--rate 1500,3000,4500")
    (row,) = sweep_rows(copy, capsys, 3000)
    assert row[rate_column("total")] == pytest.approx(live["delivered"]["per_hour"], 0.03)
    assert (row["server"], row["hopper_transfer"]) == ("paper", 16)


def test_a_scenario_is_swept_by_its_own_name_until_something_of_it_is_removed():
    simulation = served(scenario.load(SORTER), "feed add egg 200 0 68 -1")
    words = shlex.split(run(simulation, "setup")["sweep"])
    assert words[2:] == [
        str(SORTER),
        *["--seed", "1", "--feed", "egg", "200", "0", "68", "-1", "--rate", "4000,8000,12000"],
    ]
    run(simulation, "drop remove 1")
    live, copy = flow_after(simulation, 6000), run(simulation, "setup")
    assert copy["sweep"] == "clumpsim sweep setup.toml --rate 2500,5000,7500"
    rates = measure(scenario.from_text(copy["scenario"])).flow["rates"]
    for colour, rate in live["counters"].items():
        assert rates[colour]["per_hour"] == pytest.approx(rate["per_hour"], 0.03)


def test_steps_that_set_up_are_not_copied_twice_and_edits_keep_their_order():
    steps = [*LINE, "feed add bone 900 0 65 0", "gamerule merge_radius 3"]
    source = scenario.from_text(f"[[step]]\nrun = {json.dumps(steps)}")
    simulation = served(source, "tick step 900", "setblock 0 64 5 lever[face=floor]")
    run(simulation, "gamerule merge_radius 4", "tick step 900", "use 0 64 5", "tick step 7")
    copy = tomllib.loads(run(simulation, "use 0 64 5", "setup")["scenario"])
    assert copy["step"] == [
        {"run": list(LINE)},
        {"run": "setblock 0 64 5 lever[face=floor]"},
        {"at": 100, "run": "use 0 64 5"},
        {"at": 107, "run": "use 0 64 5"},
    ]
    assert copy["feed"] == [{"item": "bone", "per_hour": 900, "at": [0, 65, 0]}]
    assert copy["rules"]["merge_radius"] == 4
