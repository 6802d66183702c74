"""The options of a first `replay` of a build: something to feed it, and where to count."""

from collections.abc import Iterator, Mapping, Sequence

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import bare_id, spell_place
from clumpsim.inspection.blueprint import FURNACES
from clumpsim.inspection.dropping import calm_spot
from clumpsim.inspection.filters import ItemFilter
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.ports import InputPort, OutputPort
from clumpsim.inspection.starting import describe_needs, starting_commands
from clumpsim.nbt.components import items_in

_HOPPER_SPEED = 9000
_SUPPLY_RATE = 1000  # of boxes: far more than is used, so that the first comes soon
_LONG_WAY = 1000  # blocks
_FEEDS_MAX = 8
_OUTPUTS_MAX = 6
ANY_ITEM = "cobblestone"  # it stacks, and a furnace smelts it
ACCEPTED = {"smoker": "potato", "blast_furnace": "raw_iron", "composter": "wheat"}


def suggest_run(
    paths: ItemPaths,
    inputs: Sequence[InputPort],
    outputs: Sequence[OutputPort],
    filters: Mapping[Cell, ItemFilter],
) -> tuple[list[str], list[str]]:
    """The options, and what else the build may need. Both are empty if no input is likely."""
    if not inputs or inputs[0].way == "idle" or inputs[0].takes not in ("items", "filled boxes"):
        return [], []
    main = inputs[0]
    item = _choose_item(paths, main, filters)
    barred = {cell for cell, one in filters.items() if one.passed and not one.passes(item)}
    reach = paths.reach(main.cell, avoiding=barred)
    fed = [main, *_companions(paths, main, inputs, set(reach))][:_FEEDS_MAX]
    ends = {output.cell: output for output in outputs}
    measured = [ends.pop(cell) for cell in reach if cell in ends]
    if any(paths.name(cell).endswith("rail") for cell in reach):
        # Carts also leave their track, so any end of a line may get what they carry.
        measured += [output for output in ends.values() if output.way == "open end"]
    # A box takes over ten minutes to fill, and a long stream minutes to pass.
    is_slow = not paths.box_places.isdisjoint(reach) or len(reach) > _LONG_WAY
    commands = starting_commands(paths, main, set(reach), item)
    options = [
        *(word for command in commands for word in ("--run", command)),
        *(word for one in fed for word in _supply(paths, one, item)),
        *(word for output in measured[:_OUTPUTS_MAX] for word in _measurement(paths, output)),
        *(["--ticks", str(TICKS_PER_HOUR)] if is_slow else []),
    ]
    return options, describe_needs(paths, inputs, set(reach))


def _choose_item(paths: ItemPaths, main: InputPort, filters: Mapping[Cell, ItemFilter]) -> str:
    """One that the machine accepts."""
    for kind, _ in paths.stacks(main.cell):
        if main.takes == "filled boxes" and (packed := items_in(kind)):
            return bare_id(packed.most_common(1)[0][0])
    for cell in main.reach:
        # Items do not pass through a chest that lists them; a hopper or a cart draws from it.
        lists = (at for at in sorted(paths.back.get(cell, ())) if not paths.lines.is_hopper(at))
        for at in (cell, *lists):
            for kind, _ in filters[at].passed if at in filters else ():
                if not kind.components:
                    return bare_id(kind.item)
        if paths.name(cell) in ACCEPTED and cell not in paths.box_places:
            return ACCEPTED[paths.name(cell)]
    return ANY_ITEM


def _companions(
    paths: ItemPaths, main: InputPort, inputs: Sequence[InputPort], reach: set[Cell]
) -> Iterator[InputPort]:
    """The other inputs of the main one's loader, and the supplies that its machines need."""
    loaders = reach & paths.box_places
    if len(loaders) == 1 and main.takes == "items" and main.way != "stream":
        yield from (
            one
            for one in inputs[1:]
            if (one.takes, one.way) == (main.takes, main.way) and not loaders.isdisjoint(one.reach)
        )
    for intake in ("empty boxes", "fuel"):
        served: set[Cell] = set()
        for one in inputs:
            machines = {cell for cell in one.reach if cell in reach and _is_machine(paths, cell)}
            if one.takes == intake and machines - served:
                served |= machines
                yield one


def _is_machine(paths: ItemPaths, cell: Cell) -> bool:
    return cell in paths.box_places or paths.name(cell) in FURNACES


def _supply(paths: ItemPaths, port: InputPort, item: str) -> list[str]:
    if port.way == "stream":
        x, y, z = calm_spot(paths, port.cell)
        return ["--drop", item, str(_HOPPER_SPEED), *_words((x, y, z), (x + 1, y, z + 1))]
    what, rate = {
        "items": (item, _HOPPER_SPEED),
        "filled boxes": (f"box={item}", _SUPPLY_RATE),
        "empty boxes": ("shulker_box", _SUPPLY_RATE),
        "fuel": ("coal", _HOPPER_SPEED),
    }[port.takes]
    return ["--feed", what, str(rate), *_words(port.cell)]


def _measurement(paths: ItemPaths, output: OutputPort) -> list[str]:
    x, y, z = output.cell
    if output.way == "loose":
        return ["--gauge", *_words((x, y, z), (x + 1, y + 1, z + 1))]
    if output.way == "open end":
        return ["--counter", *_words(paths.ahead(output.cell))]
    is_stuck = paths.lines.is_hopper(output.cell)  # a counter there would count what it passes on
    return [] if is_stuck else ["--counter", *_words(output.cell)]


def _words(*cells: Cell) -> list[str]:
    return [word for cell in cells for word in spell_place(cell).split()]
