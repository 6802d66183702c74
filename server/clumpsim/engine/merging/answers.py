"""What a user's merge function sees of two items, and what it may answer."""

import reprlib
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.engine.items.records import AGELESS, NO_PICKUP


@dataclass(frozen=True, slots=True)
class DroppedItem:
    """A copy of an item as it is at the seeker's turn."""

    id: int
    item: str
    count: int
    age: int
    pickup_delay: int
    pos: Vector
    tags: frozenset[str]
    components: str
    target: str | None
    stack_size: int
    cap: int  # the most that it may hold under the rules
    tick: int  # the world's


@dataclass(frozen=True, slots=True)
class Merge:
    """An answer of a merge function: items move `into` one of the pair, from the other.

    By default all of them move, and `into` takes the lower age and the longer pickup delay.
    """

    into: DroppedItem
    count: int | None = None
    _: KW_ONLY
    age: int | None = None
    pickup_delay: int | None = None


MergeFunction = Callable[[DroppedItem, DroppedItem], object]


class Transfer(NamedTuple):
    """A checked answer. The timers are those that the taker has afterwards."""

    taker: DroppedItem
    giver: DroppedItem
    moved: int
    age: int
    pickup_delay: int


def read_answer(
    answer: object, seeker: DroppedItem, other: DroppedItem, age_limit: int
) -> Transfer | bool:
    """True leaves the pair to the rules. An InputError says what the function did wrong."""
    if answer is None or isinstance(answer, bool | np.bool_):
        return bool(answer)
    if isinstance(answer, DroppedItem):
        answer = Merge(answer)
    elif isinstance(answer, tuple | list) and len(answer) == 2 and all(map(_is_whole, answer)):
        answer = _merge_for_counts(seeker, other, *map(int, answer))
    if not isinstance(answer, Merge):
        raise InputError(
            f"answered {_shown(answer)}; an answer is True, False, None, the item that survives, "
            "the two new counts, or a Merge"
        )
    return _check_merge(answer, seeker, other, age_limit)


def _merge_for_counts(seeker: DroppedItem, other: DroppedItem, first: int, second: int) -> Merge:
    answered = f"answered the counts {first} and {second}"
    if min(first, second) < 0:
        raise InputError(f"{answered}, but no count is below 0")
    if gained := first + second - seeker.count - other.count:
        harm = f"create {gained}" if gained > 0 else f"lose {-gained}"
        raise InputError(f"{answered}, which would {harm} item{'s' * (abs(gained) > 1)}")
    return Merge(seeker if first > seeker.count else other, abs(first - seeker.count))


def _check_merge(
    merge: Merge, seeker: DroppedItem, other: DroppedItem, age_limit: int
) -> Transfer | bool:
    into = merge.into
    if not isinstance(into, DroppedItem):
        raise InputError(f"would merge into {_shown(into)}; `into` is one of the two items")
    if into not in (seeker, other):
        raise InputError(_describe_stranger(into, seeker, other))
    taker, giver = (seeker, other) if into == seeker else (other, seeker)
    moved = giver.count if merge.count is None else merge.count
    if not _is_whole(moved) or moved < 0:
        raise InputError(f"would move {_shown(moved)} items; that is a whole number, 0 or more")
    if moved > giver.count:
        raise InputError(f"would move {moved} items, but item {giver.id} holds only {giver.count}")
    if (total := taker.count + int(moved)) > taker.cap:
        raise InputError(f"would put {total} in item {taker.id}, whose cap is {taker.cap}")
    age = _timer("age", merge.age, min(taker.age, giver.age), range(AGELESS + 1, age_limit))
    longer = max(taker.pickup_delay, giver.pickup_delay)
    delay = _timer("pickup_delay", merge.pickup_delay, longer, range(NO_PICKUP))
    return Transfer(taker, giver, int(moved), age, delay) if moved else False


def _describe_stranger(stranger: DroppedItem, seeker: DroppedItem, other: DroppedItem) -> str:
    if stranger.id in (seeker.id, other.id):
        return f"answered an old or changed copy of item {stranger.id}; an item is read-only"
    unlike = f" and holds {stranger.item}" * (stranger.item != seeker.item)
    return f"would merge into item {stranger.id}, which is not one of the two{unlike}"


def _timer(name: str, given: int | None, usual: int, allowed: range) -> int:
    if given is None:
        return usual
    if not _is_whole(given) or int(given) not in allowed:
        raise InputError(
            f"would set {name} to {_shown(given)}; that is a whole number from {allowed[0]} to "
            f"{allowed[-1]}"
        )
    return int(given)


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _shown(value: object) -> str:
    return reprlib.repr(value)
