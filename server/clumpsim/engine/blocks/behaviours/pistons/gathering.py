"""Which blocks a piston would move, and which it would break."""

from clumpsim.core.geometry import STEPS, Cell
from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.engine.arrays import NONE
from clumpsim.engine.blocks.behaviours.pistons.pushed_blocks import (
    PUSHED_MAX,
    STATE,
    PushedBlocks,
    X,
    Y,
    Z,
)
from clumpsim.engine.blocks.terrain import is_loaded, state_at
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import BREAKS, HONEY_BLOCK, IMMOVABLE, NORMAL, SLIME_BLOCK
from clumpsim.jit import Array, helper, inlined, kernel

AT_THE_EDGE = gap_number("a piston could not push, because the world ends there")


@inlined
def ahead(cell: Cell, face: int, distance: int) -> Cell:
    east, up, south = STEPS[face]
    return cell[0] + distance * east, cell[1] + distance * up, cell[2] + distance * south


@helper
def state_of_cell(level: Level, cell: Cell) -> int:
    return state_at(level.terrain, cell[0], cell[1], cell[2])


@inlined
def cell_of(listed: Array, index: int) -> Cell:
    return listed[index, X], listed[index, Y], listed[index, Z]


@inlined
def _is_sticky(level: Level, state: int) -> bool:
    part = level.terrain.circuits[state].part
    return bool((part == SLIME_BLOCK) | (part == HONEY_BLOCK))


@helper
def _drags(level: Level, sticky: int, other: int) -> bool:
    """Slime and honey cling to all normal blocks but each other."""
    circuit = level.terrain.circuits[other]
    if circuit.is_air or circuit.push != NORMAL or not _is_sticky(level, sticky):
        return False
    return other == sticky or not _is_sticky(level, other)


@inlined
def _is_piston(blocks: PushedBlocks, cell: Cell) -> bool:
    return cell == (blocks.piston_x, blocks.piston_y, blocks.piston_z)


@helper
def index_of(blocks: PushedBlocks, cell: Cell) -> int:
    for index in range(blocks.moved_count):
        if cell_of(blocks.moved, index) == cell:
            return index
    return NONE


@inlined
def _put(listed: Array, index: int, cell: Cell, state: int) -> None:
    listed[index, X], listed[index, Y], listed[index, Z] = cell
    listed[index, STATE] = state


@kernel("pistons")
def gather(level: Level, blocks: PushedBlocks, piston: Cell, facing: int, pushing: bool) -> bool:
    """Fill the lists. Returns whether the move can be made."""
    blocks.piston_x, blocks.piston_y, blocks.piston_z = piston
    blocks.motion, blocks.moved_count, blocks.broken_count = facing if pushing else facing ^ 1, 0, 0
    if not add_line(level, blocks, ahead(piston, facing, 1 if pushing else 2)):
        return False
    index = 0
    while index < blocks.moved_count:
        if not branch(level, blocks, index):
            return False
        index += 1
    return True


@kernel("pistons")
def add_line(level: Level, blocks: PushedBlocks, start: Cell) -> bool:
    """The blocks that cling to the back of this one, itself, and those in front of it."""
    first, cell = blocks.moved_count, start
    for _ in range(PUSHED_MAX):  # a longer line fails anyway, and a floor of slime has no end
        behind = ahead(cell, blocks.motion, -1)
        if _is_piston(blocks, behind):
            break
        if not _drags(level, state_of_cell(level, cell), state_of_cell(level, behind)):
            break
        cell = behind
    while index_of(blocks, cell) == NONE:
        state = state_of_cell(level, cell)
        circuit = level.terrain.circuits[state]
        if not (Y_MIN <= cell[1] <= Y_MAX and is_loaded(level.terrain, cell[0], cell[2])):
            level.gaps.note(AT_THE_EDGE, blocks.piston_x, blocks.piston_y, blocks.piston_z)
            return False
        if circuit.is_air:
            return True
        if circuit.push == IMMOVABLE or _is_piston(blocks, cell):
            return False
        if circuit.push == BREAKS:
            _put(blocks.broken, blocks.broken_count, cell, state)
            blocks.broken_count += 1
            return True
        if blocks.moved_count == PUSHED_MAX:
            return False
        _put(blocks.moved, blocks.moved_count, cell, state)
        blocks.moved_count += 1
        cell = ahead(cell, blocks.motion, 1)

    # The line has met a listed block, so it moves to just before that one.
    met, added, moved = index_of(blocks, cell), blocks.moved_count - first, blocks.moved
    for _ in range(added):
        last = blocks.moved_count - 1
        cell, state = cell_of(moved, last), moved[last, STATE]
        for index in range(last, met, -1):
            _put(moved, index, cell_of(moved, index - 1), moved[index - 1, STATE])
        _put(moved, met, cell, state)
    for index in range(met + added + 1):  # noqa: SIM110, since kernels have no generators
        if not branch(level, blocks, index):
            return False
    return True


@kernel("pistons")
def branch(level: Level, blocks: PushedBlocks, index: int) -> bool:
    """Start a line at each block that clings to a side of a listed one."""
    cell, state = cell_of(blocks.moved, index), blocks.moved[index, STATE]
    for face in range(len(STEPS) if _is_sticky(level, state) else 0):
        beside = ahead(cell, face, 1)
        if face >> 1 == blocks.motion >> 1 or _is_piston(blocks, beside):
            continue
        joins = (
            _drags(level, state, state_of_cell(level, beside)) and index_of(blocks, beside) == NONE
        )
        if joins and not add_line(level, blocks, beside):
            return False
    return True
