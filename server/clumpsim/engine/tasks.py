"""Delayed tasks for Python. A task is a name and plain arguments, so it can be digested and saved.

They share the scheduler's phase of block ticks.
"""

import inspect
import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any, TypeVar

from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.schema import DamageError, Schema, keys, list_of, row, validate, whole
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.scheduled_ticks import DUE, TICK_COLUMNS, ScheduledTicks
from clumpsim.engine.blocks.scheduler import BLOCK_PHASE, TASK, schedule
from clumpsim.engine.clock import NEVER
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import XYZ
from clumpsim.jit import Array

Argument = int | float | str
Task = tuple[str, tuple[Argument, ...]]
Action = TypeVar("Action", bound=Callable[..., None])

_ACTIONS: dict[str, Callable[..., None]] = {}
_ARGUMENT_SCHEMAS: dict[Callable[..., None], Schema] = {}
_ENTRY_HEAD = row(DUE, str)
_BLOCK_TICK = row(*XYZ, whole(-128, 127))
_LOW_BITS = 30  # of a task's number, which takes the place of two coordinates


def action(function: Action) -> Action:
    """Lets tasks name `function(world, *arguments)`."""
    _ACTIONS[function.__name__] = function
    return function


def declare_arguments(function: Callable[..., None], *schemas: Schema) -> None:
    """Limits what a stored task may pass to this action. Otherwise only the number is checked."""
    _ARGUMENT_SCHEMAS[function] = row(*schemas)


class Tasks(ScheduledTicks):
    """In a snapshot each is its due tick, its name and its arguments. A block's tick has its cell
    as the arguments, and then its priority unless that is 0."""

    name = "tasks"
    schema = list_of(list_of(Argument | bool | None)) | keys(TICK_COLUMNS)

    def __init__(
        self, level: Level, behaviours: Sequence[BlockBehaviour], world: Callable[[], object]
    ) -> None:
        super().__init__(level, BLOCK_PHASE, behaviours)
        self._world = world
        self._new_numbers = itertools.count()
        self._numbers: dict[Task, int] = {}
        self._pending: dict[int, Task] = {}  # a cancelled one stays in the scheduler until due

    def schedule(self, delay: int, name: str, *arguments: Argument) -> None:
        """Schedules a task, unless an equal one is pending."""
        if name not in _ACTIONS:
            raise InputError(f"unknown task {name}{suggestion(name, _ACTIONS)}")
        if not isinstance(delay, Integral) or not 1 <= delay < NEVER // 2:
            raise InputError(f"a task's delay is a whole number of ticks from 1, not {delay}")
        self._schedule(self.level.clock.now + int(delay), (name, arguments))

    def cancel(self, name: str, *arguments: Argument) -> None:
        if (name, arguments) in self._numbers:
            del self._pending[self._numbers.pop((name, arguments))]

    def run_task(self, high: int, low: int) -> None:
        if task := self._pending.pop(high << _LOW_BITS | low, None):
            del self._numbers[task]
            _ACTIONS[task[0]](self._world(), *task[1])

    def lister(self) -> Callable[[Array], list[Any]]:
        return partial(_list_ticks, self.names, self._pending.copy())

    def restore(self, state: Any) -> None:
        for index, entry in enumerate(state if isinstance(state, list) else ()):
            validate(entry[:2], _ENTRY_HEAD, f"tasks[{index}]")
        super().restore(state)

    def restore_entry(self, due: int, name: str, *details: Any) -> None:
        if name in _ACTIONS:
            _check_arguments(name, details)
            self._schedule(due, (name, details))
            return
        behaviour, details = self.number_of(name), details if len(details) > 3 else (*details, 0)
        validate(details, _BLOCK_TICK, f"the cell and priority of a tick of {name}")
        x, y, z, priority = details
        schedule(self.level.scheduler, self.queue, (x, y, z), behaviour, due, priority)

    def _schedule(self, due: int, task: Task) -> None:
        if task not in self._numbers:
            self._numbers[task] = number = next(self._new_numbers)
            self._pending[number] = task
            high, low = divmod(number, 1 << _LOW_BITS)
            schedule(self.level.scheduler, self.queue, (high, 0, low), TASK, due, 0)


def _check_arguments(name: str, arguments: Sequence[Argument]) -> None:
    function = _ACTIONS[name]
    if function in _ARGUMENT_SCHEMAS:
        validate(arguments, _ARGUMENT_SCHEMAS[function], f"the arguments of the task {name}")
        return
    try:
        inspect.signature(function).bind("world", *arguments)
    except TypeError as error:
        raise DamageError(f"the task {name} does not fit its function: {error}") from None


def _list_ticks(names: Sequence[str], tasks: Mapping[int, Task], ticks: Array) -> list[Any]:
    listed = []
    for due, behaviour, x, y, z, priority in ticks[
        ["due", "behaviour", "x", "y", "z", "priority"]
    ].tolist():
        if behaviour != TASK:
            listed.append([due, names[behaviour], x, y, z, *([priority] if priority else [])])
        elif task := tasks.get(x << _LOW_BITS | z):
            listed.append([due, task[0], *task[1]])
    return listed
