"""Choosing items: by `@e[...]`, by `@n[...]`, or by id."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from clumpsim.commands import Context, Reader, conditions
from clumpsim.commands.conditions import Condition, Rows
from clumpsim.commands.reader import NAME, to_number
from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.geometry import Vector
from clumpsim.core.limits import BORDER, COUNT_MAX
from clumpsim.core.rng import Rng
from clumpsim.gamedata import full_name
from clumpsim.nbt import fields

ID_MAX = 2**63 - 1

_TESTS = ("type", "tag", "name", "nbt")
_MEASURES = ("x", "y", "z", "dx", "dy", "dz")
_SORTS = ("nearest", "furthest", "random", "arbitrary")
_REACH_MAX = 4 * BORDER
_BASE = re.compile(r"[^\s\[]+")


@dataclass
class Selector:
    id: int | None = None
    conditions: list[Condition] = field(default_factory=list)
    measures: dict[str, float] = field(default_factory=dict)
    distance: tuple[float, float] | None = None
    limit: int | None = None
    sort: str = "arbitrary"

    def ids(self, context: Context) -> Rows:
        world = context.world
        if self.id is not None:
            return np.array([self.id] if world.entity(self.id) else [], np.int64)
        x, y, z = map(self.measures.get, "xyz", context.origin)
        rows = world.items(self._box((x, y, z)))
        if self.conditions:
            rows = rows[conditions.all_of(self.conditions)(world, rows)]
        if self.distance is not None:
            squares, (near, far) = _squared_distances(rows, (x, y, z)), self.distance
            rows = rows[(squares >= near * near) & (squares <= far * far)]
        if self.limit is None or len(rows) <= self.limit:
            return rows["id"]
        if self.sort == "arbitrary":
            return rows["id"][: self.limit]
        if self.sort == "random":
            # A separate generator, because a query must not advance the world's own.
            keys = Rng(world.seed ^ (world.now << 32) ^ world.next_id).uniforms(len(rows))
        else:
            keys = _squared_distances(rows, (x, y, z)) * (1 if self.sort == "nearest" else -1)
        return rows["id"][np.argsort(keys, kind="stable")[: self.limit]]

    def one_id(self, context: Context) -> int | None:
        found = self.ids(context)
        if len(found) > 1:
            raise InputError(f"the selector matches {len(found):,} entities; add limit=1")
        return int(found[0]) if len(found) else None

    def _box(self, centre: Vector) -> tuple[Vector, Vector] | None:
        if self.measures.keys() & {"dx", "dy", "dz"}:
            # As in the game, the volume is one block larger than its sizes say.
            sizes = [self.measures.get(f"d{axis}", 0.0) for axis in "xyz"]
            spans = [(min(size, 0), max(size, 0) + 1) for size in sizes]
        elif self.distance is not None and self.distance[1] < math.inf:
            spans = [(-self.distance[1] - 1, self.distance[1] + 1)] * 3
        else:
            return None
        (x0, x1), (y0, y1), (z0, z1) = (
            (start + low, start + high) for start, (low, high) in zip(centre, spans, strict=True)
        )
        return (x0, y0, z0), (x1, y1, z1)


def read_selector(reader: Reader) -> Selector:
    if reader.peek().isdigit():
        return Selector(id=reader.integer("an id", 1, ID_MAX))
    base = reader.word("an id, or a selector such as @e[type=item]", _BASE).lower()
    if base not in ("@e", "@n"):
        raise reader.error("expected an item's id, @e or @n; for players, see help player")
    selector = Selector(limit=1, sort="nearest") if base == "@n" else Selector()
    if not reader.symbol("["):
        return selector
    seen = set()
    while not reader.symbol("]"):
        key = reader.choice((*_TESTS, *_MEASURES, "distance", "limit", "sort"), NAME)
        if key in seen and key not in _TESTS:
            raise reader.error(f"{key} is given twice")
        seen.add(key)
        reader.expect("=")
        _read_option(reader, key, selector)
        if reader.peek() != "]":
            reader.expect(",", "a comma or ]")
    return selector


def _read_option(reader: Reader, key: str, selector: Selector) -> None:
    if key in _TESTS:
        negated = reader.symbol("!")
        condition = _read_condition(reader, key, negated)
        selector.conditions.append(conditions.negation(condition) if negated else condition)
    elif key in _MEASURES:
        selector.measures[key] = to_number(reader.word(key, NAME), key, -_REACH_MAX, _REACH_MAX)
    elif key == "distance":
        selector.distance = _read_range(reader.word("a range, such as ..5", NAME))
    elif key == "limit":
        selector.limit = reader.integer("limit", 1, COUNT_MAX, NAME)
    else:
        selector.sort = reader.choice(_SORTS, NAME)


def _read_condition(reader: Reader, key: str, negated: bool) -> Condition:
    if key == "nbt":
        return conditions.has_data(reader.compound("data in { }"))
    if key == "tag" and reader.peek() in (",", "]"):
        return conditions.tags_are(lambda tags: not tags)
    quoted = reader.peek() in ("'", '"')
    word = fields.text(reader.value(), key) if quoted else reader.word(f"a {key}", NAME)
    if key == "tag":
        return conditions.tags_are(lambda tags: word in tags)
    if key == "name":
        return conditions.kind_is(lambda kind: kind.display_name == word)
    entity = full_name(word).removeprefix("minecraft:")
    if entity == "player" and not negated:
        raise reader.error("selectors choose items; for players, see help player")
    if entity != "item" and (hint := suggestion(entity, ["item"])):
        raise reader.error(f"unknown entity type {word}{hint}")
    return conditions.constant(entity == "item")


def _read_range(text: str) -> tuple[float, float]:
    first, dots, last = text.partition("..")
    near = to_number(first, "distance", 0, _REACH_MAX) if first else 0.0
    far = to_number(last, "distance", 0, _REACH_MAX) if last else math.inf if dots else near
    if near > far or text == "..":
        raise InputError("a range is 5, ..5, 2.. or 2..5, with the smaller number first")
    return near, far


def _squared_distances(rows: Rows, centre: Vector) -> Rows:
    x, y, z = rows["x"] - centre[0], rows["y"] - centre[1], rows["z"] - centre[2]
    return np.asarray(x * x + y * y + z * z)
