"""The game-rule registry. Help, validation and the viewers' controls follow from `RULES`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NoReturn

from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.limits import COUNT_MAX

NAMESPACE = "item_clumps:"
Value = bool | int | float


@dataclass(frozen=True)
class Rule:
    name: str
    default: Value
    meaning: str
    minimum: int = 0
    maximum: int = 0

    @property
    def type(self) -> Literal["bool", "int", "float"]:
        if isinstance(self.default, bool):
            return "bool"
        return "int" if isinstance(self.default, int) else "float"

    @property
    def accepts(self) -> str:
        if self.type == "bool":
            return "true or false"
        number = "a whole number" if self.type == "int" else "a number"
        return f"{number} from {self.minimum} to {self.maximum}"

    def check(self, given: object) -> Value:
        """The value in this rule's own type, from a value or from its text."""
        value = _from_text(given) if isinstance(given, str) else _from_numpy(given)
        if isinstance(value, bool):
            if self.type == "bool":
                return value
        elif isinstance(value, int | float) and self.minimum <= value <= self.maximum:
            if self.type == "float":
                return value + 0.0
            if self.type == "int" and value == int(value):
                return int(value)
        raise InputError(f"{self.name} takes {self.accepts}, not {spell(given)}")


RULES = {
    rule.name: rule
    for rule in (
        Rule("enable_clumping", True, "Merge into clumps; off, merge as the game does"),
        Rule("max_clump_size", 9999, "The most items in one clump", 1, COUNT_MAX),
        Rule("merge_radius", 1, "Horizontal reach of a merge, in blocks", 1, 10),
        Rule("merge_height", 0.0, "Extra reach up and down, in blocks", 0, 10),
        Rule("partial_merge_timers", True, "A clump that fills up takes over delay and age"),
        Rule("vanilla_cadence", False, "Look for partners every 2 or 40 ticks, not every tick"),
        Rule("merge_through_walls", True, "Merge even with a block in between"),
        Rule("despawn_ticks", 6000, "The age at which an item despawns", 1, COUNT_MAX),
        Rule("batch_hopper_siphoning", False, "Hoppers take a batch from a large clump"),
        Rule("hopper_batch_size", 16, "The most items in a batch", 1, 64),
        Rule("batch_siphon_min_threshold", 64, "The smallest clump to give a batch", 1, COUNT_MAX),
        Rule("render_labels", True, "Show labels such as Oak Log x450"),
        Rule("label_min_count", -1, "Label above this count; -1: the stack size", -1, COUNT_MAX),
    )
}


def find_rule(name: str) -> Rule:
    bare = name.strip().lower().removeprefix(NAMESPACE)
    if bare not in RULES:
        raise InputError(f"unknown rule {name}{suggestion(bare, RULES)}")
    return RULES[bare]


def spell(value: object) -> str:
    """A value as a command would write it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def _from_text(text: str) -> object:
    word = text.strip().lower()
    if word in ("true", "false"):
        return word == "true"
    try:
        return float(word)
    except ValueError:
        return text


def _from_numpy(given: object) -> object:
    """A numpy scalar as Python's own. This module does without numpy, which is slow to import."""
    is_scalar = getattr(given, "shape", None) == ()
    return given.item() if is_scalar and hasattr(given, "item") else given


class Rules(Mapping[str, Value]):
    """An immutable value for every rule."""

    def __init__(self, given: Mapping[str, object] | None = None) -> None:
        self._values = {name: rule.default for name, rule in RULES.items()}
        for name, value in (given or {}).items():
            rule = find_rule(name)
            self._values[rule.name] = rule.check(value)

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_values":
            self[name] = value
        super().__setattr__(name, value)

    def __setitem__(self, name: str, value: object) -> NoReturn:
        raise InputError(f"rules are read-only; call world.set_rule({name!r}, {value!r})")

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def changed(self) -> dict[str, Value]:
        """The rules that are not at their defaults."""
        return {name: value for name, value in self.items() if value != RULES[name].default}
