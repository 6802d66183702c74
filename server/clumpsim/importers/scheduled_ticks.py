"""Scheduled fluid and block ticks, which chunks and builds store alike."""

from clumpsim.core.geometry import Cell
from clumpsim.gamedata import full_name
from clumpsim.importers.loaded_chunks import LoadedChunks, ScheduledTick

_COLUMN_BASES = ("minecraft:soul_sand", "minecraft:magma_block")


def add_fluid_tick(loaded: LoadedChunks, cell: Cell, fluid: str, delay: int, priority: int) -> None:
    name = full_name(fluid).removeprefix("minecraft:").removeprefix("flowing_")
    if name in ("water", "lava"):
        loaded.ticks.append(ScheduledTick(int(delay), int(priority), name, cell))
    elif name != "empty":
        loaded.left_out["ticks", full_name(fluid)] += 1


def add_block_tick(loaded: LoadedChunks, cell: Cell, block: str, delay: int, priority: int) -> None:
    name, (x, y, z) = full_name(block), cell
    if name in (*_COLUMN_BASES, "minecraft:bubble_column", "minecraft:water"):
        above = (x, y + 1, z) if name in _COLUMN_BASES else cell
        loaded.ticks.append(ScheduledTick(int(delay), int(priority), "update_column", above))
    else:
        loaded.left_out["ticks", name] += 1
