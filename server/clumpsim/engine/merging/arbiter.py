"""Calling a user's merge function, so that nothing it does can damage the world."""

import inspect
from operator import itemgetter
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.engine.clock import Clock
from clumpsim.engine.items.records import ITEM, AwakeItems
from clumpsim.engine.kinds import Kinds, Numbering
from clumpsim.engine.merging.answers import DroppedItem, MergeFunction, Transfer, read_answer
from clumpsim.engine.params import Params
from clumpsim.jit import Record, Shared, callback
from clumpsim.rules import Rules
from clumpsim.servers import merge_policy

# What `Arbiter.decide` tells the kernel.
KEEP_APART, BY_THE_RULES, INTO_SEEKER, INTO_OTHER = range(4)
VIEWS_KEPT_MAX = 4096
_shown_fields = itemgetter(
    *map(
        list(ITEM.names or ()).index,
        ("x", "y", "z", "id", "kind", "tags", "count", "age", "pickup_delay"),
    )
)


class Arbiter(Shared):
    """It has the last word on each pair in reach, if the world has a merge function."""

    moved: int  # these three: of the last transfer
    age: int
    pickup_delay: int

    def __init__(
        self,
        clock: Clock,
        params: Params,
        kinds: Kinds,
        tag_sets: Numbering[frozenset[str]],
        awake: AwakeItems,
    ) -> None:
        self._clock, self._params, self._awake = clock, params, awake
        self._kinds, self._tag_sets = kinds, tag_sets
        self.function: MergeFunction | None = None
        self.is_asking = False
        self._refusal: InputError | None = None
        self._views: dict[tuple[Any, ...], DroppedItem] = {}  # in a pile, each is shown many times

    def take(self, function: MergeFunction) -> None:
        """Before the rules are applied."""
        try:
            inspect.signature(function).bind(None, None)
        except (TypeError, ValueError):
            raise InputError(
                "merge is a function of two items, as in merge=lambda seeker, other: True"
            ) from None
        self.function, self._params.has_merge_function = function, True

    def apply_rules(self, rules: Rules) -> None:
        if self.function is None:
            return
        policy = merge_policy(rules)
        if policy.stacker:
            raise InputError(
                f"on {rules['server']} a plugin merges the items, so a merge function would not be "
                "asked; choose a server without one, such as paper or clumpsim"
            )
        # The ages from which items no longer merge.
        self._age_limit = min(rules["despawn_ticks"], policy.merge_age_limit)
        by_item = rules["despawn_ticks_by_item"].items()
        self._age_limits = {item: min(age, policy.merge_age_limit) for item, age in by_item}

    def view(self, item: Record) -> DroppedItem:
        """As the next tick would show it, if it stayed as it is."""
        return self._make_view((*_shown_fields(item.item()), self._clock.now + 1))

    def _view_in_tick(self, row: int, has_moved: bool) -> DroppedItem:
        fields = (*_shown_fields(self._awake.items.item(row)), self._clock.now)
        if not has_moved:
            fields = (*self._awake.before[row].tolist(), *fields[3:])
        if (view := self._views.get(fields)) is None:
            if len(self._views) == VIEWS_KEPT_MAX:
                self._views.clear()
            view = self._views[fields] = self._make_view(fields)
        return view

    def _make_view(self, fields: tuple[Any, ...]) -> DroppedItem:
        x, y, z, identity, number, tags, count, age, delay, tick = fields
        kind = self._kinds[number]
        return DroppedItem(
            *(identity, kind.item, count, age, delay),
            pos=(x + 0.0, y + 0.0, z + 0.0),  # a snapshot does not keep -0.0
            tags=self._tag_sets[tags],
            components=kind.components,
            target=kind.target,
            stack_size=kind.stack_size,
            cap=self._params.cap or kind.stack_size,
            tick=tick,
        )

    def ask(self, seeker: DroppedItem, other: DroppedItem) -> Transfer | bool:
        """The function's checked answer."""
        assert self.function is not None
        self.is_asking = True
        try:
            answer = self.function(seeker, other)
        except Exception as error:
            cause = f"raised {type(error).__name__}: {error}".removesuffix(": ")
            raise self._refuse(seeker, other, cause) from error
        finally:
            self.is_asking = False
        try:
            return read_answer(
                answer, seeker, other, self._age_limits.get(seeker.item, self._age_limit)
            )
        except InputError as error:
            raise self._refuse(seeker, other, str(error)) from None

    def rules_merge(self, seeker: DroppedItem, other: DroppedItem) -> bool:
        return self._params.fills_to_cap or seeker.count + other.count <= seeker.cap

    @callback
    def decide(self, seeker_row: int, other_row: int, other_has_moved: int) -> int:
        """A refusal waits until the tick has ended, with no more merges, and the world is whole."""
        if self._refusal:
            return KEEP_APART
        seeker = self._view_in_tick(seeker_row, True)
        other = self._view_in_tick(other_row, bool(other_has_moved))
        try:
            answer = self.ask(seeker, other)
        except InputError as error:
            self._refusal, self._clock.must_stop = error, True
            return KEEP_APART
        if isinstance(answer, bool):
            return BY_THE_RULES if answer and self.rules_merge(seeker, other) else KEEP_APART
        self.moved, self.age, self.pickup_delay = answer.moved, answer.age, answer.pickup_delay
        return INTO_SEEKER if answer.taker is seeker else INTO_OTHER

    def raise_refusal(self) -> None:
        """Of the tick that has just ended, if it had one."""
        if self._refusal:
            self._clock.must_stop = False
            try:
                raise self._refusal
            finally:
                self._refusal = None

    def _refuse(self, seeker: DroppedItem, other: DroppedItem, cause: str) -> InputError:
        item, name = seeker.item.removeprefix("minecraft:"), getattr(self.function, "__name__", "")
        pair = " and ".join(f"item {one.id} ({one.count} {item})" for one in (seeker, other))
        function = f"the merge function {name}" if name.isidentifier() else "the merge function"
        return InputError(f"tick {seeker.tick}: asked about {pair}, {function} {cause}")
