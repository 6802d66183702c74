"""A type of block entity that only the tests have: a press with faces and `data`."""

import pytest

from clumpsim import World
from clumpsim.core.geometry import DOWN, EAST, NORTH, SOUTH, UP, WEST
from clumpsim.engine import registry
from clumpsim.engine.block_entities.entity_type import BlockEntityType
from clumpsim.engine.block_entities.inventory import NO_FACE, InventoryLayout, insert, slot_of
from clumpsim.engine.block_entities.store import stay_awake, wake_around
from clumpsim.engine.level import Level
from clumpsim.gamedata.items import Kind
from clumpsim.jit import kernel
from tests.engine.scenes import ledger

INPUT, FUEL, OUTPUT = range(3)
PRESS_TICKS = 30
LAYOUT = InventoryLayout(
    3,
    inlets={UP: [INPUT], DOWN: [], **{side: [FUEL] for side in (NORTH, SOUTH, WEST, EAST)}},
    outlets={DOWN: [OUTPUT]},
)
BONE, COAL = Kind.of("bone"), Kind.of("coal")


@kernel("tests")
def tick_press(level: Level, row: int) -> None:
    entities = level.block_entities
    press = entities.rows[row]
    source = slot_of(entities.inventories, press.inventory, INPUT)
    if source.count:
        stay_awake(entities, row, 1)
        press.data[0] += 1
        if press.data[0] == PRESS_TICKS:
            target = slot_of(entities.inventories, press.inventory, OUTPUT)
            target.kind, press.data[0] = source.kind, 0
            target.count += 1
            source.count -= 1
            wake_around(entities, row)


@pytest.fixture
def line(monkeypatch):
    press = BlockEntityType("press", ["gold_block"], LAYOUT, tick_press)
    monkeypatch.setattr(registry, "BLOCK_ENTITY_TYPES", [*registry.BLOCK_ENTITY_TYPES, press])
    world = World()
    world.run("setblock 0 65 0 gold_block")
    world.run('setblock 0 66 0 hopper{Items:[{id:"bone",count:3}]}')
    world.run('setblock 1 65 0 hopper[facing=west]{Items:[{id:"coal",count:2}]}')
    world.run("setblock 0 64 0 hopper")
    return world


def test_hoppers_reach_the_slots_of_their_faces_and_all_falls_asleep(line):
    line.tick(PRESS_TICKS)
    assert line.containers.contents((0, 65, 0)) == {INPUT: (BONE, 3), FUEL: (COAL, 2)}
    assert line.containers.contents((0, 64, 0)) == {}
    line.tick(200)
    assert line.containers.contents((0, 65, 0)) == {FUEL: (COAL, 2)}
    assert line.containers.contents((0, 64, 0)) == {0: (BONE, 3)}
    assert (line.containers.awake_count, ledger(line)["stored"]) == (0, 5)


def test_its_data_is_stored_and_digested(line):
    line.tick(20)
    twin, changed = World.restore(line.snapshot()), World.restore(line.snapshot())
    assert twin.containers.rows["data"][0].tolist() == [19, 0, 0, 0]
    changed.containers.rows["data"][0, 3] = 1
    assert twin.digest() == line.digest() != changed.digest()
    for world in (line, twin):
        world.tick(50)
    assert twin.digest() == line.digest()


@pytest.mark.parametrize(
    ("layout", "face", "expected"),
    [
        (LAYOUT, DOWN, [0, 0, 60]),
        (LAYOUT, UP, [64, 0, 60]),
        (LAYOUT, WEST, [0, 64, 60]),
        (LAYOUT, NO_FACE, [64, 6, 60]),
        (InventoryLayout(3, fills_stacks_first=True), UP, [64, 2, 64]),
    ],
)
def test_insert(layout, face, expected):
    level = World().level
    inventories, bone = level.inventories, level.kinds.number(BONE)
    handle = inventories.open(layout, 1).item()
    inventories.slots_of(handle)[2] = bone, 60
    assert insert(inventories, handle, face, bone, 70, 3) == sum(expected) - 60
    assert inventories.slots_of(handle)["count"].tolist() == expected
    inventories.close(handle)
    assert (inventories.open(layout, 1).item(), inventories.contents(handle)) == (handle, {})
