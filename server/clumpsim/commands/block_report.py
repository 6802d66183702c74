"""What `data get block` tells scripts and viewers of a block."""

from typing import Any

import numpy as np

from clumpsim.commands.block_data import slot_records, slots_of
from clumpsim.core.geometry import ALL_FACES, STEPS, UP, Cell, beside
from clumpsim.engine.base_world import BaseWorld
from clumpsim.engine.blocks.behaviours.redstone.feeds import gives_through
from clumpsim.engine.blocks.behaviours.redstone.power import POWER_MAX, received_power
from clumpsim.engine.blocks.scheduler import FLUID_PHASE, TASK, WAITING
from clumpsim.gamedata.blocks import block_of, state_name
from clumpsim.gamedata.circuits import BY_DISC, COMPARATOR, PISTON
from clumpsim.gamedata.items import Kind
from clumpsim.gamedata.traits import FIRST_HALF
from clumpsim.nbt.data_words import OUTPUT_LEVEL, PLAYING

_RECEIVER_STATES = frozenset(("powered", "triggered", "enabled", "extended"))
_OTHER_RECEIVERS = ("minecraft:redstone_lamp", "minecraft:tnt", "minecraft:rail")
_DROPPERS = ("minecraft:dropper", "minecraft:dispenser")
_POWER_REACH = 2  # through a conductor


def block_record(world: BaseWorld, cell: Cell) -> dict[str, Any]:
    state = world.blocks.get(*cell)
    record: dict[str, Any] = {
        "pos": list(cell),
        "block": state_name(state),
        "signal": _signal(world, cell),
        "scheduled_ticks": _scheduled_ticks(world, cell),
    }
    if world.blocks.hooks["use"][world.blocks.traits["behaviour"][state]]:
        record["usable"] = True
    if slots_of(state):
        record |= _container(world, cell)
    if (cooldown := world.containers.cooldown(cell)) is not None:
        record["cooldown"] = cooldown
    if frames := _frames_on(world, cell):
        record["frames"] = frames
    return record


def item_names(slots: list[dict[str, Any]]) -> dict[str, str]:
    """The game's name for each item id among these slot records."""
    return {slot["item"]: Kind(slot["item"]).display_name for slot in slots}


def _container(world: BaseWorld, cell: Cell) -> dict[str, Any]:
    halves = world.level.hopper_lines(frozenset()).halves(cell)
    own, *others = (slot_records(world.containers.contents(half) or {}) for half in halves)
    if not others:
        return {"slots": own, "item_names": item_names(own)}
    is_first = world.blocks.traits["chest_half"][world.blocks.get(*halves[1])] == FIRST_HALF
    other = {"pos": list(halves[1]), "slots": others[0], "first": bool(is_first)}
    return {"slots": own, "item_names": item_names(own + others[0]), "other_half": other}


def _signal(world: BaseWorld, cell: Cell) -> dict[str, int]:
    state = world.blocks.get(*cell)
    circuit, block = world.blocks.circuits[state], block_of(state)
    if circuit["is_source"]:
        return {"gives": _strength(world, cell)}
    if _RECEIVER_STATES.isdisjoint(block.properties) and block.name not in _OTHER_RECEIVERS:
        return {"conducts": _conducted(world, cell)} if circuit["conductor"] else {}
    is_piston = circuit["part"] == PISTON
    faces = ALL_FACES ^ 1 << int(circuit["facing"]) if is_piston else ALL_FACES
    signal = {"receives": _received(world, cell, faces)}
    if is_piston or block.name in _DROPPERS:
        signal["receives_above"] = _received(world, beside(cell, UP), ALL_FACES)
    return signal


def _strength(world: BaseWorld, cell: Cell) -> int:
    """As the kernels' `strength_of`, which Python cannot call."""
    circuit, row = world.blocks.circuits[world.blocks.get(*cell)], world.containers.row_at(cell)
    if circuit["strength"] and row is not None:
        data = world.containers.rows["data"][row]
        if circuit["part"] == COMPARATOR:
            return int(data[OUTPUT_LEVEL])
        if circuit["reading"] == BY_DISC:
            return int(POWER_MAX * data[PLAYING])
    return int(circuit["strength"])


def _received(world: BaseWorld, cell: Cell, faces: int) -> int:
    """Where no source is on, it asks no kernel, which might first have to be compiled."""
    x, y, z = cell
    low = x - _POWER_REACH, y - _POWER_REACH, z - _POWER_REACH
    high = x + _POWER_REACH, y + _POWER_REACH, z + _POWER_REACH
    if not world.blocks.circuits["strength"][world.blocks.read(low, high)].any():
        return 0
    return int(received_power(world.level, x, y, z, faces))


def _conducted(world: BaseWorld, cell: Cell) -> int:
    """The power that a solid block passes on to the parts around it."""
    power = 0
    for face in range(len(STEPS)):
        source = beside(cell, face)
        strength = _strength(world, source)
        if strength > power and gives_through(world.level, source, face ^ 1, True, False):
            power = strength
    return power


def _scheduled_ticks(world: BaseWorld, cell: Cell) -> list[dict[str, Any]]:
    scheduler = world.level.scheduler
    ticks = scheduler.rows[: scheduler.rows_used]
    for axis, part in zip("xyz", cell, strict=True):
        ticks = ticks[ticks[axis] == part]
    ticks = ticks[(ticks["status"] == WAITING) & (ticks["behaviour"] != TASK)]
    return [
        # One that is overdue runs in the next tick.
        {"delay": max(due - world.now, 1), "priority": priority, "fluid": phase == FLUID_PHASE}
        for due, priority, phase in sorted(ticks[["due", "priority", "phase"]].tolist())
    ]


def _frames_on(world: BaseWorld, cell: Cell) -> list[dict[str, Any]]:
    """`pos` is the cell that `use` takes."""
    rows = world.level.frames.rows
    held_by = np.column_stack([rows[axis] for axis in "xyz"]) - np.take(STEPS, rows["facing"], 0)
    if not (held_by == cell).all(axis=1).any():
        return []
    return [
        {
            "pos": list(frame.cell),
            "name": frame.shown and frame.shown.display_name,
            "reading": frame.reading,
            "usable": bool(frame.shown) and not frame.fixed,
        }
        for frame in world.frames
        if frame.cell == beside(cell, frame.facing)
    ]
