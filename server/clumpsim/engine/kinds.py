"""Small numbers in place of kinds and tag sets, so that kernels compare them in one step."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

import numpy as np

from clumpsim.gamedata.items import Kind
from clumpsim.kernels.records import KIND, Array

Value = TypeVar("Value", bound=Hashable)


class Numbering(Generic[Value]):
    """A number is given out again once it has been released."""

    def __init__(self) -> None:
        self._numbers: dict[Value, int] = {}
        self._values: dict[int, Value] = {}
        self._free: list[int] = []

    def __getitem__(self, number: int) -> Value:
        return self._values[number]

    def __len__(self) -> int:
        return len(self._values)

    def copy(self) -> dict[int, Value]:
        return self._values.copy()

    def number(self, value: Value) -> int:
        number = self._numbers.get(value)
        if number is None:
            number = self._free.pop() if self._free else len(self._values)
            self._numbers[value], self._values[number] = number, value
            self._added(number, value)
        return number

    def unused(self, columns: Iterable[Array]) -> list[int]:
        """The numbers that stand in none of these columns."""
        used = self._used(columns)
        return [number for number in self._values if not used[number]]

    def release(self, numbers: list[int]) -> None:
        for number in numbers:
            del self._numbers[self._values.pop(number)]
        self._free += numbers

    def _used(self, columns: Iterable[Array]) -> Array:
        used = np.zeros(len(self._values) + len(self._free), bool)
        for column in columns:
            used[column] = True
        return used

    def _added(self, number: int, value: Value) -> None:
        pass


class Kinds(Numbering[Kind]):
    """Kinds, with the table of what kernels need to know and to book for each."""

    def __init__(self) -> None:
        super().__init__()
        self.table = np.zeros(16, KIND)

    def totals_by_item(self, numbers: Array, counts: Array) -> dict[str, int]:
        sums = np.zeros(len(self.table), np.int64)
        np.add.at(sums, numbers, counts)
        return self.by_item(sums)

    def by_item(self, column: Array) -> dict[str, int]:
        """A column with an entry for each kind number, summed for each item id."""
        totals: dict[str, int] = {}
        for number in np.flatnonzero(column).tolist():
            item = self[number].item
            totals[item] = totals.get(item, 0) + column.item(number)
        return totals

    def _used(self, columns: Iterable[Array]) -> Array:
        used = super()._used(columns)
        used[self.table["untargeted"][: len(used)][used]] = True
        return used

    def _added(self, number: int, value: Kind) -> None:
        if number == len(self.table):
            self.table = np.concatenate([self.table, np.zeros_like(self.table)])
        untargeted = number if value.target is None else self.number(value.untargeted)
        self.table[number] = (0, 0, 0, 0, untargeted, value.stack_size, value.fireproof)
