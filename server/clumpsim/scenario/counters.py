"""Attaching a scenario's counters to its world, and saying what each will count."""

from clumpsim.commands.counter_sites import ALL_TAKEN, counter_cells, describe_counter, name_block
from clumpsim.commands.open_ends import close_open_ends
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell
from clumpsim.core.text import spell_place
from clumpsim.engine.world import World
from clumpsim.gamedata.traits import COLOURS
from clumpsim.scenario.model import Scenario


def attach_counters(scenario: Scenario, world: World) -> list[str]:
    """Gives each the first colour that no wool counter uses. Returns the notes on them."""
    notes = list(close_open_ends(scenario.counters, world))
    lines = world.hopper_lines()
    free = _free_colours(scenario, world)
    colours: dict[Cell, str] = {}
    for cell in scenario.counters:
        if not (lines.is_container(cell) or lines.is_box_site(cell)):
            raise InputError(f"{scenario.name}: {_describe_miss(world, cell)}")
        if wool := lines.wool_colour(cell):
            name = name_block(lines, cell)
            notes.append(f"{name} faces {wool} wool, so it is the {wool} counter already")
        elif not any(half in colours for half in lines.halves(cell)):
            if not free:
                raise InputError(ALL_TAKEN)
            colours[cell] = free.pop(0)
            notes += describe_counter(lines, cell, colours[cell])
    world.attach_counters(colours)
    return notes


def _free_colours(scenario: Scenario, world: World) -> list[str]:
    """Wool that a later step places may become a counter, so its colour is not free either."""
    texts = [command.text for step in scenario.steps if step.at for _, command in step.commands]
    later = " ".join(texts).lower().replace("minecraft:", "")
    used = counter_cells(world)
    return [colour for colour in COLOURS if colour not in used and f" {colour}_wool" not in later]


def _describe_miss(world: World, cell: Cell) -> str:
    lines = world.hopper_lines()
    cells, hint = world.containers.stock()["cell"], "there is none after the steps of tick 0"
    if len(cells):
        x, y, z = cells[((cells.astype(float) - cell) ** 2).sum(axis=1).argmin()].tolist()
        hint = f"the nearest is {name_block(lines, (x, y, z))}"
    return (
        f"a counter at {spell_place(cell)} needs a hopper or another container, "
        f"not {lines.name(cell)}; {hint}"
    )
