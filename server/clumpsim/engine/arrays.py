"""Small tools for the engine's arrays."""

from typing import Annotated

import numpy as np

from clumpsim.jit import Array, kernel

NONE = -1  # no row
Rows = Annotated[Array, np.int32]  # indexes into another array


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


def copy_records(target: Array, source: Array) -> None:
    # numpy copies records field by field, which is ten times slower than copying their bytes.
    target[: len(source)].view(np.uint8)[:] = source.view(np.uint8)


def enlarged(array: Array, length: int) -> Array:
    """A copy with zeros at its end. Pages that are never written take no memory."""
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    copy_records(longer, array)
    return longer


@kernel("items")
def sort_keys(keys: Annotated[Array, np.int64], count: int) -> None:
    """Sort the first `count` in place. It is a Shell sort, which needs no memory."""
    gap = 1
    while gap < count // 3:
        gap = 3 * gap + 1
    while gap:
        for index in range(gap, count):
            key, at = keys[index], index
            while at >= gap and keys[at - gap] > key:
                keys[at] = keys[at - gap]
                at -= gap
            keys[at] = key
        gap //= 3
