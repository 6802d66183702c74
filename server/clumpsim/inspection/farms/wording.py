"""A found farm in words: what it is, and what was assumed of it."""

from collections.abc import Iterator, Mapping, Sequence

from clumpsim.core.geometry import Cell
from clumpsim.core.text import counted, spell_place
from clumpsim.inspection.farms.entries import Entry
from clumpsim.inspection.farms.found import PartKind
from clumpsim.inspection.farms.trial import ENDS_MAX, TrialPlan
from clumpsim.inspection.item_paths import ItemPaths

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


def describe_farm(paths: ItemPaths, main: Entry, parts: Mapping[PartKind, Sequence[Cell]]) -> str:
    filters, carts = parts.get("filter", ()), len(parts.get("cart", ()))
    hoppers = len(parts.get("collector", ())) + sum(map(paths.is_open, filters))
    if main.way == "cart":
        has_floor = paths.tracks.get((main.cell[0], main.cell[1] - 2, main.cell[2])) == main.node
        text = counted(carts, "hopper minecart") + (" under a floor" if has_floor else "")
    elif main.way == "hopper":
        text = (
            f"a floor of {hoppers:,} hoppers"
            if hoppers >= _FLOOR_MIN
            else counted(hoppers, "open hopper")
        )
    else:
        on_ice = sum(
            paths.name((x, y - 1, z)).endswith("ice") for x, y, z in parts.get("stream", ())
        )
        is_road = on_ice >= _ICE_ROAD_MIN and bool(filters)
        text = "a dropper and " if main.way == "dropper" else ""
        text += "an ice road over " if is_road else "a stream into "
        text += (
            counted(hoppers, "hopper")
            if hoppers or not carts
            else counted(carts, "hopper minecart")
        )
    return text + (f", with {counted(len(filters), 'filter')}" if filters else "")


def list_assumptions(
    paths: ItemPaths, plan: TrialPlan, entries: Sequence[Entry], setup: Sequence[str]
) -> Iterator[str]:
    main, others = entries[0], len(entries) - 1
    more = f", and at {counted(others, 'other place')}" if others else ""
    yield f"Items enter {_PLACES[main.way]}, at {spell_place(main.cell)}{more}."
    yield f"They are {_joined(plan.items)}, {_EVIDENCE[plan.evidence]}."
    end, others = plan.ends[0], len(plan.ends) - 1
    block = "loader's box" if end in paths.box_places else paths.name(end)
    more = f", or in {counted(others, 'other container')}" if others else ""
    arrival = "leave the hopper" if block == "hopper" else f"are in the {block}"
    yield f"They have arrived once they {arrival} at {spell_place(end)}{more}."
    if plan.has_more_ends:
        yield f"It has more such ends, and only the first {ENDS_MAX} are counted."
    if any(command.startswith("fill") for command in setup):
        yield "Its stream was saved without banks, so glass is put on both sides."
    if any(command.startswith("use") for command in setup):
        yield "The lever of its clock is flipped first."


def _joined(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
