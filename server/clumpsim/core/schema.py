"""Schemas for stored data, which may come from a stranger.

A schema is a type that msgspec can check, such as `str | None`, or one made by a function here.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import GenericAlias
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

Schema = Any

_PLACE_MARK = " - at `$"  # msgspec ends a message with the place of the fault
_CAUSE_LENGTH_MAX = 200


class DamageError(Exception):
    """Stored data that is not what was written, or that no world could have written."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DamageError(fault)


def whole(low: int, high: int) -> Schema:
    return Annotated[int, msgspec.Meta(ge=low, le=high)]


def number(low: float, high: float) -> Schema:
    return Annotated[float, msgspec.Meta(ge=low, le=high)]


def one_of(*texts: str) -> Schema:
    return Literal[texts]


def row(*entries: Schema) -> Schema:
    """A list with exactly these entries."""
    return GenericAlias(tuple, entries)


def list_of(entry: Schema, most: int | None = None) -> Schema:
    return Annotated[GenericAlias(list, entry), msgspec.Meta(max_length=most)]


def map_of(value: Schema) -> Schema:
    """A map from any text."""
    return GenericAlias(dict, (str, value))


def keys(required: Mapping[str, Schema], optional: Mapping[str, Schema] | None = None) -> Schema:
    """A map with these keys and no others."""
    defaults = [(key, schema, None) for key, schema in (optional or {}).items()]
    return msgspec.defstruct("Keys", [*required.items(), *defaults], forbid_unknown_fields=True)


def or_empty(schema: Schema) -> Schema:
    """This schema, or else None, an empty list or an empty map."""
    return type("OrEmpty", (), {"unless_empty": schema})


def array_of(
    dtype: str,
    most: int,
    row: tuple[int | range, ...] = (),
    low: Any = -np.inf,
    high: Any = np.inf,
) -> Schema:
    """A numpy array of at most `most` rows. A bound holds for all, or is one for each column."""
    return type("ArrayOf", (), {"array": _ArraySchema(np.dtype(dtype), most, row, low, high)})


def validate(value: Any, schema: Schema, name: str, *, array_values: bool = True) -> int:
    """Raises a DamageError that names the place. Returns how many arrays it has met.

    Without `array_values` it checks only the types and shapes of arrays, which may be unread.
    """
    arrays = 0

    def convert(found: Any, wanted: Schema) -> None:
        msgspec.convert(found, wanted, dec_hook=check_ours, builtin_types=(bytes,))

    def check_ours(wanted: Schema, found: Any) -> Any:
        nonlocal arrays
        if hasattr(wanted, "array"):
            wanted.array.check(found, array_values)
            arrays += 1
        elif found is not None and not (isinstance(found, list | dict) and not found):
            try:
                convert(found, wanted.unless_empty)
            except msgspec.ValidationError as error:
                raise ValueError(str(error)) from None  # so that msgspec adds the outer place
        return wanted()

    try:
        convert(value, schema)
    except msgspec.ValidationError as error:
        cause, *places = str(error).split(_PLACE_MARK)
        place = "".join(part.rstrip("`") for part in reversed(places))
        text = f"{name}{place}: {cause[:1].lower()}{cause[1:]}"[:_CAUSE_LENGTH_MAX]
        raise DamageError(text if text.isprintable() else repr(text)) from None
    return arrays


@dataclass(frozen=True)
class _ArraySchema:
    dtype: np.dtype[Any]
    most: int
    row: tuple[int | range, ...]
    low: Any
    high: Any

    def check(self, array: Any, values: bool) -> None:
        if not isinstance(array, np.ndarray) or array.dtype != self.dtype:
            raise ValueError(f"expected an array of {self.dtype}")
        sizes = [size if isinstance(size, range) else (size,) for size in self.row]
        allowed = zip(array.shape, [range(self.most + 1), *sizes], strict=False)
        if array.ndim != 1 + len(sizes) or not all(size in among for size, among in allowed):
            raise ValueError(f"an array of the shape {array.shape} does not fit here")
        if values and array.size:
            is_flag, axis = self.dtype == bool, 0 if array.ndim == 2 else None
            array, high = (array.view(np.uint8), 1) if is_flag else (array, self.high)
            if not np.all((array.min(axis) >= self.low) & (array.max(axis) <= high)):
                raise ValueError("a value is out of range")
