"""What a server decides about merging. The engine knows these fields, and no server by name."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from clumpsim.rules import Rules

STACK_SIZE = 0  # as a cap: that of each item


class Survivor(IntEnum):
    """Which of two items keeps its id, place and speed."""

    LARGER = 0  # on a tie, the one that was found
    SEEKER = 1  # the one whose turn it is
    NEWER = 2  # by id
    OLDER = 3


@dataclass(frozen=True)
class MergePolicy:
    """Each field is independent of the others. The defaults are the game's."""

    radius: float = 0.5  # how far apart two items' boxes may be, sideways
    height: float = 0.0  # and up or down
    through_walls: bool = True
    cap: int = STACK_SIZE  # the most items in one entity
    fills_to_cap: bool = False  # too many for one: the seeker fills up, instead of no merge
    survivor: Survivor = Survivor.LARGER
    filling_takes_timers: bool = False  # as a survivor always does: the longer delay, the lower age
    every_tick: bool = False  # items look for partners on every tick, not every 2 or 40
    merges_magnetised: bool = True
    # A hopper takes all that fits, and only a whole entity starts its cooldown. Otherwise it takes
    # one item, or a batch from an entity of at least the threshold.
    hopper_takes_all: bool = True
    hopper_batch_size: int = 1
    hopper_batch_threshold: int = 1


@dataclass(frozen=True)
class Server:
    name: str
    applies: Callable[[Rules], bool]
    policy: Callable[[Rules], MergePolicy]
