"""The form that plain data from a stranger's file must have.

A form is a type, a constant, one of the classes here, or built from other forms: a dict for a map
with just those keys, a tuple for a list with just those entries.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


class DamageError(Exception):
    """Stored data that is not what was written, or that no world could have written."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise DamageError(fault)


@dataclass(frozen=True)
class Whole:
    low: int
    high: int


@dataclass(frozen=True)
class Number:
    low: float
    high: float


@dataclass(frozen=True)
class Each:
    """A list of any length up to `most`."""

    form: Any
    most: int = 2**32


@dataclass(frozen=True)
class Named:
    """A map from any text."""

    form: Any


@dataclass(frozen=True)
class Optional:
    """In a dict: the key may be missing."""

    form: Any


class Either:
    """The first of these forms that fits."""

    def __init__(self, *forms: Any) -> None:
        self.forms = forms


@dataclass(frozen=True)
class Column:
    """An array of at most `most` rows, each of the shape `row`."""

    dtype: str
    most: int
    row: tuple[int, ...] = ()
    low: Any = -np.inf  # one bound for all, or one for each entry of a row
    high: Any = np.inf

    def check_values(self, array: NDArray[Any], place: str) -> None:
        if array.size:
            array = array.view(np.uint8) if self.dtype == "?" else array
            axis, high = 0 if array.ndim == 2 else None, 1 if self.dtype == "?" else self.high
            within = (array.min(axis) >= self.low) & (array.max(axis) <= high)
            require(np.all(within), f"{place} is out of range")


Found = tuple[Column, NDArray[Any], str]


def match(value: Any, form: Any, place: str) -> Iterator[Found]:
    """Checks all but the values in arrays, and yields the arrays, which may still be unread."""
    if isinstance(form, Either):
        yield from _match_either(value, form, place)
        return
    require(_fits(value, form), f"{place} has a wrong type, size or value")
    if isinstance(form, Column):
        yield form, value, place
    elif isinstance(form, dict):
        for key, inner in form.items():
            if key in value:
                given = inner.form if isinstance(inner, Optional) else inner
                yield from match(value[key], given, f"{place}.{key}")
    elif isinstance(form, tuple):
        for entry, inner in zip(value, form, strict=True):
            yield from match(entry, inner, place)
    elif isinstance(form, Each | Named):
        for entry in value if isinstance(form, Each) else value.values():
            yield from match(entry, form.form, place)


def _match_either(value: Any, either: Either, place: str) -> list[Found]:
    for form in either.forms[:-1]:
        try:
            return list(match(value, form, place))
        except DamageError:
            continue
    return list(match(value, either.forms[-1], place))


def _fits(value: Any, form: Any) -> bool:
    match form:
        case type():
            return type(value) is form
        case Whole(low, high):
            return type(value) is int and low <= value <= high
        case Number(low, high):
            return type(value) in (int, float) and low <= value <= high
        case Each(_, most):
            return type(value) is list and len(value) <= most
        case Named():
            return type(value) is dict and all(type(key) is str for key in value)
        case dict():
            required = {key for key, inner in form.items() if not isinstance(inner, Optional)}
            return type(value) is dict and required <= value.keys() <= form.keys()
        case tuple():
            return type(value) is list and len(value) == len(form)
        case Column(dtype, most, row):
            is_array = isinstance(value, np.ndarray) and value.dtype == dtype and value.ndim > 0
            return is_array and len(value) <= most and value.shape[1:] == row
    return type(value) is type(form) and bool(value == form)
