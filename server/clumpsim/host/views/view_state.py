"""A picture is what one view shows at one moment: what a mirror should hold. It never changes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.items import Kind
from clumpsim.host.views.focus import find_focus
from clumpsim.host.views.observer import Capture, Moment, Scope
from clumpsim.host.views.sections import Sections
from clumpsim_client.items import Items
from clumpsim_client.wire import STEPS_PER_BLOCK, Message, Region

# A sample is drawn a little short of `max_items` and may shrink a while before it is drawn again,
# so that the same items stay in view from frame to frame.
_SAMPLE_DRAWN, _SAMPLE_LEAST = 0.9, 0.7
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_NAME_LENGTH_MAX = 200
_FOCUS_TICKS = 20


class Kinds:
    """The kinds that viewers know. Components are left out, so ever new ones add nothing."""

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
            item, name = kind.item[:_NAME_LENGTH_MAX], kind.display_name[:_NAME_LENGTH_MAX]
            self.entries.append({"item": item, "name": name, "stack_size": kind.stack_size})
        return number


@dataclass(frozen=True, eq=False)
class Picture:
    scope: Scope
    moment: Moment
    items: Items
    threshold: float  # items rank below it, or are left out
    sections: Sections
    focus: Region
    # If it was made by changing the picture with that key: the only ids that can differ from it.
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
            "region": self.scope.region,
            "partial": self.partial,
            "partial_blocks": self.sections.partial,
            "loading": self.loading,
            "focus": self.focus,
        }


def develop(capture: Capture, old: Picture | None, kinds: Kinds) -> Picture:
    """The picture that follows `old`, which is of the same scope."""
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
    focus = _focus(items, moment, old)
    return Picture(scope, moment, items, threshold, capture.sections, focus, parent_key, touched)


def inside(rows: NDArray[Any], region: Region) -> NDArray[np.bool_]:
    within = np.ones(len(rows), bool)
    for axis, low, high in zip("xyz", region[:3], region[3:], strict=True):
        within &= (rows[axis] >= low) & (rows[axis] < high)
    return within


def _shown(rows: NDArray[Any], region: Region | None, threshold: float) -> NDArray[np.bool_] | None:
    """Which rows the view shows, or None for all."""
    within = None if region is None else inside(rows, region)
    if threshold == math.inf:
        return within
    sampled = _rank(rows["id"], rows["count"]) < threshold
    return sampled if within is None else sampled & within


def _items(capture: Capture, shown: NDArray[np.bool_] | None, kinds: Kinds) -> Items:
    rows = capture.rows
    if shown is None:
        order = _order(rows["id"])
    else:
        chosen = np.flatnonzero(shown)
        order = chosen[_order(rows["id"][chosen])]
    # One jump through memory for each row, not for each field; and as bytes, to release the GIL.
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
    """An even scatter of the ids, shifted so that a clump is as likely to show as its items."""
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


def _focus(items: Items, moment: Moment, old: Picture | None) -> Region:
    status = moment.status
    if old is not None and len(old.items):
        before = old.moment.status
        recent = before["tick"] // _FOCUS_TICKS == status["tick"] // _FOCUS_TICKS
        if recent and before["tick"] != status["tick"]:
            return old.focus
    return find_focus(items, [player["pos"] for player in status["players"]], moment.spawn)
