"""Changing blocks, with all that follows from it for items, containers and fluids."""

from collections.abc import Collection
from functools import cache
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from clumpsim.engine import counting, drops
from clumpsim.engine.blocks import far_corner, section_counts
from clumpsim.engine.containers import Contents, check_contents
from clumpsim.errors import InputError, suggestion
from clumpsim.gamedata.blocks import AIR, EDGE_BLOCK, block_of, state_of
from clumpsim.gamedata.items import Kind
from clumpsim.gamedata.traits import STEPS, traits
from clumpsim.kernels.records import Array, Cell
from clumpsim.limits import CONTAINERS_MAX, FILL_CELLS_MAX, FILL_SECTIONS_MAX

if TYPE_CHECKING:
    from clumpsim.engine.world import World

MODES = ("replace", "keep", "hollow", "outline", "destroy", "strict")
DROPPERS = ("minecraft:dropper", "minecraft:dispenser")
DESTROY_CELLS_MAX = 2**16  # each drops an item by itself
SHAPE_REACH = 1  # a block's shape touches items this far outside its cell
PIECES_PER_SLOT_MAX = 10


def set_block(
    world: "World",
    cell: Cell,
    state: int,
    *,
    contents: Contents | None = None,
    mode: str = "replace",
) -> int:
    """Like `fill`, for one cell."""
    old, slots = world.blocks.get(*cell), traits()["slots"]
    if mode != "replace" or contents or slots[old] or slots[state] or old == state:
        return fill(world, cell, cell, state, mode=mode, contents=contents)
    # Spreading fluids make this case common, and `fill` would spend most of its time on arrays.
    _check_fill(cell, cell, state, mode)
    world.blocks.check_writable(cell, cell)
    world.blocks.put(*cell, state)
    world.journal.note_sections([(cell[0] >> 4, cell[1] >> 4, cell[2] >> 4)])
    _disturb(world, cell, cell)
    world.fluids.blocks_changed(np.array([cell]))
    return 1


def fill(
    world: "World",
    corner: Cell,
    opposite: Cell,
    state: int,
    *,
    mode: str = "replace",
    only: Collection[int] | None = None,
    contents: Contents | None = None,
) -> int:
    """Fill a box, or `only` the cells of it in certain states. Returns how many changed.

    A container that stays the same block keeps its items, unless `contents` are given.
    """
    low = min(corner[0], opposite[0]), min(corner[1], opposite[1]), min(corner[2], opposite[2])
    high = max(corner[0], opposite[0]), max(corner[1], opposite[1]), max(corner[2], opposite[2])
    _check_fill(low, high, state, mode)
    world.blocks.check_writable(low, high)
    check_contents(state, contents or {})

    old = world.blocks.read(low, high)
    new, chosen = np.full_like(old, state), np.ones(old.shape, bool)
    if mode == "keep":
        chosen = _is_air(old)
    elif mode == "hollow":
        new[1:-1, 1:-1, 1:-1] = AIR
    elif mode == "outline":
        chosen[1:-1, 1:-1, 1:-1] = False
    if only is not None:
        chosen &= np.isin(old, list(only))
    return _change(world, low, old, np.where(chosen, new, old), chosen, mode, contents)


def paste(world: "World", low: Cell, states: Array) -> int:
    """Place an array of states, indexed [x, y, z], as the mode `strict` does."""
    high = far_corner(low, states)
    world.blocks.check_writable(low, high)
    old = world.blocks.read(low, high)
    return _change(world, low, old, states, np.ones(old.shape, bool), "strict", None)


def fire_dropper(world: "World", cell: Cell) -> bool:
    """Whether the dropper or dispenser in this cell held an item to fire."""
    state = world.blocks.get(*cell)
    name = block_of(state).name
    if name not in DROPPERS:
        raise InputError(f"the block at {' '.join(map(str, cell))} is {name}, not a dropper")
    filled = list((world.containers.contents(cell) or {}).items())
    if not filled:
        return False
    step = STEPS[traits()["facing"][state]]
    ahead = cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]
    world.blocks.check_inside(ahead[0], ahead[2], ahead[0], ahead[2])
    world.store.check_room(1)
    slot, (kind, _) = filled[world.chance.below(len(filled))]
    if name == "minecraft:dispenser" or world.containers.contents(ahead) is None:
        world.containers.take_one(cell, slot)
        drops.throw_from_dropper(world, cell, step, kind)
    elif world.containers.insert_one(ahead, kind):
        world.containers.take_one(cell, slot)
    return True


