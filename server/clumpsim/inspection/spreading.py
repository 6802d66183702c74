"""A breadth-first search among cells."""

from collections.abc import Callable, Iterable
from math import inf

from clumpsim.core.geometry import Cell


def spread(
    first: Iterable[Cell], neighbours: Callable[[Cell], Iterable[Cell]], most: float = inf
) -> list[Cell]:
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
