"""A steady drop: one in each equal share of time, at a random moment and place."""

import math
from dataclasses import dataclass

from tests.reference.arithmetic import draw


@dataclass
class Source:
    kind: object
    per_hour: float
    low: tuple
    high: tuple
    start: int
    dropped: int = 0

    def tick(self, world, stream):
        while True:
            when, *shares, east, south = (
                draw(world.seed, stream, 6 * self.dropped + each) for each in range(6)
            )
            if (
                self.start + 1 + math.floor((self.dropped + when) * (72000 / self.per_hour))
                > world.now
            ):
                return
            place = [
                a + (b - a) * share for a, b, share in zip(self.low, self.high, shares, strict=True)
            ]
            motion = (east * 0.2 - 0.1, 0.2, south * 0.2 - 0.1)
            world.summon(self.kind, place, motion=motion, pickup_delay=10)
            self.dropped += 1
