"""All commands by name. Parsing, `help` and the manual's table follow from it."""

import copyreg
import importlib
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache

from rich.cells import cell_len

from clumpsim.commands.model import Command
from clumpsim.commands.reader import Reader
from clumpsim.core.errors import InputError, suggestion
from clumpsim.gamedata import tables
from clumpsim.nbt.tags import TextError

LINE_CHARACTERS_MAX = 2**18
_CAUSE_CHARACTERS_MAX = 400
_SHOWN_BEFORE, _SHOWN_AFTER = 60, 30
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")

Parser = Callable[[Reader], Command]


@dataclass(frozen=True)
class Definition:
    forms: Mapping[str, str]  # each usage, and what it does
    parser: Parser


_registered: dict[str, Definition] = {}


def command(forms: Mapping[str, str]) -> Callable[[Parser], Parser]:
    """Registers the function that reads the arguments of a command.

    `forms` maps each usage to its meaning; their common first word is the command's name.
    """

    def register(parser: Parser) -> Parser:
        (name,) = {usage.split()[0] for usage in forms}
        _registered[name] = Definition(forms, parser)
        return parser

    return register


@cache
def definitions() -> Mapping[str, Definition]:
    package = importlib.import_module("clumpsim.commands")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    return dict(sorted(_registered.items()))


def parse(line: str) -> Command:
    """The command on a line. An InputError shows the line, with a caret under the fault."""
    if len(line) > LINE_CHARACTERS_MAX:
        raise InputError(f"a command may have {LINE_CHARACTERS_MAX} characters, not {len(line)}")
    reader = Reader(line.removeprefix("\ufeff").strip())
    try:
        parsed = read_arguments(read_name(reader), reader)
    except InputError as error:
        offset = error.offset if isinstance(error, TextError) else reader.start
        cause = _CONTROL.sub(" ", str(error)[:_CAUSE_CHARACTERS_MAX])
        raise InputError(f"{cause}\n{_point_at(reader.text, offset)}") from None
    return replace(parsed, text=reader.text, notes=tuple(dict.fromkeys(reader.notes)))


# A command's action is a closure, so a command goes to another process as its text.
copyreg.pickle(Command, lambda parsed: (parse, (parsed.text,)))


def read_arguments(name: str, reader: Reader) -> Command:
    """Reads the rest of the line as the arguments of this command."""
    parsed = definitions()[name].parser(reader)
    if not reader.at_end:
        raise TextError(f"unexpected text after the command; see help {name}", reader.cursor)
    return parsed if parsed.name else replace(parsed, name=name)


def read_name(reader: Reader) -> str:
    reader.symbol("/")
    word = reader.word("a command; help lists them")
    name = word.lower().removeprefix("minecraft:")
    if name not in definitions():
        if name in tables()["commands"]:
            raise reader.error(f"the game's {name} is not simulated; help lists the commands")
        hint = suggestion(name, definitions()) or "; help lists the commands"
        raise reader.error(f"unknown command {word[:100]}{hint}")
    return name


def _point_at(line: str, offset: int) -> str:
    first, last = max(0, offset - _SHOWN_BEFORE), offset + _SHOWN_AFTER
    before = ("..." if first else "") + _CONTROL.sub(" ", line[first:offset])
    after = _CONTROL.sub(" ", line[offset:last]) + ("..." if last < len(line) else "")
    return f"  {before}{after}\n  {' ' * cell_len(before)}^"
