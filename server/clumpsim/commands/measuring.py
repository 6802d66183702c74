"""Steady drops, feeds and gauges."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.hoppers import describe_items
from clumpsim.commands.spelling import spell_item
from clumpsim.commands.supplies import read_supply, with_setting
from clumpsim.core.errors import InputError
from clumpsim.core.limits import COUNT_MAX, TICKS_PER_HOUR
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.base_world import BaseWorld
from clumpsim.engine.block_entities.feeds import PER_HOUR_MAX, PER_HOUR_MIN

_NAMED_MAX = 3  # of the items in a mix
_DROPS_PER_HOUR_MAX = 2**53  # the world has a lower limit, on all of them together
_COUNT_KEY = re.compile(r"[^\s=]+")


@command(
    {
        "drop": "Lists the steady drops",
        "drop add ITEM PER_HOUR X Y Z X Y Z [count=N]": "Drops items in a box, as a farm does",
        "drop remove N": "Removes one steady drop",
        "drop clear": "Removes all steady drops",
    }
)
def drop(reader: Reader) -> Command:
    def clear(context: Context) -> Reply:
        context.world.sources.clear()
        return Reply("Removed all drops")

    if reader.at_end:
        return Command("query", _show_drops)
    action = reader.choice(("add", "remove", "clear"))
    if action == "clear":
        return Command("world", clear)
    if action == "remove":
        return _removal(reader, "drop", lambda world: (world.sources.count, world.sources.remove))
    kind, per_hour = reader.item(), reader.number("PER_HOUR", PER_HOUR_MIN, _DROPS_PER_HOUR_MAX)
    corner, opposite, count = reader.position(centred=False), reader.position(centred=False), 1
    if not reader.at_end:
        reader.choice(("count",), _COUNT_KEY)
        reader.expect("=")
        count = reader.integer("count", 1, COUNT_MAX)

    def add(context: Context) -> Reply:
        sources = context.world.sources
        sources.add(kind, per_hour, corner.position(context), opposite.position(context), count)
        return Reply(f"Added drop {sources.count}")

    return Command("world", add)


def _show_drops(context: Context) -> Reply:
    world, drops, lines = context.world, [], []
    for number, source in enumerate(world.sources.rows[: world.sources.count], 1):
        item, per_hour = spell_item(world.kinds[int(source["kind"])]), float(source["per_hour"])
        low, high = source["low"].tolist(), source["high"].tolist()
        dropped = int(source["dropped"]) * int(source["count"])
        drops.append({"item": item, "per_hour": per_hour, "box": low + high, "dropped": dropped})
        lines.append(
            f"drop {number}, from {spell_place(low)} to {spell_place(high)}: "
            f"{per_hour:,.10g} {item} an hour, {dropped:,} so far"
        )
    return Reply("\n".join(lines) or "There are no drops", {"drops": drops})


def _removal(
    reader: Reader, name: str, find: Callable[[BaseWorld], tuple[int, Callable[[int], None]]]
) -> Command:
    """`find` gives how many the world has, and what removes one by its index."""
    number = reader.integer(f"the {name}'s number", 1, COUNT_MAX)

    def remove(context: Context) -> Reply:
        count, remove_at = find(context.world)
        if number > count:
            raise InputError(f"there is no {name} {number}: the world has {counted(count, name)}")
        remove_at(number - 1)
        return Reply(f"Removed {name} {number}")

    return Command("world", remove)


@command(
    {
        "feed": "Shows how many items each feed has offered, and how many were accepted",
        "feed add ITEMS PER_HOUR X Y Z [run=N] [timing=random] [limit=N]": "Offers items to a "
        "container, as a hopper above it would",
        "feed remove N": "Removes one feed; they count from 1, in the order that feed shows",
        "feed clear": "Removes all feeds",
    }
)
def feed(reader: Reader) -> Command:
    def show(context: Context) -> Reply:
        feeds = context.world.feeds.read()
        return Reply("\n".join(describe_feeds(feeds)) or "There are no feeds", {"feeds": feeds})

    def clear(context: Context) -> Reply:
        context.world.feeds.clear()
        return Reply("Removed all feeds")

    if reader.at_end:
        return Command("query", show)
    action = reader.choice(("add", "remove", "clear"))
    if action == "clear":
        return Command("world", clear)
    if action == "remove":
        return _removal(reader, "feed", lambda world: (len(world.feeds), world.feeds.remove))
    supply, per_hour = read_supply(reader), reader.number("PER_HOUR", PER_HOUR_MIN, PER_HOUR_MAX)
    place = reader.cell()
    while not reader.at_end:
        name, _, value = reader.word("a setting").partition("=")
        supply = with_setting(supply, name, value)

    def add(context: Context) -> Reply:
        context.world.feeds.add(supply, per_hour, cell := place.cell(context))
        return Reply(f"Feeding the container at {spell_place(cell)}")

    return Command("world", add)


@command(
    {
        "gauge": "Shows what has passed through each gauge",
        "gauge add X Y Z X Y Z": "Counts the items that pass through a box",
        "gauge reset": "Starts all gauges again from zero",
        "gauge remove N": "Removes one gauge",
        "gauge clear": "Removes all gauges",
    }
)
def gauge(reader: Reader) -> Command:
    def show(context: Context) -> Reply:
        gauges = context.world.gauges.read()
        lines = describe_gauges(gauges)
        return Reply("\n".join(lines) or "There are no gauges", {"gauges": gauges})

    def reset(context: Context) -> Reply:
        context.world.gauges.reset()
        return Reply("Reset all gauges")

    def clear(context: Context) -> Reply:
        context.world.gauges.clear()
        return Reply("Removed all gauges")

    if reader.at_end:
        return Command("query", show)
    action = reader.choice(("add", "reset", "remove", "clear"))
    if action == "remove":
        return _removal(reader, "gauge", lambda world: (len(world.gauges), world.gauges.remove))
    if action != "add":
        return Command("world", reset if action == "reset" else clear)
    corner, opposite = reader.position(centred=False), reader.position(centred=False)

    def add(context: Context) -> Reply:
        context.world.gauges.add(corner.position(context), opposite.position(context))
        return Reply(f"Added gauge {len(context.world.gauges)}")

    return Command("world", add)


def name_mix(items: str) -> str:
    """A feed's `item`, in short."""
    names = items.replace("minecraft:", "").split(",")
    return ", ".join(names) if len(names) <= _NAMED_MAX else f"{len(names):,} kinds of item"


