"""Delayed tasks. A task is a name and plain arguments, so it can be digested and saved."""

import heapq
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from clumpsim.errors import InputError, suggestion

if TYPE_CHECKING:
    from clumpsim.engine.world import World

Argument = int | float | str
Task = tuple[str, tuple[Argument, ...]]
Action = TypeVar("Action", bound=Callable[..., None])

_ACTIONS: dict[str, Callable[..., None]] = {}


def action(function: Action) -> Action:
    """Lets tasks name `function(world, *arguments)`."""
    _ACTIONS[function.__name__] = function
    return function


class Tasks:
    """Runs tasks by due tick, then in booking order."""

    def __init__(self, world: "World") -> None:
        self._world = world
        self._orders = itertools.count()
        self._pending: dict[Task, tuple[int, int]] = {}  # due tick and booking order
        self._queue: list[tuple[int, int, Task]] = []  # a heap; cancelled tasks stay until due

    def schedule(self, delay: int, name: str, *arguments: Argument) -> None:
        """Books a task, unless an equal one is pending."""
        if name not in _ACTIONS:
            raise InputError(f"unknown task {name}{suggestion(name, _ACTIONS)}")
        if not isinstance(delay, int) or delay < 1:
            raise InputError(f"a task's delay is a whole number of ticks from 1, not {delay}")
        self._book(self._world.now + delay, (name, arguments))

    def cancel(self, name: str, *arguments: Argument) -> None:
        self._pending.pop((name, arguments), None)

    def tick(self) -> None:
        while self._queue and self._queue[0][0] <= self._world.now:
            due, order, task = heapq.heappop(self._queue)
            if self._pending.get(task) == (due, order):
                del self._pending[task]
                name, arguments = task
                _ACTIONS[name](self._world, *arguments)

    def next_due(self) -> int | None:
        return self._queue[0][0] if self._queue else None

    def state(self) -> list[Any]:
        in_order = sorted(self._pending.items(), key=lambda entry: entry[1])
        return [[due, name, *arguments] for (name, arguments), (due, _) in in_order]

    def restore(self, state: list[Any]) -> None:
        self._pending, self._queue = {}, []
        for due, name, *arguments in state:
            self._book(due, (name, tuple(arguments)))

    def _book(self, due: int, task: Task) -> None:
        if task not in self._pending:
            self._pending[task] = (due, next(self._orders))
            heapq.heappush(self._queue, (*self._pending[task], task))
