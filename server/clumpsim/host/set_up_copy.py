"""The reply to `setup`: a scenario and a sweep's command line that measure the same again."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from clumpsim.commands import Reply
from clumpsim.commands.counter_sites import counter_cells
from clumpsim.commands.spelling import spell_number
from clumpsim.core.errors import InputError
from clumpsim.core.text import counted
from clumpsim.gamedata.traits import COLOURS
from clumpsim.measuring.supplies import find_supplies
from clumpsim.scenario import Run, Scenario
from clumpsim.scenario.set_up import PAUSE_TICKS_MAX, set_up_of
from clumpsim.scenario.writing import as_options, as_toml, imported_file

SCENARIO_FILE = "setup.toml"
RATE_FACTORS = (0.5, 1, 1.5)  # of the present inflow, for the sweep to try
_BYTES_MAX = 400_000  # the reply has the text twice, and must fit in one message


def copy_set_up(run: Run, measured_ticks: int) -> Reply:
    scenario = set_up_of(run, measured_ticks)
    rules_differ = bool(run.scenario.pinned or run.edits().roles["rule"])
    options, notes = as_options(scenario, with_rules=rules_differ), list(_notes(run, scenario))
    if options is None:
        notes.append(f"The sweep needs the scenario, saved as {SCENARIO_FILE}.")
    text = as_toml(scenario)
    sweep = shlex.join(["clumpsim", "sweep", *(options or [SCENARIO_FILE]), *_swept(run, scenario)])
    if re.search("[\ud800-\udfff]", text + sweep):
        raise InputError("the path of the source is not UTF-8 text; rename it")
    if len((text + sweep).encode()) > _BYTES_MAX:
        raise InputError("the set-up is too long to copy; replay and sweep take the run's own file")
    message = "\n".join([text, f"# {sweep}", *(f"# {note}" for note in notes)])
    return Reply(message, {"scenario": text, "sweep": sweep, "notes": notes})


def _swept(run: Run, scenario: Scenario) -> list[str]:
    """The options that try other rates or, if a feed stops, other places."""
    supplies = find_supplies(run.world).fed_cells  # --rate leaves these as they are
    feeds = [feed for feed in scenario.feeds if feed.cell not in supplies]
    feeds = feeds if feeds or scenario.drops else list(scenario.feeds)
    total = sum(feed.per_hour for feed in feeds) + sum(drop.per_hour for drop in scenario.drops)
    if not total or any(feed.supply.limit for feed in feeds):
        return ["--places", "3"]
    separator = "," if total * RATE_FACTORS[0] >= 1000 else ", "  # 250,500 would be one number
    return ["--rate", separator.join(spell_number(total * factor) for factor in RATE_FACTORS)]


def _notes(run: Run, scenario: Scenario) -> Iterator[str]:
    """Where the copy differs from the served world."""
    if scenario.imported and not Path(imported_file(scenario)).is_absolute():
        yield "A run's file does not keep the folder of its source. Put the right path in source."
    edits = run.edits()
    if edits.kept and edits.kept[-1][0]:
        yield (
            "Your commands run in their order: those that build at tick 0, and later ones at most "
            f"{PAUSE_TICKS_MAX} ticks apart."
        )
    if left_out := edits.roles["burst"] + edits.roles["player"]:
        yield f"Left out: {counted(left_out, 'command')} for bursts and players."
    attached = run.world.counters.attached
    wool = {name for name, cells in counter_cells(run.world).items() if cells - attached.keys()}
    free = (colour for colour in COLOURS if colour not in wool)
    for now, then in zip(attached.values(), free, strict=False):
        if now != then:
            yield f"The {now} counter is the {then} one in the copy."
