import copy
from typing import Annotated

import numpy as np
import pytest
from numba import TypingError

from clumpsim.jit import Array, Shared, callback, kernel, record

POINT = record(x="i4", weight="f8")


class Total(Shared):
    value: float


class Pile(Shared):
    count: int
    changed: bool
    total: Total
    points: Annotated[Array, POINT]
    grid: Annotated[Array, np.int16, 2]

    def __init__(self, allows=lambda count: count):
        self.total, self.allows = Total(), allows
        self.points, self.grid = np.zeros(1, POINT), np.zeros((2, 3), np.int16)

    @callback
    def grow(self, count: int) -> int:
        self.points = np.concatenate([self.points, np.zeros_like(self.points)], dtype=POINT)
        return self.allows(count)


@kernel("tests")
def append(pile: Pile, x: int, weight: float) -> int:
    answer = pile.grow(pile.count) if pile.count == len(pile.points) else -1
    point = pile.points[pile.count]
    point.x, point.weight = x, weight
    pile.count += 1
    pile.changed = True
    pile.total.value += weight
    pile.grid[1, 2] += x
    return answer


@kernel("tests")
def append_range(pile: Pile, count: int) -> None:
    for x in range(count):
        append(pile, x, 0.5)


def test_python_and_kernels_see_each_others_fields():
    pile = Pile()
    assert (pile.count, pile.changed, pile.total.value) == (0, False, 0.0)
    pile.total = Total()
    pile.total.value = 1.5
    assert append(pile, 7, 0.25) == -1
    assert (pile.count, pile.changed, pile.total.value) == (1, True, 1.75)
    assert (pile.points.tolist(), pile.grid.tolist()) == ([(7, 0.25)], [[0, 0, 0], [0, 0, 7]])


def test_a_callback_answers_and_may_replace_an_array():
    pile = Pile(lambda count: 2**40 + count)
    append_range(pile, 64)
    assert append(pile, 64, 0.5) == 2**40 + 64
    assert pile.points["x"][: pile.count].tolist() == list(range(65))


@pytest.mark.parametrize("error", [MemoryError(), KeyboardInterrupt(), ValueError("no")])
def test_what_a_callback_raises_passes_through_the_kernels(error):
    def refuse(count):
        raise error

    pile = Pile(refuse)
    with pytest.raises(type(error)) as raised:
        append_range(pile, 5)
    assert (raised.value, pile.count) == (error, 1)


def test_a_callback_that_returns_no_number_stops_the_kernel():
    pile = Pile(lambda count: None)
    with pytest.raises(TypeError):
        append_range(pile, 5)
    assert pile.count == 1


@pytest.mark.parametrize(
    ("field", "wrong"),
    [
        ("grid", np.zeros((2, 3), np.int32)),
        ("grid", np.zeros(6, np.int16)),
        ("grid", np.zeros((2, 6), np.int16)[:, ::2]),
        ("total", Pile()),
        ("count", 1.5),
    ],
)
def test_a_field_refuses_what_kernels_would_misread(field, wrong):
    with pytest.raises(TypeError):
        setattr(Pile(), field, wrong)


def test_a_copy_would_share_memory_and_is_refused():
    with pytest.raises(TypeError, match="snapshot"):
        copy.deepcopy(Pile())


def calls_back(pile: Pile) -> None:
    pile.grow(0)


def calls_an_unfixed_kernel(pile: Pile) -> None:
    append_range(pile, 1)


@pytest.mark.parametrize("function", [calls_back, calls_an_unfixed_kernel])
def test_a_fixed_kernel_cannot_reach_a_callback(function, monkeypatch):
    monkeypatch.setattr(type(append), "all", [])
    with pytest.raises(TypingError, match=r"Pile\.fixed"):
        kernel("tests", fixed=True)(function)(Pile())
