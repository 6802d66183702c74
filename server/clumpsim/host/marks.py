"""A run's recorded commands, summed up for a timeline."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from clumpsim.commands import parse
from clumpsim.core.errors import InputError
from clumpsim.scenario.model import Past
from clumpsim_client.wire import Message

MARKS_MAX = 200
QUOTED_COMMANDS_MAX = 4  # of one mark
QUOTED_CHARACTERS_MAX = 160


def timeline_marks(past: Past, last: int) -> list[Message]:
    """One mark for each equal stretch of the ticks 0 to `last` in which commands run."""
    stretches = groupby(_played(past, last), lambda command: command[0] * MARKS_MAX // (last + 1))
    return [_mark(list(commands)) for _, commands in stretches]


def _played(past: Past, last: int) -> Iterator[tuple[int, str]]:
    for tick, text in past.commands:
        if tick <= last and not (past.pinned and _rule_set_by(text) in past.pinned):
            yield tick, text


def _rule_set_by(text: str) -> str | None:
    if "gamerule" in text.lower():  # parsing every command of a long run would take seconds
        with suppress(InputError):
            return parse(text).sets_rule
    return None


def _mark(commands: list[tuple[int, str]]) -> Message:
    # A walk is hundreds of commands, which must not crowd out the others.
    chosen = sorted(commands, key=lambda command: command[1].startswith("player "))
    quoted = sorted(chosen[:QUOTED_COMMANDS_MAX], key=lambda command: command[0])
    return {
        "tick": commands[0][0],
        "count": len(commands),
        "commands": [(tick, _shortened(text)) for tick, text in quoted],
    }


def _shortened(text: str) -> str:
    return text if len(text) <= QUOTED_CHARACTERS_MAX else f"{text[: QUOTED_CHARACTERS_MAX - 1]}…"
