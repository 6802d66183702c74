"""What a server decides about dropped items. The engine knows these fields, and no server."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from clumpsim.core.limits import COUNT_MAX, SHORT_MAX

STACK_SIZE = 0  # as a cap: that of each item
Settings = Mapping[str, Any]  # the value of every rule


class Survivor(IntEnum):
    """Which of two items keeps its id, place and speed."""

    LARGER = 0  # on a tie, the one that was found
    SEEKER = 1  # the one whose turn it is
    NEWER = 2  # by id
    OLDER = 3


@dataclass(frozen=True)
class Stacker:
    """A plugin that merges items by itself, whole or not at all, and through any wall."""

    radius: float  # how far apart two positions may be, on each axis
    cap: int  # 0 leaves an item to the server
    cap_by_item: Mapping[str, int]
    survivor: Survivor  # on a tie in size, the older
    interval: int  # the ticks between two looks for partners; 0: none after the first
    radius_by_item: Mapping[str, int] = field(default_factory=dict, hash=False)
    in_whole_blocks: bool = False  # the radius is between the cells that hold the positions
    needs_radius: bool = False  # with a radius of 0, an item never looks
    on_spawn: bool = True  # an item looks before its first tick
    only_after_moving: bool = False  # since its last look
    takes_every_partner: bool = False  # in one look, instead of the first
    pickup_delay_max: int = SHORT_MAX - 1
    takes_longer_delay: bool = False
    resets_age: bool = False  # the survivor's, to 1
    # It merges a pair so many ticks after the server would have. With 0, the server never would.
    join_delay: int = 0

    def cap_of(self, item: str) -> int:
        return self.cap_by_item.get(item, self.cap)

    def server_limit(self, cap: int) -> int:
        """The most that the server would merge into one entity, under this cap of the plugin's."""
        return COUNT_MAX if cap == 0 else cap if self.join_delay else 0


@dataclass(frozen=True)
class MergePolicy:
    """Each field is independent of the others. The defaults are the game's."""

    radius: float = 0.5  # how far apart two items' boxes may be, sideways
    height: float = 0.0  # and up or down
    through_walls: bool = True
    sight_height: float = 0.125  # above an item's position, of the line that a wall must cut
    cap: int = STACK_SIZE  # the most items in one entity
    fills_to_cap: bool = False  # too many for one: the seeker fills up, instead of no merge
    survivor: Survivor = Survivor.LARGER
    filling_takes_timers: bool = False  # as a survivor always does: the longer delay, the lower age
    every_tick: bool = False  # items look for partners on every tick, not every 2 or 40
    merges_magnetised: bool = True
    merge_age_limit: int = COUNT_MAX  # an item this old no longer merges, even if it lives on
    # A hopper takes all that fits, and only a whole entity starts its cooldown. Otherwise it takes
    # one item, or a batch from an entity of at least the threshold.
    hopper_takes_all: bool = True
    hopper_batch_size: int = 1
    hopper_batch_threshold: int = 1
    stacker: Stacker | None = None


@dataclass(frozen=True)
class Server:
    name: str
    title: str  # as a sentence would name it
    policy: Callable[[Settings], MergePolicy]
    defaults: Settings = field(default_factory=dict)  # a default of 0.5 also allows fractions
    ranges: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    ignores: Collection[str] = ()  # the rules that do nothing here, whatever the others are
