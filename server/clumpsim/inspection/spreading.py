"""A breadth-first search among cells, or the squares of a grid."""

from collections.abc import Callable, Iterable
from math import inf
from typing import TypeVar

Node = TypeVar("Node", bound=tuple[int, ...])


def spread(
    first: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]], most: float = inf
) -> list[Node]:
    """The first cells and about so many that can be reached from them, the nearest first."""
    found = list(dict.fromkeys(first))
    seen = set(found)
    for cell in found:
        if len(found) >= most:
            break
        fresh = sorted(set(neighbours(cell)) - seen)
        seen.update(fresh)
        found += fresh
    return found
