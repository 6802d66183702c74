"""Adding and removing one drop, feed, counter or gauge."""

import pytest

from clumpsim import InputError, World
from clumpsim.commands import Reader
from clumpsim.commands.spelling import spell_item, spell_mix
from clumpsim.commands.supplies import supply_from_text


def run(world, *lines):
    return [world.run(line) for line in lines][-1]


def test_drop_brings_its_rate(world):
    world.run("drop add bone 7200 0 65 0 2 65 2 count=2")
    world.tick(1000)
    box = [0, 65, 0, 2, 65, 2]
    assert world.run("drop").data == {
        "drops": [{"item": "bone", "per_hour": 7200, "box": box, "dropped": 100}]
    }
    assert world.summary()["items"] == 100


@pytest.mark.parametrize("seed", range(8))
def test_the_others_go_on_after_a_removal_and_a_snapshot(seed):
    """They get other draws, which must not leave them overdue."""
    world = World(seed)
    world.run("setblock 0 64 0 chest")
    for index, item in enumerate(("egg", "bone", "arrow")):
        world.run(f"drop add {item} 1000 {9 * index} 65 9 {9 * index} 65 9")
        world.run(f"feed add {item} 3000 0 64 0 timing=random")
        world.run(f"gauge add {9 * index - 3} 64 6 {9 * index + 3} 68 12")
    world.tick(1030)
    dropped, fed, gauged = world.sources.dropped(), world.feeds.accepted(), world.gauges.read()
    run(world, "drop remove 1", "feed remove 1", "gauge remove 1")
    assert (world.sources.dropped(), world.feeds.accepted()) == (dropped, fed)
    assert world.gauges.read() == gauged[1:]
    restored = World.restore(world.snapshot())
    for each in (world, restored):
        each.tick(720)
    assert restored.digest() == world.digest()
    later = world.sources.dropped() - dropped
    assert set(later) == set(world.feeds.accepted() - fed) == {"minecraft:bone", "minecraft:arrow"}
    assert all(9 <= count <= 11 for count in later.values())
    assert world.gauges.read()[0]["items"] == world.sources.dropped()["minecraft:bone"]


def test_storage_fills_again_without_its_counter(world):
    run(world, "setblock 0 64 0 barrel", "feed add iron_sword 72000 0 64 0")
    assert world.run("counter add 0 64 0").data == {"colour": "white", "pos": [0, 64, 0]}
    world.tick(100)
    world.run("counter white remove")
    restored = World.restore(world.snapshot())
    for each in (world, restored):
        each.tick(100)
        assert (each.feeds.read()[0]["accepted"], each.counters.read()) == (100, {})
    assert restored.digest() == world.digest()


def test_a_hopper_that_leads_nowhere_gets_a_barrel_and_a_free_colour(world):
    run(world, "setblock 5 65 0 hopper", "setblock 5 64 0 white_wool")
    run(world, "setblock 0 65 0 hopper[facing=east]", "feed add bone 9000 0 65 0")
    reply = world.run("counter add 0 65 0")
    assert reply.message.startswith("A barrel was put at 1 65 0")
    assert reply.data == {"colour": "orange", "pos": [1, 65, 0]}
    world.tick(100)
    assert world.counters.read()["orange"]["items"] > 10


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("drop remove 1", "there is no drop 1: the world has 0 drops"),
        ("feed remove 2", "there is no feed 2: the world has 1 feed"),
        ("gauge remove 0", "from 1 to"),
        ("drop add bone 1e12 0 65 0 1 65 1", "all sources together"),
        ("counter add 0 63 0", "needs a container"),
        ("counter add 0 65 0", "the red counter is at 0 65 0 already"),
        ("counter red remove", "for as long as it faces wool"),
        ("setup", "clumpsim serve"),
    ],
)
def test_refusal_changes_nothing(world, line, cause):
    run(world, "setblock 0 65 0 hopper", "setblock 0 64 0 red_wool", "feed add bone 1 0 65 0")
    before = world.digest()
    with pytest.raises(InputError, match=cause):
        world.run(line)
    assert world.digest() == before


@pytest.mark.parametrize(
    "text",
    [
        "bone",
        "mod:gear",
        "bow[!max_stack_size,damage=3]",
        "bow{Damage:3}",
        """stick[custom_name="it's $HOME \\"x\\""]""",
    ],
)
def test_item_is_spelled_as_it_is_read(text):
    kind = Reader(text).item()
    assert Reader(spell_item(kind)).item() == kind


@pytest.mark.parametrize(
    "text", ["75%bone,0.00001%egg", "box=bone+egg", "red_shulker_box=100xbone"]
)
def test_mix_is_spelled_as_it_was_typed(text):
    assert spell_mix(supply_from_text(text)) == text
