"""Finding the blocks that can power a cell, whether or not they are on."""

from clumpsim.core.geometry import DOWN, STEPS, Cell
from clumpsim.engine.blocks.behaviours.redstone.dust_links import points_to
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.updates import COMPASS_ORDER
from clumpsim.engine.blocks.wiring import FEEDS_PER_CELL_MAX, UNKNOWN
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import DUST
from clumpsim.jit import Record, helper, inlined, kernel


@inlined
def _slot_of(level: Level, x: int, y: int, z: int) -> int:
    """Cells in a row take slots in a row, so they do not displace each other."""
    return (x * 0x9E3779B1 + y * 0x85EBCA77 >> 12) + z & len(level.wiring.cells) - 1


@inlined
def wired_cell(level: Level, x: int, y: int, z: int, as_dust: bool) -> Record:
    """Its row of `wiring.cells`, which is valid until the next call."""
    known = level.wiring.cells[_slot_of(level, x, y, z)]
    same_cell = (known.x == x) & (known.y == y) & (known.z == z) & (known.as_dust == as_dust)
    if same_cell & (known.revision == level.terrain.wiring_revision):
        return known
    trace_feeds(level, x, y, z, as_dust)
    return level.wiring.cells[_slot_of(level, x, y, z)]


@helper
def _add_feed(level: Level, step: Cell, face: int, loss: int) -> None:
    feed = level.wiring.feeds[level.wiring.feeds_used]
    (feed.east, feed.up, feed.south), feed.face, feed.loss = step, face, loss
    level.wiring.feeds_used += 1


@kernel("power")
def trace_feeds(level: Level, x: int, y: int, z: int, as_dust: bool) -> None:
    terrain, wiring = level.terrain, level.wiring
    if wiring.revision != terrain.wiring_revision:
        wiring.revision, wiring.feeds_used = terrain.wiring_revision, 0
    if wiring.feeds_used + FEEDS_PER_CELL_MAX > len(wiring.feeds):
        wiring.grow()
    first = wiring.feeds_used
    for face in range(len(STEPS)):
        east, up, south = STEPS[face]
        if gives_through(level, (x + east, y + up, z + south), face ^ 1, False, as_dust):
            _add_feed(level, (east, up, south), face, 0)
        if circuit_at(terrain, x + east, y + up, z + south).conductor:
            for side in range(len(STEPS)):
                step = (east + STEPS[side][0], up + STEPS[side][1], south + STEPS[side][2])
                source = (x + step[0], y + step[1], z + step[2])
                if gives_through(level, source, side ^ 1, True, as_dust):
                    _add_feed(level, step, face, 0)
    if as_dust:
        covered = circuit_at(terrain, x, y + 1, z).conductor
        for face in COMPASS_ORDER:
            east, _, south = STEPS[face]
            blocked = circuit_at(terrain, x + east, y, z + south).conductor
            for up in range(0 if blocked else -1, 2 if blocked and not covered else 1):
                if circuit_at(terrain, x + east, y + up, z + south).part == DUST:
                    _add_feed(level, (east, up, south), face, 1)
    known = wiring.cells[_slot_of(level, x, y, z)]
    known.x, known.y, known.z, known.as_dust, known.revision = x, y, z, as_dust, wiring.revision
    known.first, known.count = first, wiring.feeds_used - first
    known.dust_wiring = known.checked_at = UNKNOWN


@kernel("power")
def gives_through(level: Level, cell: Cell, face: int, strongly: bool, to_dust: bool) -> bool:
    """Dust takes from dust only by touching it, which this leaves out."""
    x, y, z = cell
    state = state_at(level.terrain, x, y, z)
    source = level.terrain.circuits[state]
    if not (source.strong if strongly else source.weak) >> face & 1:
        return False
    if source.part != DUST:
        return True
    return not to_dust and (face == DOWN or points_to(level, x, y, z, state, face))
