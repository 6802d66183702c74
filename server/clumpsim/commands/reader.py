"""Reads a command's arguments from left to right.

An InputError raised while a command is parsed points at the argument that was read last.
"""

import math
import re
from collections.abc import Collection
from typing import TypeVar

from clumpsim.commands.coordinates import Coordinates
from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.limits import BORDER, COUNT_MAX, ENTITY_Y_LIMIT, Y_MAX, Y_MIN
from clumpsim.gamedata.items import Kind, describe_modded, item_id
from clumpsim.nbt import snbt
from clumpsim.nbt.stacks import item_kind
from clumpsim.nbt.tags import Tag, TextError

TICKS_MAX = COUNT_MAX
NAME = re.compile(r"[^\s\[\]{},=]+")  # up to the next punctuation

_SPACE = re.compile(r"\s*")
_WORD = re.compile(r"\S+")
_NUMBER = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_TICKS_IN = {"t": 1, "s": 20, "d": 24000}

Option = TypeVar("Option", bound=str)


def to_number(text: str, what: str, low: float, high: float) -> float:
    plain = text.replace("\N{MINUS SIGN}", "-")  # as wikis print it
    if not _NUMBER.fullmatch(plain) or not low <= float(plain) <= high:
        raise InputError(f"{what} must be a number from {low:.12g} to {high:.12g}, not {text[:40]}")
    return float(plain) + 0.0


def to_ticks(text: str, what: str, low: int = 0, high: int = TICKS_MAX) -> int:
    """A time, such as `100`, `100t`, `5s` or `0.5d`."""
    unit = text[-1:].lower()
    number = text[:-1] if unit in _TICKS_IN else text
    ticks = float(number) * _TICKS_IN.get(unit, 1) if _NUMBER.fullmatch(number) else math.nan
    if not low <= ticks <= high:
        raise InputError(
            f"{what} must be {low} to {high} ticks, written as 100, 5s or 1d, not {text[:40]}"
        )
    return math.floor(ticks + 0.5)


class Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.cursor = 0
        self.start = 0  # of the argument read last
        self.notes: list[str] = []  # warnings that are added to the reply

    def error(self, cause: str) -> TextError:
        return TextError(cause, self.start)

    def note_item(self, kind: Kind) -> Kind:
        if note := describe_modded(kind.item):
            self.notes.append(note)
        return kind

    @property
    def at_end(self) -> bool:
        return not self.peek()

    def peek(self) -> str:
        """The next character after any blanks, or an empty string at the end."""
        if blanks := _SPACE.match(self.text, self.cursor):
            self.cursor = blanks.end()
        return self.text[self.cursor : self.cursor + 1]

    def touches(self, character: str) -> bool:
        """Whether this character follows with no blank before it."""
        return self.text.startswith(character, self.cursor)

    def symbol(self, character: str) -> bool:
        """Skips this character if it comes next."""
        found = self.peek() == character
        self.cursor += found
        return found

    def expect(self, character: str, wanted: str = "") -> None:
        if not self.symbol(character):
            raise TextError(f"expected {wanted or character}", self.cursor)

    def word(self, what: str, pattern: re.Pattern[str] = _WORD) -> str:
        self.peek()
        self.start = self.cursor
        match = pattern.match(self.text, self.cursor)
        if not match:
            raise self.error(f"expected {what}")
        self.cursor = match.end()
        return match[0]

    def accept(self, keyword: str) -> bool:
        """Skips this word if it comes next."""
        cursor = self.cursor
        if not self.at_end and self.word(keyword).lower() == keyword:
            return True
        self.cursor = cursor
        return False

    def choice(self, options: Collection[Option], pattern: re.Pattern[str] = _WORD) -> Option:
        """One of these lower-case words."""
        *others, last = options
        listed = f"{', '.join(others)} or {last}" if others else last
        word = self.word(listed, pattern)
        bare = word.lower().removeprefix("minecraft:")
        for option in options:
            if option == bare:
                return option
        raise self.error(f"expected {listed}, not {word[:40]}{suggestion(bare, options)}")

    def switch(self) -> bool:
        return self.choice(("on", "off", "true", "false")) in ("on", "true")

    def number(self, what: str, low: float, high: float) -> float:
        return to_number(self.word(what), what, low, high)

    def integer(self, what: str, low: int, high: int, pattern: re.Pattern[str] = _WORD) -> int:
        text = self.word(what, pattern)
        if not re.fullmatch(r"[+-]?[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise self.error(f"{what} must be a whole number from {low} to {high}, not {text[:40]}")
        return int(text)

    def position(self, *, centred: bool = True) -> Coordinates:
        """An entity's place. If `centred`, an x or z with no decimal point gets 0.5 more."""
        return self._coordinates(block=False, centred=centred)

    def cell(self) -> Coordinates:
        """A block's place."""
        return self._coordinates(block=True, centred=False)

    def _coordinates(self, *, block: bool, centred: bool) -> Coordinates:
        values, marks = [], []
        for axis in "xyz":
            text = self.word(f"the {axis} coordinate")
            if re.search(r"[~^{,]", text[1:]):
                raise self.error(f"put a space and nothing else after {axis}, not {text[:40]}")
            marks.append(text[0] if text[0] in "~^" else "")
            if (marks[0] == "^") != (marks[-1] == "^"):
                raise self.error("use ^ for all three coordinates or for none")
            if marks[-1]:
                values.append(to_number(text[1:] or "0", axis, -2 * BORDER, 2 * BORDER))
                continue
            heights = (Y_MIN, Y_MAX) if block else (-ENTITY_Y_LIMIT, ENTITY_Y_LIMIT)
            value = to_number(text, axis, *(heights if axis == "y" else (-BORDER, BORDER)))
            if block and not value.is_integer():
                raise self.error(f"a block's {axis} must be a whole number, not {text[:40]}")
            whole = "." not in text and value.is_integer()
            values.append(value + 0.5 if centred and whole and axis != "y" else value)
        x, y, z = values
        return Coordinates((x, y, z), (bool(marks[0]), bool(marks[1]), bool(marks[2])))

    def value(self) -> Tag:
        """Any SNBT value."""
        self.peek()
        self.start = self.cursor
        tag, self.cursor = snbt.read_at(self.text, self.cursor)
        return tag

    def compound(self, what: str) -> Tag:
        if self.peek() != "{":
            raise TextError(f"expected {what}", self.cursor)
        return self.value()

    def item(self) -> Kind:
        """An item as the game's `give` takes it: `id`, `id[component=value]` or `id{tag}`."""
        name = item_id(self.word("an item", NAME))
        start = self.start
        components = self._components() if self.touches("[") else []
        old_tag = self.value() if self.touches("{") else None
        self.start = start
        return self.note_item(item_kind(name, components, old_tag))

    def _components(self) -> list[tuple[str, Tag]]:
        self.expect("[")
        components = []
        while not self.symbol("]"):
            key, key_offset = self.word("a component or ]", NAME), self.start
            if key.startswith("!"):
                tag = Tag("compound", {}, key_offset)
            else:
                self.expect("=")
                tag = self.value()
            tag.key_offset = key_offset
            components.append((key, tag))
            if self.peek() != "]":
                self.expect(",", "a comma or ]")
        return components
