"""A parsed command, what it runs in, and what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from clumpsim.core.geometry import Vector
from clumpsim.engine.base_world import BaseWorld


@dataclass(frozen=True, slots=True)
class Reply:
    message: str
    data: dict[str, Any] = field(default_factory=dict)  # only what JSON can hold


class Context(NamedTuple):
    world: BaseWorld
    origin: Vector  # where ~ and ^ start from


@dataclass(frozen=True, slots=True)
class Pace:
    """A `tick` command. The world has no clock, so a server carries it out."""

    action: Literal["freeze", "unfreeze", "step", "sprint", "rate", "query", "stop", "seek"]
    amount: int | float | None = None


class WalkOrder(NamedTuple):
    """A command replaces whatever walk this player was on."""

    player: str  # in lower case
    while_connected: bool = False


@dataclass(frozen=True, slots=True)
class Command:
    """Parsed once, without a world; executed any number of times."""

    category: Literal["world", "query", "pace"]
    action: Callable[[Context], Reply] = field(compare=False, repr=False)
    pace: Pace | None = None
    sets_rule: str | None = None
    walk: WalkOrder | None = None
    name: str = ""  # this and the following are filled in by the registry
    text: str = ""
    notes: tuple[str, ...] = ()

    def execute(self, world: BaseWorld) -> Reply:
        """Raises InputError if the command fails, having changed nothing."""
        reply = self.action(Context(world, world.spawn))
        if not self.notes:
            return reply
        return Reply("\nnote: ".join((reply.message, *self.notes)), reply.data)
