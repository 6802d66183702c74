"""The world as users get it. Of the engine, only this module knows the command language."""

import math
from numbers import Integral

from clumpsim.commands import Reply, parse
from clumpsim.commands.reader import to_ticks
from clumpsim.core.errors import InputError
from clumpsim.engine.base_world import BaseWorld, not_for_merge_functions


class World(BaseWorld):
    """A world of items, blocks and players. `BaseWorld` has all its other names."""

    @not_for_merge_functions
    def run(self, line: str) -> Reply:
        """Carry out one command."""
        return parse(line).execute(self)

    def tick(self, ticks: int | str = 1, *, seconds: float = math.inf) -> None:
        """Advance by so many ticks, or by a time as commands write it, such as "60s".

        With `seconds`, it stops early after about that much real time, and at least one tick.
        """
        if type(ticks) is not int:
            ticks = int(ticks) if isinstance(ticks, Integral) else to_ticks(str(ticks), "ticks")
        if not 0 <= ticks < 2**53:
            raise InputError(f"a number of ticks is from 0 to {2**53 - 1:,}, not {ticks:,}")
        super().tick(ticks, seconds=seconds)
