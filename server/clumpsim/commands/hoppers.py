"""Droppers and hopper counters."""

from collections.abc import Mapping
from typing import Any

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.counter_sites import (
    ALL_TAKEN,
    counter_cells,
    describe_counter,
    name_block,
    why_nothing_passes,
)
from clumpsim.commands.open_ends import close_open_ends
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.base_world import BaseWorld
from clumpsim.gamedata.traits import COLOURS


@command({"dropper X Y Z": "Fires a dropper or dispenser once"})
def dropper(reader: Reader) -> Command:
    place = reader.cell()

    def fire(context: Context) -> Reply:
        cell = place.cell(context)
        fired = context.world.fire_dropper(cell)
        outcome = "fired" if fired else "is empty"
        return Reply(f"The dropper at {spell_place(cell)} {outcome}", {"fired": fired})

    return Command("world", fire)


@command(
    {
        "counter [COLOUR]": "Shows the totals of one counter, or of all, and their averages",
        "counter [COLOUR] reset": "Starts one counter, or all, again from zero",
        "counter COLOUR at X Y Z": "Counts what a hopper passes on, or what reaches a container",
        "counter add X Y Z": "The same with the first free colour. A hopper that leads nowhere "
        "gets a barrel, and the counter goes there",
        "counter COLOUR remove": "Takes a counter off its container",
    }
)
def counter(reader: Reader) -> Command:
    word = None if reader.at_end else reader.choice((*COLOURS, "reset", "add"))
    if word == "add":
        return _add_counter(reader)
    colour = None if word == "reset" else word

    def show(context: Context) -> Reply:
        counters = context.world.counters.read()
        chosen = {name: counters[name] for name in counters if colour in (None, name)}
        nothing = f"Nothing counted yet; a hopper that faces {colour or 'any'} wool counts items"
        return Reply("\n".join(describe_counters(chosen)) or nothing, {"counters": chosen})

    def reset(context: Context) -> Reply:
        context.world.counters.reset(colour)
        return Reply(f"Reset the {colour} counter" if colour else "Reset all counters")

    if colour and not reader.at_end:
        word = reader.choice(("reset", "at", "remove"))
        if word != "reset":
            return _attach_counter(colour, reader) if word == "at" else _remove_counter(colour)
    return Command("world", reset) if word == "reset" else Command("query", show)


def _attach_counter(colour: str, reader: Reader) -> Command:
    place = reader.cell()

    def attach(context: Context) -> Reply:
        world, cell = context.world, place.cell(context)
        _require_container(world, cell)
        for other, its_colour in world.counters.attached.items():
            if other == cell or its_colour == colour:
                raise InputError(f"the {its_colour} counter is at {spell_place(other)} already")
        world.attach_counters({cell: colour})
        return Reply(f"The {colour} counter now counts at {spell_place(cell)}")

    return Command("world", attach)


def _add_counter(reader: Reader) -> Command:
    place = reader.cell()

    def add(context: Context) -> Reply:
        world, cell = context.world, place.cell(context)
        _require_container(world, cell)
        lines, taken = world.hopper_lines(), counter_cells(world)
        for colour, cells in taken.items():
            if counted_at := set(cells).intersection(lines.halves(cell)):
                raise InputError(
                    f"the {colour} counter is at {spell_place(min(counted_at))} already"
                )
        free = [colour for colour in COLOURS if colour not in taken]
        if not free:
            raise InputError(ALL_TAKEN)
        leads_nowhere = any(why_nothing_passes(lines, cell)) and not lines.outlets(cell)
        is_open = leads_nowhere and lines.faced(cell) not in world.counters.attached
        notes = list(close_open_ends([lines.faced(cell)], world)) if is_open else []
        if notes and lines.is_locked(cell):
            notes.append(f"nothing arrives there while {name_block(lines, cell)} is locked")
        cell = lines.faced(cell) if notes else cell
        world.counters.reset(free[0])
        world.attach_counters({cell: free[0]})
        said = "; ".join([*notes, *describe_counter(world.hopper_lines(), cell, free[0])])
        return Reply(said.capitalize(), {"colour": free[0], "pos": list(cell)})

    return Command("world", add)


def _remove_counter(colour: str) -> Command:
    def remove(context: Context) -> Reply:
        world = context.world
        cells = [cell for cell, its in world.counters.attached.items() if its == colour]
        if not cells:
            is_wool = colour in counter_cells(world)
            hint = "; a hopper counts for as long as it faces wool" if is_wool else ""
            raise InputError(f"no container has the {colour} counter{hint}")
        for cell in cells:
            world.detach_counter(cell)
        return Reply(f"Removed the {colour} counter")

    return Command("world", remove)


def _require_container(world: BaseWorld, cell: Cell) -> None:
    if not world.blocks.traits["slots"][world.blocks.get(*cell)]:
        raise InputError(f"a counter needs a container, and there is none at {spell_place(cell)}")


def describe_counters(counters: Mapping[str, Mapping[str, Any]], average: bool = True) -> list[str]:
    """The average includes the time that a line took to fill, so it is not the farm's rate."""
    lines = []
    for colour, figures in counters.items():
        total = counted(figures["items"], "item")
        if average:
            total += f", on average {figures['per_hour']:,.0f} an hour since its start or reset"
        caveat = f" (incomplete: {figures['incomplete']})" if "incomplete" in figures else ""
        lines.append(f"{colour} counter: {total}{caveat}")
        lines += describe_items(figures)
    return lines


def describe_items(figures: Mapping[str, Any]) -> list[str]:
    """What a counter or a gauge has counted, a line for each item."""
    return [
        f"  {item.removeprefix('minecraft:')}{where}: {count:,}"
        for key, where in (("by_item", ""), ("in_boxes", " in boxes"))
        for item, count in figures.get(key, {}).items()
    ]
