"""Three coordinates, each absolute or relative to where the command runs."""

import math
from dataclasses import dataclass

from clumpsim.commands.model import Cell, Context, Position


@dataclass(frozen=True, slots=True)
class Coordinates:
    values: Position
    # Commands face south, so that ^left ^up ^forward is ~x ~y ~z.
    relative: tuple[bool, bool, bool]

    def position(self, context: Context) -> Position:
        if not any(self.relative):
            return self.values
        x, y, z = (
            start + value if relative else value
            for start, value, relative in zip(
                context.origin, self.values, self.relative, strict=True
            )
        )
        return x, y, z

    def cell(self, context: Context) -> Cell:
        x, y, z = self.position(context)
        return math.floor(x), math.floor(y), math.floor(z)


def ordered(corner: Position, opposite: Position) -> tuple[Position, Position]:
    """The lowest and the highest corner of a box."""
    (x0, x1), (y0, y1), (z0, z1) = map(sorted, zip(corner, opposite, strict=True))
    return (x0, y0, z0), (x1, y1, z1)
