"""A world's time."""

from clumpsim.jit import Shared

NEVER = 2**62  # a tick


class Clock(Shared):
    now: int  # how many ticks have passed; during a tick, that tick's number
    in_tick: bool
    # What the systems have done since the tick loop left Python, in units of one item's tick. It
    # tells the loop when to return, and has no effect on the world.
    work: int
    must_stop: bool  # after this tick, because a merge function's answer was refused
    block_events_ended: int  # the last tick that has got past its block events
