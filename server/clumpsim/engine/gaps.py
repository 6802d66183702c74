"""What a run would have needed and did not get: things that are not simulated, and limits."""

import zlib
from dataclasses import dataclass

from clumpsim.core.geometry import Cell
from clumpsim.jit import Shared, callback

GAPS_MAX = 1000
_TEXTS: dict[int, str] = {}


def gap_number(text: str) -> int:
    """Lets kernels `note` a gap with this text. Call it as a module is imported."""
    number = zlib.crc32(text.encode())  # it is compiled in, so it must not depend on other modules
    _TEXTS[number] = text
    return number


@dataclass
class Gap:
    text: str
    cell: Cell
    times: int = 0


class Gaps(Shared):
    """It has no effect on the world."""

    def __init__(self) -> None:
        self.found: dict[tuple[str, Cell], Gap] = {}

    @callback
    def note(self, number: int, x: int, y: int, z: int) -> None:
        self.add(_TEXTS[number], (x, y, z))

    def add(self, text: str, cell: Cell) -> None:
        if (text, cell) in self.found or len(self.found) < GAPS_MAX:
            self.found.setdefault((text, cell), Gap(text, cell)).times += 1