def describe_feeds(feeds: Iterable[Mapping[str, Any]]) -> list[str]:
    lines = []
    for feed in feeds:
        inside = sum(feed.get("in_boxes", {}).values())
        lines.append(
            f"the feed of {name_mix(feed['item'])} at {spell_place(feed['pos'])}: "
            f"{feed['accepted']:,} of {feed['offered']:,} accepted"
            + (f", with {counted(inside, 'item')} inside" if inside else "")
        )
    return lines


def describe_gauges(gauges: Iterable[Mapping[str, Any]], average: bool = True) -> list[str]:
    lines = []
    for number, gauge in enumerate(gauges, 1):
        box = f"{spell_place(gauge['box'][:3])} to {spell_place(gauge['box'][3:])}"
        total = counted(gauge["items"], "item")
        if average:
            total += f", on average {gauge['per_hour']:,.0f} an hour since its start or reset"
        lines += [f"gauge {number}, from {box}: {total}", *describe_items(gauge)]
        if speed := gauge["mean_speed"]:
            per_second = speed * TICKS_PER_HOUR / 3600
            lines.append(f"  mean speed: {speed:.6g} blocks a tick, or {per_second:.4g} a second")
        if places := gauge["positions"]:
            ranges = zip("xyz", places["min"], places["max"], strict=True)
            lines.append(f"  positions: {', '.join(_describe_range(*each) for each in ranges)}")
    return lines


def _describe_range(axis: str, least: float, most: float) -> str:
    if least == most:
        return f"{axis} {least:.4f}"
    return f"{axis} {least:.4f} to {most:.4f} (spread {most - least:.3g})"
