"""A view state is what a client's mirror should hold at one moment. It is immutable."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.items import Kind
from clumpsim.host.views.bodies import inside
from clumpsim.host.views.capture import Moment, Scope, ViewCapture
from clumpsim.host.views.focus import find_focus
from clumpsim.host.views.sections import ViewSections
from clumpsim_client.items import Items
from clumpsim_client.wire import STEPS_PER_BLOCK, Message, Region

# A sample is drawn a little short of `max_items` and may shrink a while before it is drawn again,
# so that the same items stay in view from frame to frame.
_SAMPLE_DRAWN, _SAMPLE_LEAST = 0.9, 0.7
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
NAME_LENGTH_MAX = 200
_FOCUS_TICKS = 20


class KindTable:
    """The kinds that viewers know. Components are ignored, so they cannot make the table grow."""

    def __init__(self) -> None:
        self.entries: list[Message] = []
        self._numbers: dict[tuple[str, int], int] = {}

    def translate(self, numbers: NDArray[Any], kinds: Mapping[int, Kind]) -> NDArray[np.int32]:
        table = np.zeros(max(kinds, default=0) + 1, np.int32)
        table[list(kinds)] = [self._number(kind) for kind in kinds.values()]
        return table.take(numbers)

    def _number(self, kind: Kind) -> int:
        number = self._numbers.setdefault((kind.item, kind.stack_size), len(self.entries))
        if number == len(self.entries):
            item, name = kind.item[:NAME_LENGTH_MAX], kind.display_name[:NAME_LENGTH_MAX]
            self.entries.append({"item": item, "name": name, "stack_size": kind.stack_size})
        return number


@dataclass(frozen=True, eq=False)
class ViewState:
    scope: Scope
    moment: Moment
    items: Items
    threshold: float  # a sample holds only the items whose `_rank` is below this
    sections: ViewSections
    bodies: Message  # the keys of the status that list minecarts and falling blocks
    focus: Region
    # If it is an update of another state: that state's key, and the only ids that can differ.
    parent_key: tuple[Scope, int] | None
    touched: NDArray[np.int64] | None

    @property
    def key(self) -> tuple[Scope, int]:
        return self.scope, self.moment.serial

    @property
    def partial(self) -> bool:
        return self.threshold < math.inf

    @property
    def too_sparse(self) -> bool:
        """Whether there is room for items that are left out now."""
        limit = self.scope.max_items or 0
        all_fit = self.moment.status["entities"] <= limit
        return self.partial and (all_fit or len(self.items) < _SAMPLE_LEAST * limit)

    @property
    def loading(self) -> bool:
        return self.too_sparse or self.sections.loading

    def status(self) -> Message:
        return self.moment.status | {
            **self.bodies,
            "region": self.scope.region,
            "partial": self.partial,
            "partial_blocks": self.sections.partial,
            "loading": self.loading,
            "focus": self.focus,
        }


def next_view_state(capture: ViewCapture, old: ViewState | None, kinds: KindTable) -> ViewState:
    """The view state that follows `old`, which is of the same scope."""
    scope, moment, rows = capture.scope, capture.moment, capture.rows
    threshold = old.threshold if old else math.inf
    parent_key = touched = None
    if capture.whole or old is None:
        threshold = _threshold(rows["id"], rows["count"], scope.max_items, threshold)
        items = _items(capture, _shown(rows, None, threshold), kinds)
    else:
        shown = _shown(rows, scope.region, threshold)
        put = _items(capture, shown, kinds)
        lost = [past.removals["id"] for past in moment.history if past.serial > old.moment.serial]
        if shown is not None:
            lost.append(rows["id"][~shown])
        gone = np.sort(np.concatenate([put.id[:0], *lost], dtype=np.int64, casting="unsafe"))
        items = old.items.without(gone).updated(put)
        if scope.max_items is not None and len(items) > scope.max_items:
            threshold = _threshold(items.id, items.count, scope.max_items, math.inf)
            items = items.select(_rank(items.id, items.count) < threshold)
        else:
            parent_key, touched = old.key, np.sort(np.append(gone, put.id), kind="stable")
    bodies = capture.bodies.describe()
    focus = _focus(items, bodies, moment, old)
    return ViewState(
        scope, moment, items, threshold, capture.sections, bodies, focus, parent_key, touched
    )


def _shown(rows: NDArray[Any], region: Region | None, threshold: float) -> NDArray[np.bool_] | None:
    """Which rows the view shows, or None for all."""
    within = None if region is None else inside(rows, region)
    if threshold == math.inf:
        return within
    sampled = _rank(rows["id"], rows["count"]) < threshold
    return sampled if within is None else sampled & within


def _items(capture: ViewCapture, shown: NDArray[np.bool_] | None, kinds: KindTable) -> Items:
    rows = capture.rows
    if shown is None:
        order = _order(rows["id"])
    else:
        chosen = np.flatnonzero(shown)
        order = chosen[_order(rows["id"][chosen])]
    # Gathering whole rows costs one cache miss each, and as bytes numpy releases the GIL.
    rows = rows.view(np.uint8).reshape(-1, rows.itemsize).take(order, 0).ravel().view(rows.dtype)
    x, y, z = (_rounded(rows[axis]) for axis in "xyz")
    numbers = kinds.translate(rows["kind"], capture.kinds)
    return Items(rows["id"].astype(np.int64), x, y, z, rows["count"].copy(), numbers)


def _order(ids: NDArray[Any]) -> NDArray[np.int64]:
    """argsort, but several times faster: a plain sort of each id with its row in the low bits."""
    row_bits = len(ids).bit_length()
    keys: NDArray[np.int64] = ids.astype(np.int64)
    if not len(ids) or int(keys.max()).bit_length() + row_bits > 63:
        return np.argsort(keys)
    keys <<= row_bits
    keys |= np.arange(len(ids))
    keys.sort()
    keys &= (1 << row_bits) - 1
    return keys


def _rounded(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    positions = positions * STEPS_PER_BLOCK
    np.rint(positions, out=positions)
    positions *= 1 / STEPS_PER_BLOCK
    return positions


def _rank(ids: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.float64]:
    """A hash of each id, divided by its count so that larger clumps are sampled more often."""
    ranks: NDArray[np.float64] = (ids.astype(np.uint64) * _GOLDEN_RATIO) / counts
    return ranks


def _threshold(ids: NDArray[Any], counts: NDArray[Any], limit: int | None, old: float) -> float:
    if limit is None or len(ids) <= limit:
        return math.inf
    ranks = _rank(ids, counts)
    if _SAMPLE_LEAST * limit <= np.count_nonzero(ranks < old) <= limit:
        return old
    drawn = math.ceil(_SAMPLE_DRAWN * limit)
    return float(np.partition(ranks, drawn)[drawn])


def _focus(items: Items, bodies: Message, moment: Moment, old: ViewState | None) -> Region:
    status = moment.status
    if old is not None and len(old.items):
        before = old.moment.status
        recent = before["tick"] // _FOCUS_TICKS == status["tick"] // _FOCUS_TICKS
        if recent and before["tick"] != status["tick"]:
            return old.focus
    actors = status["players"] or ([] if len(items) else bodies["minecarts_in_view"])
    return find_focus(items, [actor["pos"] for actor in actors], moment.spawn)
