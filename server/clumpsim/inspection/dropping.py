"""Where on a stream to drop items, so that they go down it."""

from clumpsim.core.geometry import UP, Cell, beside
from clumpsim.core.text import spell_place
from clumpsim.inspection.blueprint import SIDES
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.streams import follow_item, is_narrow

_SHALLOW = 4  # from this level on, water lifts the hop of a drop by too little to clear a bank


def calm_spot(paths: ItemPaths, head: Cell) -> Cell:
    """The first flowing water from which a drop neither hops out nor catches on a ladder.

    It lies before anything that collects items or aligns them. If there is no such place, it is
    the shallowest water there.
    """
    flowing: list[Cell] = []
    seen: set[Cell] = set()
    is_past_ladder = False
    for cell, _ in follow_item(paths, head, None):
        if cell in seen or any(is_narrow(paths, beside(cell, side)) for side in SIDES):
            break
        seen.add(cell)
        if paths.water_level(cell):
            if is_past_ladder:
                flowing, is_past_ladder = [], False
            flowing.append(cell)
        is_past_ladder |= paths.name(cell) == "ladder"
        if not paths.onward.get(cell, set()) <= paths.loose_ways:
            break
    calm = (cell for cell in flowing if _holds_drops(paths, cell))
    shallowest = max(flowing, key=lambda cell: paths.water_level(cell) or 0, default=head)
    return next(calm, shallowest)


def lid_over(paths: ItemPaths, cell: Cell) -> list[str]:
    """The commands that cover a stream at this cell, if drops would hop out of it."""
    if _holds_drops(paths, cell):
        return []
    near = (cell, *(beside(cell, side) for side in SIDES))
    above = (beside(at, UP) for at in near if not paths.has_shape(at))
    return [f"setblock {spell_place(at)} glass strict" for at in above if paths.block(at).is_air]


def _holds_drops(paths: ItemPaths, cell: Cell) -> bool:
    banks = filter(paths.has_shape, (beside(cell, side) for side in SIDES))
    is_walled = all(paths.has_shape(beside(bank, UP)) for bank in banks)
    is_shallow = (paths.water_level(cell) or 0) >= _SHALLOW
    return is_walled or is_shallow or paths.has_shape(beside(cell, UP))
