"""Merge functions for the proofs, which between them give every kind of answer."""

import random

from clumpsim import Merge
from clumpsim.servers import SERVERS
from tests.proof.server_scenes import PLUGINS, on_servers


def patient(seeker, other):
    """Items that lie still are refused for a long time, and then merge."""
    return seeker.age % 97 > 60 and other.tick % 3 != 0


def levelling(seeker, other):
    """Nobody disappears, and counts also fall."""
    half = (seeker.count + other.count) // 2
    return half, seeker.count + other.count - half


def erratic(seeker, other):
    """It depends on all that it sees."""
    draw = random.Random(repr((seeker, other)))
    taker, giver = draw.sample((seeker, other), 2)
    most = min(giver.count, taker.cap - taker.count)
    timers = {"age": draw.choice((None, -50, 0, 29)), "pickup_delay": draw.choice((None, 0, 30))}
    return draw.choice(
        (
            *(None, False, True),
            most == giver.count and taker,
            Merge(taker, most, **timers),
            Merge(taker, draw.randint(0, most), **timers),
        )
    )


FUNCTIONS = (patient, levelling, erratic)


def with_function(script, seed, function):
    """The script on servers that have no plugin."""
    start, *steps = on_servers(script, seed, [name for name in SERVERS if name not in PLUGINS])
    return [(*start, function), *steps]
