"""Redstone dust: its level, and the updates that it sends."""

from clumpsim.core.geometry import DOWN, STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.dust_links import (
    ALONG_X,
    ALONG_Z,
    UNLINKED,
    link_towards,
    linked_sides,
    reshape,
)
from clumpsim.engine.blocks.behaviours.redstone.power import power_from, update_widely
from clumpsim.engine.blocks.behaviours.support import is_supported
from clumpsim.engine.blocks.hash_order import BUCKETS, bucket_of
from clumpsim.engine.blocks.properties import LINKS, POWER, is_new, with_value
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.update_stack import SHAPE
from clumpsim.engine.blocks.updates import (
    COMPASS_ORDER,
    SOFT,
    break_block,
    send_update,
    set_block,
    update_around,
)
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import AIR
from clumpsim.gamedata.circuits import DUST
from clumpsim.jit import inlined, kernel

_ITSELF_AND_NEIGHBOURS = ((0, 0, 0), *STEPS)


@inlined
def _dust_level(level: Level, x: int, y: int, z: int) -> int:
    circuit = circuit_at(level.terrain, x, y, z)
    return int(circuit.strength) if circuit.part == DUST else 0


@kernel("redstone")
def recompute(level: Level, x: int, y: int, z: int, state: int) -> None:
    """It also runs for dust that has just been removed."""
    terrain, power = level.terrain, 0
    for face in range(len(STEPS)):
        power = max(power, power_from(level, x, y, z, face, False))
    covered = circuit_at(terrain, x, y + 1, z).conductor
    for face in COMPASS_ORDER:
        side_x, side_z = x + STEPS[face][0], z + STEPS[face][2]
        beside = circuit_at(terrain, side_x, y, side_z)
        if beside.part == DUST:
            power = max(power, beside.strength - 1)
        if not beside.conductor:
            power = max(power, _dust_level(level, side_x, y - 1, side_z) - 1)
        elif not covered:
            power = max(power, _dust_level(level, side_x, y + 1, side_z) - 1)
    if power == terrain.circuits[state].strength:
        return
    if state_at(terrain, x, y, z) == state:
        set_block(level, x, y, z, with_value(terrain, state, POWER, power), SOFT)
    for bucket in range(BUCKETS):
        for east, up, south in _ITSELF_AND_NEIGHBOURS:
            if bucket_of(x + east, y + up, z + south) == bucket:
                update_around(level, x + east, y + up, z + south, state)


@kernel("redstone")
def update_corners(level: Level, x: int, y: int, z: int) -> None:
    terrain = level.terrain
    for round_the_edge in (False, True):
        for face in COMPASS_ORDER:
            side_x, side_y, side_z = x + STEPS[face][0], y, z + STEPS[face][2]
            if round_the_edge:
                side_y += 1 if circuit_at(terrain, side_x, y, side_z).conductor else -1
            state = state_at(terrain, side_x, side_y, side_z)
            if terrain.circuits[state].part == DUST:
                update_around(level, side_x, side_y, side_z, state)
                update_widely(level, side_x, side_y, side_z, state)


@kernel("redstone")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    state = state_at(level.terrain, x, y, z)
    if is_new(level.terrain, state, old):
        recompute(level, x, y, z, state)
        update_around(level, x, y + 1, z, state)
        update_around(level, x, y - 1, z, state)
        update_corners(level, x, y, z)


@kernel("redstone")
def removed(level: Level, x: int, y: int, z: int, old: int) -> None:
    update_widely(level, x, y, z, old)
    recompute(level, x, y, z, old)
    update_corners(level, x, y, z)


@kernel("redstone")
def neighbour_update(level: Level, x: int, y: int, z: int, cause: int) -> None:
    state = state_at(level.terrain, x, y, z)
    if is_supported(level, x, y, z, state):
        recompute(level, x, y, z, state)
    else:
        break_block(level, x, y, z)


@kernel("redstone")
def shape_update(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    if face == DOWN:
        return state if is_supported(level, x, y, z, state) else AIR
    if face == UP:
        return reshape(level, x, y, z, state, True)
    link, sides = link_towards(level, x, y, z, face), linked_sides(level, state)
    if (link != UNLINKED) == sides >> face & 1 and sides != ALONG_X | ALONG_Z:
        return with_value(level.terrain, state, LINKS[face], link)
    return reshape(level, x, y, z, state, False)


@kernel("redstone")
def diagonal_updates(level: Level, x: int, y: int, z: int, state: int) -> None:
    terrain, sides = level.terrain, linked_sides(level, state)
    for face in COMPASS_ORDER:
        side_x, side_z = x + STEPS[face][0], z + STEPS[face][2]
        if sides >> face & 1 and circuit_at(terrain, side_x, y, side_z).part != DUST:
            for side_y in (y - 1, y + 1):
                if circuit_at(terrain, side_x, side_y, side_z).part == DUST:
                    sender = state_at(terrain, x, side_y, z)
                    send_update(level, (x, side_y, z), sender, SHAPE, 1 << face)


REDSTONE_DUST = BlockBehaviour(
    "dust",
    ["redstone_wire"],
    placed=placed,
    removed=removed,
    neighbour_update=neighbour_update,
    shape_update=shape_update,
    diagonal_updates=diagonal_updates,
)
