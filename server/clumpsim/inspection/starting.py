"""What a player does before a build works: the commands for it, and in words what is left."""

from collections.abc import Iterator, Sequence, Set

from clumpsim.core.geometry import DIRECTIONS, DOWN, Cell, beside
from clumpsim.core.text import spell_place
from clumpsim.gamedata.blocks import properties_of
from clumpsim.inspection.blueprint import SIDES, cells_within_two, moved
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.ports import InputPort

_SLICE_WIDTH_MAX = 2
_FIRST_BOX_ITEMS = 32  # they last until the feed has brought the next box
_NAMED_MAX = 4
_LEVER = "minecraft:lever"


def starting_commands(paths: ItemPaths, main: InputPort, reach: Set[Cell], item: str) -> list[str]:
    commands = list(banks(paths)) if main.way == "stream" else []
    commands += _neighbours_dust(paths, reach)
    if main.takes == "filled boxes":
        box = f"shulker_box{{Items:[{{id:{item},count:{_FIRST_BOX_ITEMS}}}]}}"
        commands += [f"setblock {spell_place(at)} {box}" for at in _unstarted(paths, reach)[:1]]
    return commands + [f"use {spell_place(lever)}" for lever in clock_levers(paths)]


def describe_needs(paths: ItemPaths, inputs: Sequence[InputPort], reach: Set[Cell]) -> list[str]:
    """What the suggested command leaves undone."""
    needs = []
    if (width := min(_width(paths, 0), _width(paths, 2))) <= _SLICE_WIDTH_MAX:
        needs.append(
            f"It is only {width} wide. A slice of a row may need its neighbours' walls, dust or "
            'clock; add them with --run "setblock X Y Z BLOCK".'
        )
    if watched := _signals_from_outside(paths):
        needs.append(
            f"Its observers watch {', '.join(map(spell_place, watched[:_NAMED_MAX]))}, outside it, "
            "so it waits for a clock that was not saved with it. Load it with that clock, or "
            "change those blocks with a scenario's step that repeats."
        )
    idle = (one.cell for one in inputs if one.way == "idle" and paths.ahead(one.cell) in reach)
    if dropper := next(idle, None):
        needs.append(
            f"Nothing powers the dropper at {spell_place(dropper)}. If items are meant to come "
            "from there, --feed it, and pulse it with a scenario's step that repeats."
        )
    if others := sorted({*_levers(paths)} - {*clock_levers(paths)}):
        needs.append(
            f'To flip a lever, add an option such as --run "use {spell_place(others[0])}".'
        )
    return needs


def _width(paths: ItemPaths, axis: int) -> int:
    return paths.bounds[1][axis] - paths.bounds[0][axis] + 1


def banks(paths: ItemPaths) -> Iterator[str]:
    """Items would hop out of a stream that was saved without its banks."""
    for axis in (0, 2):
        for side in (-1, 1) if _width(paths, axis) == 1 else ():
            corners = (moved(at, (0, 0, side) if axis else (side, 0, 0)) for at in paths.bounds)
            yield f"fill {' '.join(map(spell_place, corners))} glass strict"


def _neighbours_dust(paths: ItemPaths, reach: Set[Cell]) -> Iterator[str]:
    """Without the dust of the next slices, a line of dust turns towards a hopper and locks it."""
    for hopper in sorted(filter(paths.lines.is_hopper, reach)):
        for side in SIDES:
            if paths.name(dust := beside(hopper, side)) != "redstone_wire":
                continue
            links = properties_of(paths.block(dust).state)
            for flank in SIDES if links[DIRECTIONS[side ^ 1]] == "none" else ():
                missing = beside(dust, flank)
                is_free = all(paths.block(at).is_air for at in (missing, beside(missing, DOWN)))
                if flank != side and links[DIRECTIONS[flank]] == "side" and is_free:
                    yield f"setblock {spell_place(beside(missing, DOWN))} glass"
                    yield f"setblock {spell_place(missing)} redstone_wire"
                    break


def _signals_from_outside(paths: ItemPaths) -> list[Cell]:
    """The cells beside a build that its observers watch."""
    observers = paths.loaded.find_blocks(lambda one: one.name == "minecraft:observer")
    watched = (paths.ahead(cell) for cell, _ in observers if paths.facing(cell) in SIDES)
    return sorted(cell for cell in watched if not paths.is_inside(cell))


def _unstarted(paths: ItemPaths, reach: Set[Cell]) -> list[Cell]:
    """The empty places of unloaders in which no comparator would notice the first box arrive."""
    return [
        paths.ahead(cell)
        for cell in sorted(paths.box_dispensers & reach)
        if paths.block(paths.ahead(cell)).is_air
        and not paths.is_filled(paths.ahead(cell))
        and not any(map(paths.is_read, (cell, *paths.back.get(cell, ()))))
    ]


def _levers(paths: ItemPaths) -> list[Cell]:
    return sorted(cell for cell, _ in paths.loaded.find_blocks(lambda one: one.name == _LEVER))


def clock_levers(paths: ItemPaths) -> list[Cell]:
    """A common clock stops when a piston takes one of its observers out of their loop."""
    pistons = (
        (lever, near)
        for lever in _levers(paths)
        for near in cells_within_two(lever)
        if paths.name(near) == "sticky_piston"
    )
    return sorted({lever for lever, piston in pistons if _would_close_a_loop(paths, piston)})


def _would_close_a_loop(paths: ItemPaths, piston: Cell) -> bool:
    near = paths.ahead(piston)
    far = beside(near, paths.facing(piston))
    is_extended = properties_of(paths.block(piston).state)["extended"] == "true"
    now, then = (far, near) if is_extended else (near, far)
    if paths.name(now) != "observer":
        return False
    # Where it would go, it has something to watch; where it is, nothing.
    watched_now, watched_then = (beside(at, paths.facing(now)) for at in (now, then))
    return paths.block(watched_now).is_air and not paths.block(watched_then).is_air