def _check_fill(low: Cell, high: Cell, state: int, mode: str) -> None:
    if mode not in MODES:
        raise InputError(f"unknown mode {mode}{suggestion(mode, MODES)}")
    if block_of(state).name == EDGE_BLOCK:
        raise InputError(f"{EDGE_BLOCK} is the end of the world and cannot be placed")
    cells = prod(end - start + 1 for start, end in zip(low, high, strict=True))
    if cells > FILL_CELLS_MAX:
        raise InputError(f"a fill covers at most {FILL_CELLS_MAX:,} cells, not {cells:,}")
    if prod(section_counts(low, high)) > FILL_SECTIONS_MAX:
        raise InputError(f"a fill reaches into at most {FILL_SECTIONS_MAX:,} 16-block sections")


def _change(
    world: "World",
    low: Cell,
    old: Array,
    new: Array,
    chosen: Array,
    mode: str,
    contents: Contents | None,
) -> int:
    changed, holds, held = old != new, traits()["slots"][new] > 0, traits()["slots"][old] > 0
    broken = chosen & ~_is_air(old) if mode == "destroy" else np.zeros(old.shape, bool)
    renewed = broken | (traits()["block"][old] != traits()["block"][new])
    if contents is not None:
        renewed |= chosen & holds
    changed |= renewed
    if not changed.any():
        return 0
    removed, added = held & renewed, holds & renewed
    if len(world.containers) + added.sum() - removed.sum() > CONTAINERS_MAX:
        raise InputError(f"a world holds at most {CONTAINERS_MAX:,} containers")
    if broken.sum() > DESTROY_CELLS_MAX:
        raise InputError(f"destroy breaks at most {DESTROY_CELLS_MAX:,} blocks at once")
    if mode == "destroy":
        slots = int(traits()["slots"][old[removed]].sum())
        world.store.check_room(int(broken.sum()) + PIECES_PER_SLOT_MAX * slots)

    world.journal.note_sections(world.blocks.write(low, new))
    if held.any() or holds.any():
        kept = held & changed & ~renewed
        world.containers.change_states(np.argwhere(kept) + low, new[kept])
        _remove_containers(world, np.argwhere(removed) + low, spill=mode == "destroy")
        _add_containers(world, np.argwhere(added) + low, new[added], contents or {})
        counting.mark_containers(world)
    if mode == "destroy":
        _drop_blocks(world, np.argwhere(broken) + low, old[broken])
    _disturb(world, low, far_corner(low, new))
    if mode != "strict":
        world.fluids.blocks_changed(np.argwhere(changed) + low)
    return int(changed.sum())


def _remove_containers(world: "World", cells: Array, spill: bool) -> None:
    for x, y, z in cells.tolist():
        stacks = list((world.containers.contents((x, y, z)) or {}).values())
        world.containers.remove((x, y, z))
        if spill:
            drops.spill_container(world, (x, y, z), stacks)
        else:
            for kind, count in stacks:
                world.ledger.book("destroyed", kind.item, count)


def _add_containers(world: "World", cells: Array, states: Array, contents: Contents) -> None:
    if len(cells):
        world.forget_unused_kinds()
        world.containers.put(world.containers.add(cells, states), contents)
        for kind, count in contents.values():
            world.ledger.book("spawned", kind.item, count * len(cells))


def _drop_blocks(world: "World", cells: Array, states: Array) -> None:
    for (x, y, z), state in zip(cells.tolist(), states.tolist(), strict=True):
        for item in block_of(state).drops:
            drops.drop_from_block(world, (x, y, z), Kind.of(item), 1, booked=False)


def _disturb(world: "World", low: Cell, high: Cell) -> None:
    side, up = float(SHAPE_REACH), float(SHAPE_REACH)
    if not world.rules["merge_through_walls"]:  # it may have been the wall between two sleepers
        side, up = side + world.ledger.law["reach"], up + world.ledger.law["reach_y"]
    least = low[0] - side, low[1] - up, low[2] - side
    world.store.wake_box((least, (high[0] + 1 + side, high[1] + 1 + up, high[2] + 1 + side)))
    world.containers.stir_near(low, high)


def _is_air(states: Array) -> Array:
    return np.isin(states, _airs())


@cache
def _airs() -> list[int]:
    return [state_of(name) for name in ("air", "cave_air", "void_air")]
