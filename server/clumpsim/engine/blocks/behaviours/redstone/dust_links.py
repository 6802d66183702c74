"""Which ways redstone dust lies and points."""

from clumpsim.core.geometry import EAST, NORTH, SOUTH, STEPS, UP, WEST
from clumpsim.engine.blocks.behaviours.support import sturdy_faces
from clumpsim.engine.blocks.properties import LINKS, with_value
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import DUST, OBSERVER, REPEATER, TRAPDOOR
from clumpsim.jit import kernel

CLIMBING, LEVEL, UNLINKED = range(3)  # the values of a side
ALONG_Z, ALONG_X = 1 << NORTH | 1 << SOUTH, 1 << WEST | 1 << EAST


@kernel("power")
def link_towards(level: Level, x: int, y: int, z: int, face: int) -> int:
    terrain, covered = level.terrain, circuit_at(level.terrain, x, y + 1, z).conductor
    x, z = x + STEPS[face][0], z + STEPS[face][2]
    state = state_at(terrain, x, y, z)
    beside = terrain.circuits[state]
    if not covered and circuit_at(terrain, x, y + 1, z).part == DUST:
        sturdy = sturdy_faces(level, x, y, z)
        if sturdy >> UP & 1 or terrain.traits[state].hopper or beside.part == TRAPDOOR:
            return CLIMBING if sturdy >> (face ^ 1) & 1 else LEVEL
    if beside.part == REPEATER:
        linked = beside.facing >> 1 == face >> 1
    elif beside.part == OBSERVER:
        linked = beside.facing == face
    else:
        linked = beside.is_source
    if linked or (not beside.conductor and circuit_at(terrain, x, y - 1, z).part == DUST):
        return LEVEL
    return UNLINKED


@kernel("power")
def reshape(level: Level, x: int, y: int, z: int, state: int, may_be_dot: bool) -> int:
    """The state with the links that it should have in this cell."""
    terrain, found = level.terrain, 0
    is_dot = may_be_dot and level.terrain.circuits[state].linked == 0
    for face in range(NORTH, EAST + 1):
        link = link_towards(level, x, y, z, face)
        state = with_value(terrain, state, LINKS[face], link)
        found |= (link != UNLINKED) << face
    if is_dot and not found:
        return state
    added = (0 if found & ALONG_Z else ALONG_X) | (0 if found & ALONG_X else ALONG_Z)
    for face in range(NORTH, EAST + 1):
        if (added & ~found) >> face & 1:
            state = with_value(terrain, state, LINKS[face], LEVEL)
    return state


@kernel("power")
def points_to(level: Level, x: int, y: int, z: int, state: int, face: int) -> bool:
    """Whether `reshape` would link this side."""
    if link_towards(level, x, y, z, face) != UNLINKED:
        return True
    for across in (face ^ 6, face ^ 7):
        if link_towards(level, x, y, z, across) != UNLINKED:
            return False
    return (
        level.terrain.circuits[state].linked != 0
        or link_towards(level, x, y, z, face ^ 1) != UNLINKED
    )
