"""Where redstone, which is not simulated, would move or stop items in the game."""

from collections.abc import Iterator

import numpy as np

from clumpsim.core.geometry import DIRECTIONS, STEPS, Cell, beside
from clumpsim.core.text import spell_place
from clumpsim.engine.blocks.stored import unpack_section
from clumpsim.gamedata.blocks import properties_of
from clumpsim.gamedata.traits import traits
from clumpsim.importers.hoppers import FIRED, Gap
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.palettes import PaletteEntry

_PISTONS = ("minecraft:piston", "minecraft:sticky_piston")
_DIODES = ("repeater", "comparator", "observer")  # they power only the block behind them
_POWER_SOURCES = (
    *_DIODES,
    *("redstone_wire", "redstone_torch", "redstone_wall_torch", "lever", "_button", "target"),
    *("_pressure_plate", "tripwire_hook", "daylight_detector", "detector_rail", "sculk_sensor"),
)


def find_redstone_gaps(loaded: LoadedChunks) -> list[Gap]:
    """Hoppers that are locked or can be, then droppers and the like, then pistons."""
    hoppers = set(loaded.hoppers)
    reasons = {
        cell: f"the hopper at {spell_place(cell)} stays locked"
        for cell in loaded.hoppers
        if not traits()["enabled"][loaded.inventory_blocks[cell].state]
    }
    for source, entry in _find_blocks(loaded, _POWER_SOURCES) if hoppers else ():
        for cell in _hoppers_powered(loaded, hoppers, source, entry):
            locker = _name(entry, source)
            reasons.setdefault(cell, f"{locker} never locks the hopper at {spell_place(cell)}")
    for cell, entry in loaded.inventory_blocks.items():
        if entry.name in FIRED:
            reasons[cell] = f"{_name(entry, cell)} never fires"
    for cell, entry in _find_blocks(loaded, _PISTONS):
        reasons[cell] = f"{_name(entry, cell)} never moves"
    return [Gap(cell, f"{text}, as redstone is not simulated") for cell, text in reasons.items()]


def _hoppers_powered(
    loaded: LoadedChunks, hoppers: set[Cell], source: Cell, entry: PaletteEntry
) -> list[Cell]:
    """Directly or through a block. It errs towards too many: wire is taken to point every way."""
    if entry.name.endswith(_DIODES):
        facing = DIRECTIONS.index(properties_of(entry.state)["facing"])
        powered = [beside(source, facing ^ 1)]  # opposite directions are pairs
    else:
        powered = _around(source)
    found = [cell for cell in powered if cell in hoppers]
    for cell in powered:
        behind = hoppers.intersection(_around(cell))
        if behind and traits()["full_cube"][loaded.block_at(cell).state]:
            found += sorted(behind)
    return found


def _find_blocks(
    loaded: LoadedChunks, endings: tuple[str, ...]
) -> Iterator[tuple[Cell, PaletteEntry]]:
    palette = loaded.palettes.blocks
    wanted = np.array([entry.known and entry.name.endswith(endings) for entry in palette])
    for (x, y, z), packed in loaded.sections.items() if wanted.any() else ():
        cube = unpack_section(packed)
        for up, south, east in np.argwhere(wanted.take(cube)).tolist():
            yield (16 * x + east, 16 * y + up, 16 * z + south), palette[cube[up, south, east]]


def _around(cell: Cell) -> list[Cell]:
    return [beside(cell, direction) for direction in range(len(STEPS))]


def _name(entry: PaletteEntry, cell: Cell) -> str:
    return f"the {entry.name.removeprefix('minecraft:')} at {spell_place(cell)}"
