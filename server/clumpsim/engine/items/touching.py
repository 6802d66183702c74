"""Entities that touch blocks which notice them, such as pressure plates."""

from clumpsim.core.geometry import Box
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.entities.player.records import body_box
from clumpsim.engine.items.physics.contacts import CONTACT_MARGIN, DISTURBED, cells_along, on_path
from clumpsim.engine.items.physics.shapes import box_at, overlap
from clumpsim.engine.items.queries import sleepers_in
from clumpsim.engine.items.records import ON_SWITCH, Item, position_before
from clumpsim.engine.level import Level
from clumpsim.jit import call_kernel_at, kernel


@kernel("redstone", fixed=True)
def note_touch(
    terrain: Terrain, item: Item, x: int, y: int, z: int, in_passing: bool, fireproof: bool
) -> int:
    """The `item_inside` hook that leads to `entity_touches` in the serial pass."""
    return ON_SWITCH | DISTURBED


@kernel("redstone")
def touch_switches(level: Level, row: int) -> None:
    """In an item's turn: call the hooks of the cells on its way."""
    terrain, awake = level.terrain, level.items.awake
    item, (from_x, from_y, from_z) = awake.items[row], position_before(awake, row)
    first = box_at(from_x, from_y, from_z, CONTACT_MARGIN)
    last = box_at(item.x, item.y, item.z, CONTACT_MARGIN)
    travel = (item.x - from_x, item.y - from_y, item.z - from_z)
    awake.turn_id = item.id
    for x in cells_along(min(first[0], last[0]), max(first[3], last[3]), travel[0]):
        for y in cells_along(min(first[1], last[1]), max(first[4], last[4]), travel[1]):
            for z in cells_along(min(first[2], last[2]), max(first[5], last[5]), travel[2]):
                hook = terrain.hooks[trait_at(terrain, x, y, z).behaviour].entity_touches
                if hook and has_touched(
                    level, row, (x + 0.0, y + 0.0, z + 0.0, x + 1.0, y + 1.0, z + 1.0)
                ):
                    call_kernel_at(hook, (level, row, x, y, z))
    awake.turn_id = 0


@kernel("redstone", fixed=True)
def has_touched(level: Level, row: int, box: Box) -> bool:
    """Whether the item whose turn it is has ended its move in a box, or passed through it."""
    awake = level.items.awake
    item, (x, y, z) = awake.items[row], position_before(awake, row)
    if overlap(box_at(item.x, item.y, item.z, CONTACT_MARGIN), box):
        return True
    first, travel = box_at(x, y, z, CONTACT_MARGIN), (item.x - x, item.y - y, item.z - z)
    z_first = abs(travel[0]) < abs(travel[2])
    return not overlap(first, box) and on_path(first, travel, z_first, box)


@kernel("redstone", fixed=True)
def count_entities(level: Level, box: Box, with_items: bool) -> int:
    """The players that overlap a box, and the items, of which a clump is one."""
    awake, bodies, found = level.items.awake, level.bodies, 0
    for row in bodies.order:
        body = bodies.rows[row]
        found += overlap(box, body_box(body.x, body.y, body.z, 0.0, 0.0))
    if not with_items:
        return found
    for row in range(awake.count):
        item = awake.items[row]
        x, y, z = item.x, item.y, item.z
        if 0 < awake.turn_id < item.id and row < awake.moved:  # its turn is yet to come
            x, y, z = position_before(awake, row)
        found += item.count != 0 and overlap(box, box_at(x, y, z, 0.0))
    level.clock.work += awake.count // 16
    return found + sleepers_in(level.items.asleep, box)
