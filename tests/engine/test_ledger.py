import pytest

from clumpsim import World
from clumpsim.engine.ledger import RARE_COLUMNS


@pytest.mark.parametrize("column", RARE_COLUMNS)
def test_a_rare_column_is_shown_and_stored_once_it_is_above_zero(column):
    world = World()
    assert column not in world.summary()["ledger"]
    assert column not in world.snapshot()["books"]["by_item"]
    world.level.ledger.book("spawned", "minecraft:stone", 3)
    world.level.ledger.book(column, "minecraft:stone", 3)
    world = World.restore(world.snapshot())
    assert world.summary()["ledger"][column] == world.accounts()["minecraft:stone"][column] == 3
