"""Three coordinates, each absolute or relative to where the command runs."""

import math
from dataclasses import dataclass

from clumpsim.commands.model import Context
from clumpsim.core.geometry import Cell, Vector


@dataclass(frozen=True, slots=True)
class Coordinates:
    values: Vector
    # Commands face south, so that ^left ^up ^forward is ~x ~y ~z.
    relative: tuple[bool, bool, bool]

    def position(self, context: Context) -> Vector:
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
