"""What viewers are told of a world's set-up, and of the rates that it measures."""

from collections.abc import Mapping, Sequence

from clumpsim.commands import Reply
from clumpsim.commands.measuring import name_mix
from clumpsim.commands.spelling import spell_item
from clumpsim.core.geometry import Cell
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.world import World
from clumpsim.gamedata.traits import COLOURS
from clumpsim.measuring import TOTAL, Flow, Rate, headline, warnings_about
from clumpsim.measuring.filters import find_filters
from clumpsim.measuring.holdings import take_holdings
from clumpsim.measuring.judging import NO_INFLOW, TOO_SHORT
from clumpsim.measuring.live import FIRST_RATE_TICKS, LiveResults
from clumpsim_client.wire import Message

LISTED_MAX = 256  # of each type of thing


def describe_placed(world: World, counters: Mapping[str, Sequence[Cell]]) -> Message:
    """`counters` may be a little old, so only its hoppers that face wool are taken from it."""
    sources = world.sources.rows[: min(world.sources.count, LISTED_MAX)]
    feeds = world.feeds.rows[["per_hour", "x", "y", "z"]][:LISTED_MAX].tolist()
    lines, attached = world.hopper_lines(), world.counters.attached
    at_wool = [
        {"colour": colour, "pos": list(cell), "wool": list(lines.faced(cell))}
        for colour, cells in counters.items()
        for cell in cells[: LISTED_MAX // len(COLOURS)]
        if lines.wool_colour(cell) == colour and cell not in attached
    ]
    return {
        "drops": [
            {
                "item": name_mix(world.kinds[int(source["kind"])].item),
                "per_hour": float(source["per_hour"]),
                "box": [*source["low"].tolist(), *source["high"].tolist()],
            }
            for source in sources
        ],
        "feeds": [
            {"item": name_mix(supply.items), "per_hour": per_hour, "pos": cell}
            for supply, (per_hour, *cell) in zip(world.feeds.supplies, feeds, strict=False)
        ],
        "counters": [
            *({"colour": name, "pos": list(cell), "wool": None} for cell, name in attached.items()),
            *at_wool,
        ],
        "gauges": [
            {"box": [*one["low"].tolist(), *one["high"].tolist()]} for one in world.gauges.rows
        ],
        "unlisted": world.sources.count - len(sources) + len(world.feeds) - len(feeds),
    }


def describe_rates(results: LiveResults, since: int) -> Message:
    rates: Message = {"since": since, "first_at": since + FIRST_RATE_TICKS, "flow": None}
    if results.flow:
        rates["flow"] = _describe_flow(results.flow, results.despawned) | {
            "gauges": list(map(_reworded, results.gauges))
        }
    return {"rates": rates, "backed_up": list(map(list, results.backed_up[:LISTED_MAX]))}


def list_filters(world: World) -> Reply:
    """The page takes their items as a new feed's."""
    found = find_filters(world, world.hopper_lines(), take_holdings(world))[:LISTED_MAX]
    items = {one.cell: spell_item(one.stacks[0][0]) for one in found}
    message = "\n".join(f"{spell_place(cell)}: {item}" for cell, item in items.items())
    filters = [{"pos": list(cell), "item": item} for cell, item in items.items()]
    return Reply(message or "No hopper is set up as a filter", {"filters": filters})


def _describe_flow(flow: Flow, despawned: int) -> Message:
    rates = {where: _reworded(rate) for where, rate in flow["rates"].items()}
    delivered = rates.pop(TOTAL)
    only_loaded = "loaded" in flow and not delivered["per_hour"]
    backs_up = flow["backups"] and not flow["only_spills"]
    warnings = [*([headline(flow)] if backs_up else []), *warnings_about(flow)]
    if despawned:
        warnings.append(f"{counted(despawned, 'item')} despawned in that time.")
    return {
        "window": flow["window"],
        "inflow_per_hour": flow["inflow_per_hour"],
        "full_feed": "full_feed" in flow,
        "delivered": _reworded(flow["loaded"]) if only_loaded else delivered,
        "only_loaded": only_loaded,
        "counters": rates,
        "warnings": [text.replace("--counter", "A counter at") for text in warnings],
    }


def _reworded(rate: Rate) -> Rate:
    """Without advice on options, since a served world goes on by itself."""
    why_none = rate["why_none"]
    if why_none == NO_INFLOW:
        why_none = "No new items arrive. Add a drop box or a feed."
    elif why_none:
        why_none = why_none.replace(TOO_SHORT, "Still settling").partition(" Try --ticks")[0]
    return {**rate, "why_none": why_none}
