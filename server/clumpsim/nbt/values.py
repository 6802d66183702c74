"""NBT as plain Python values, and their conversion to and from tags.

A compound is a dict, a list a list, a string a str, an int an int, a double a float, and an array
a NumPy array. The other numbers have the small classes below, as their type matters for merging.
"""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell, Vector
from clumpsim.nbt.tags import INTEGER_BITS, NESTING_MAX, Tag

Compound = dict[str, Any]


class Byte(int):
    __slots__ = ()


class Short(int):
    __slots__ = ()


class Long(int):
    __slots__ = ()


class Float(float):
    __slots__ = ()


_NUMBER_CLASSES: dict[str, type] = {
    "byte": Byte,
    "short": Short,
    "int": int,
    "long": Long,
    "float": Float,
    "double": float,
}
_NUMBER_TYPES = {number_class: name for name, number_class in _NUMBER_CLASSES.items()}
_INTEGER_TYPES = {bits: name for name, bits in INTEGER_BITS.items()}


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Turns a key that is missing, or of the wrong type, into an error for the user."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"it is not a valid {what}: it lacks {error.args[0]}") from None
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError, struct.error):
        raise InputError(f"it is not a valid {what}: a value has the wrong type or size") from None


def read_position(numbers: Any, offset: Cell = (0, 0, 0)) -> Vector:
    x, y, z = (float(number) + shift for number, shift in zip(numbers, offset, strict=True))
    return x, y, z


def read_cell(numbers: Any, offset: Cell = (0, 0, 0)) -> Cell:
    """From a list of three, or from a compound's x, y and z."""
    listed = [numbers[axis] for axis in "xyz"] if isinstance(numbers, dict) else numbers
    x, y, z = (int(number) + shift for number, shift in zip(listed, offset, strict=True))
    return x, y, z


def read_stack_count(stack: Compound) -> int:
    """The key was `Count` before 1.20.5."""
    return int(stack["count"] if "count" in stack else stack.get("Count", 1))


def read_clamped(number: Any, low: int, high: int) -> int:
    return max(low, min(int(number), high))


def to_tag(value: Any, depth: int = 1) -> Tag:
    """The value as if it had been typed in a command."""
    if depth > NESTING_MAX:
        raise InputError(f"it is nested more than {NESTING_MAX} levels deep")
    if isinstance(value, dict):
        return Tag("compound", {key: to_tag(one, depth + 1) for key, one in value.items()})
    if isinstance(value, list):
        return Tag("list", [to_tag(one, depth + 1) for one in value])
    if isinstance(value, str):
        return Tag("string", value)
    if isinstance(value, np.ndarray):
        name = _INTEGER_TYPES[8 * value.itemsize]
        return Tag(f"{name}_array", [Tag(name, one) for one in value.tolist()])
    if not math.isfinite(value):
        raise InputError("it has a number that is not finite")
    # Adding 0 gives a plain number, and drops the sign of a zero as SNBT does.
    return Tag(_NUMBER_TYPES[type(value)], value + 0)


def from_tag(tag: Tag) -> Any:
    """The value as if it had been read from a binary file."""
    if tag.type == "compound":
        return {key: from_tag(one) for key, one in tag.value.items()}
    if tag.type == "list":
        return [from_tag(one) for one in tag.value]
    if tag.type.endswith("_array"):
        return np.array(tag.plain(), f"int{INTEGER_BITS[tag.type.removesuffix('_array')]}")
    return _NUMBER_CLASSES[tag.type](tag.value) if tag.is_number else tag.value
