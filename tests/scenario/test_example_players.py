import re
from pathlib import Path

import numpy as np
import pytest

from clumpsim import scenario
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import state_of
from tests.engine.scenes import block, ledger

ROOT = Path(__file__).parents[2]


def start(name):
    return scenario.Run(scenario.load(ROOT / "configs" / f"{name}.toml"))


def finish(name):
    run = start(name)
    run.advance(run.scenario.ticks)
    assert (run.failures, run.unchecked()) == ([], [])
    ledger(run.world)
    return run.world


def test_two_bearings_cross_at_the_stronghold():
    run = start("strongholds")
    run.advance(60)
    world = run.world
    starts = np.array([player["pos"][::2] for player in world.view()["players"]])
    bearings = np.array([eye["pos"][::2] for eye in world.view()["eyes"]]) - starts
    along, _ = np.linalg.solve(np.column_stack([bearings[0], -bearings[1]]), starts[1] - starts[0])
    located = world.run("locate structure stronghold").data
    assert starts[0] + along * bearings[0] == pytest.approx([located["x"], located["z"]], abs=0.01)


def test_the_stream_has_a_bubble_lift_and_its_lava_spares_netherite():
    world = finish("water_stream")
    assert block(world, 9, 68, 0) == "bubble_column[drag=false]"
    assert world.accounts()["minecraft:netherite_ingot"]["items"] == 1
    assert world.accounts()["minecraft:oak_log"]["destroyed"] == 10


def test_the_diamond_reaches_its_target():
    assert finish("players").players["Alex"].held()["minecraft:diamond"] == 1


def test_the_demo_is_lively_at_once_and_its_walker_keeps_to_the_island():
    run = start("demo")
    world = run.world
    run.advance(40)
    assert world.awake > 20
    assert len({item["item"] for item in world.records() if item["label"]}) >= 4
    for _ in range(30):
        before = world.players["Alex"].pos
        run.advance(20)
        assert world.players["Alex"].pos != before
        assert world.players["Alex"].pos[1] > 65
    assert world.counters.read()["lime"]["items"] > 0


def test_the_demos_clearing_leaves_no_leaves_without_a_trunk():
    states = start("demo").world.blocks.read((-40, 64, -40), (40, 75, 40))
    trunks = np.argwhere((states == state_of("oak_log")).any(axis=1))
    crowns = np.argwhere((states == state_of("oak_leaves")).any(axis=1))
    assert np.abs(crowns[:, None] - trunks).max(axis=2).min(axis=1).max() == 2


@pytest.mark.parametrize("page", ["fluids", "players", "strongholds", "island"])
def test_the_manuals_examples_run(page, tmp_path):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert examples
    for language, example in examples:
        if language == "python":
            exec(example, {})
        elif language == "toml":
            (tmp_path / "example.toml").write_text(example, encoding="utf-8")
            scenario.Run(scenario.load(tmp_path / "example.toml")).advance(10)
        else:
            world = World()
            for line in example.splitlines():
                world.run(line)
