"""A player's 36 slots."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple
from typing import Any

from clumpsim.gamedata.items import Kind

SLOTS = 36
Stack = tuple[Kind, int]


class Inventory:
    def __init__(self, state: list[Any] | None = None) -> None:
        self._slots = {slot: (Kind(*kind), count) for slot, kind, count in state or []}

    def __iter__(self) -> Iterator[tuple[int, Kind, int]]:
        """Slot, kind and count of each filled slot, in order."""
        return iter([(slot, *stack) for slot, stack in sorted(self._slots.items())])

    def room(self, kind: Kind) -> int:
        stacked = sum(kind.stack_size - count for own, count in self._slots.values() if own == kind)
        return stacked + (SLOTS - len(self._slots)) * kind.stack_size

    def add(self, kind: Kind, count: int) -> int:
        """Fills matching stacks, then empty slots. Returns how many did not fit."""
        matching = [slot for slot, own, _ in self if own == kind]
        empty = [slot for slot in range(SLOTS) if slot not in self._slots]
        for slot in matching + empty:
            if not count:
                break
            present = self._slots.get(slot, (kind, 0))[1]
            moved = min(count, kind.stack_size - present)
            self._slots[slot] = (kind, present + moved)
            count -= moved
        return count

    def take(self, slot: int, count: int) -> Stack:
        kind, present = self._slots.pop(slot)
        if present > count:
            self._slots[slot] = (kind, present - count)
        return kind, count

    def by_item(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for kind, count in self._slots.values():
            totals[kind.item] += count
        return totals

    def state(self) -> list[Any]:
        return [[slot, astuple(kind), count] for slot, kind, count in self]
