"""Old names and mods' names, wherever a command takes a block or an item."""

import pytest

from clumpsim.scenario import Run, from_text
from tests.importers.support import block

MAKE_AN_ITEM = [
    'summon item 0 64 0 {{Item:{{id:"{}"}}}}',
    "scatter {} 1 0 64 0 1 64 1",
    'setblock 0 64 0 chest{{Items:[{{id:"{}"}}]}}',
    'execute positioned 0 64 0 run fill ~ ~ ~ ~ ~ ~ chest{{Items:[{{id:"{}"}}]}}',
    "give Alex {}",
    "player Alex throw {}",
]


@pytest.mark.parametrize("form", MAKE_AN_ITEM)
@pytest.mark.parametrize(
    ("old", "now"),
    [("grass", "short_grass"), ("minecraft:scute", "turtle_scute"), ("Chain", "iron_chain")],
)
def test_a_renamed_item_gets_todays_name(world, form, old, now):
    world.run("player Alex spawn")
    assert "note" not in world.run(form.format(old)).message
    assert list(world.accounts()) == [f"minecraft:{now}"]


def test_a_renamed_block_gets_todays_name(world):
    world.run("setblock 0 64 0 chain[axis=x]")
    assert block(world, 0, 64, 0) == "iron_chain[axis=x,waterlogged=false]"
    world.run("fill 0 64 0 1 64 0 grass replace chain")
    assert [block(world, x, 64, 0) for x in (0, 1)] == ["short_grass", "air"]


@pytest.mark.parametrize("form", MAKE_AN_ITEM)
def test_the_reply_says_that_an_item_is_a_mods(world, form):
    world.run("player Alex spawn")
    note = "minecarft:diamond is taken as a mod's item; the game's own is minecraft:diamond"
    assert world.run(form.format("minecarft:diamond")).message.endswith(f"\nnote: {note}")


def test_a_scenario_notes_each_mods_item_once():
    text = """
    step = [{run = ["scatter mod:gear 1 0 64 0 1 64 1", "scatter mod:gear 2 0 64 0 1 64 1"]}]
    drop = [{item = "mod:cog", per_hour = 10, box = [0, 64, 0, 1, 64, 1]}]
    """
    notes = [note for note in Run(from_text(text)).notes if "mod's" in note]
    assert notes == ["mod:gear is taken as a mod's item", "mod:cog is taken as a mod's item"]
