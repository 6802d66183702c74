"""A found farm in words: what it is, and what was assumed of it."""

from collections.abc import Iterator, Mapping, Sequence

from clumpsim.core.geometry import DOWN, Cell, beside
from clumpsim.core.text import counted, list_names, spell_place
from clumpsim.importers.anvil.dimensions import OVERWORLD
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.found import PartKind
from clumpsim.inspection.farms.trial import ENDS_MAX, TrialPlan
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.stacks import short

Parts = Mapping[PartKind, Sequence[Cell]]

_FLOOR_MIN = 4  # hoppers
_ICE_ROAD_MIN = 16  # blocks
_PLACES = {
    "stream": "near the head of the stream",
    "dropper": "the stream behind a dropper",
    "hopper": "on the open hoppers",
    "cart": "above the hopper minecart's way",
}
_EVIDENCE = {
    "filters": "which its filters pass",
    "machines": "which its machines take",
    "storage": "which its storage holds",
    "ground": "which lies about there",
    "default": "since nothing shows what it collects",
}


def spell_site(place: Cell, dimension: str | None) -> str:
    is_usual = dimension is None or dimension == OVERWORLD
    return spell_place(place) + ("" if is_usual else f" in {short(str(dimension))}")


def describe_farm(paths: ItemPaths, main: FarmEntry, parts: Parts) -> str:
    collectors, carts = _collectors(paths, parts), len(parts.get("cart", ()))
    wet = sum(map(paths.takes_from_stream, collectors))
    dry, filters = len(collectors) - wet, len(parts.get("filter", ()))
    on_ice = sum(paths.name(beside(cell, DOWN)).endswith("ice") for cell in parts.get("stream", ()))
    stream = "an ice road over " if on_ice >= _ICE_ROAD_MIN and filters else "a stream into "
    stream += counted(wet, "hopper") if wet else counted(carts, "hopper minecart")
    if main.way == "cart":
        has_floor = paths.has_shape(main.cell) or paths.has_shape(beside(main.cell, DOWN))
        text = counted(carts, "hopper minecart") + (" under a floor" if has_floor else "")
    elif main.way == "hopper":
        text = f"a floor of {dry:,} hoppers" if dry >= _FLOOR_MIN else counted(dry, "open hopper")
    else:
        text = f"a dropper and {stream}" if main.way == "dropper" else stream
    has_water = any(map(paths.water_level, parts.get("stream", ())))
    if main.way in ("cart", "hopper") and wet and has_water:
        text += f", then {stream}"
    return text + (f", with {counted(filters, 'filter')}" if filters else "")


def list_assumptions(
    paths: ItemPaths,
    plan: TrialPlan,
    entries: Sequence[FarmEntry],
    parts: Parts,
    setup: Sequence[str],
) -> Iterator[str]:
    main, others = entries[0], len(entries) - 1
    more = f", and at {counted(others, 'other place')}" if others else ""
    yield f"Items enter {_PLACES[main.way]}, at {spell_place(main.place)}{more}."
    yield f"They are {list_names(plan.items)}, {_EVIDENCE[plan.evidence]}."
    end, others = plan.ends[0], len(plan.ends) - 1
    block = "loader's box" if end in paths.box_places else paths.name(end)
    more = f", or in {counted(others, 'other container')}" if others else ""
    arrival = "leave the hopper" if block == "hopper" else f"are in the {block}"
    yield f"They have arrived once they {arrival} at {spell_place(end)}{more}."
    if plan.has_more_ends:
        yield f"It has more such ends, and only the first {ENDS_MAX} are counted."
    if droppers := [cell for cell in parts.get("dropper", ()) if cell not in plan.ends]:
        yield (
            f"Its droppers, such as the one at {spell_place(droppers[0])}, fire by themselves, "
            "and wait for no batch, box or player."
        )
    if any(command.startswith("setblock") for command in setup):
        yield "Its stream is covered with glass where the items enter, lest they hop out."
    if any(command.startswith("fill") for command in setup):
        yield "Its stream was saved without banks, so glass is put on both sides."
    if any(command.startswith("use") for command in setup):
        yield "The lever of its clock is flipped first."


def _collectors(paths: ItemPaths, parts: Parts) -> list[Cell]:
    return [*parts.get("collector", ()), *filter(paths.is_open, parts.get("filter", ()))]
