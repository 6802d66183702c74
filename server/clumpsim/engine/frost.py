"""Frost walk: ice that thaws by itself."""

from contextlib import suppress
from typing import TYPE_CHECKING

from clumpsim.engine.tasks import action
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import block_of, state_of

if TYPE_CHECKING:
    from clumpsim.engine.world import World

THAW_TICKS = 40


def freeze(world: "World", x: int, y: int, z: int) -> None:
    """Turns the cell to ice for a while, if it is water."""
    state = world.blocks.get(x, y, z)
    block = block_of(state)
    if block.name != "minecraft:water":
        return
    with suppress(InputError):  # the world has no room for another changed section
        world.set_block((x, y, z), state_of("ice"))
        for level in range(len(block.states)):  # tasks for earlier ice must not thaw this
            world.tasks.cancel("thaw", x, y, z, level)
        world.tasks.schedule(THAW_TICKS, "thaw", x, y, z, state - block.first)


@action
def thaw(world: "World", x: int, y: int, z: int, level: int) -> None:
    if world.blocks.get(x, y, z) == state_of("ice"):
        with suppress(InputError):
            world.set_block((x, y, z), state_of("water", {"level": str(level)}))
