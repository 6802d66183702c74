"""What commands from outside a scenario have done to its world, as a copied set-up needs it."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

EDITS_MAX, EDIT_CHARACTERS_MAX = 1000, 2**18

# A set-up and the rules can be read off the world. An edit, such as a flipped lever, cannot.
Role = Literal["set-up", "reset", "rule", "player", "burst", "edit"]

SET_UP_COMMANDS = ("drop", "feed", "counter", "gauge")
_ROLES: dict[str, Role] = {
    "gamerule": "rule",
    "scatter": "burst",
    **dict.fromkeys(("player", "give", "tp", "teleport"), "player"),
}


def name_of(text: str) -> str:
    """Of the command that a line runs, which must be valid. It is much quicker than parsing."""
    words = iter(text.lower().replace("/", " ").split(maxsplit=256))
    for word in words:
        if (name := word.removeprefix("minecraft:")) != "execute":
            return name
        if "run" not in words:  # which skips to the word after it
            break
    return "execute"


def role_of(text: str) -> Role:
    """For a command that changes the world."""
    if (name := name_of(text)) in SET_UP_COMMANDS:
        return "reset" if text.lower().endswith("reset") else "set-up"
    return _ROLES.get(name, "edit")


class Edits:
    def __init__(self, commands: Iterable[tuple[int, str]] = ()) -> None:
        self.kept: list[tuple[int, str]] = []  # the edits, each with its tick
        self.too_many = False
        self.roles = Counter[Role]()
        self._characters = 0
        for tick, text in commands:
            self.add(tick, text)

    def add(self, tick: int, text: str) -> None:
        role = role_of(text)
        self.roles[role] += 1
        if role == "edit":
            self._characters += len(text)
            self.too_many = self.roles[role] > EDITS_MAX or self._characters > EDIT_CHARACTERS_MAX
            if not self.too_many:
                self.kept.append((tick, text))
