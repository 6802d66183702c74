"""The pace of a served world."""

from clumpsim.commands import Command, Context, Pace, Reader, Reply, command
from clumpsim.commands.reader import to_ticks
from clumpsim.core.errors import InputError
from clumpsim.core.limits import TICK_MAX

RATE_MIN, RATE_MAX = 1, 10_000
SPRINT_TICKS_MAX = 10_000_000  # also of a step; nearly six days of play


@command(
    {
        "tick freeze|unfreeze": "Stops the clock, or starts it again",
        "tick step [TIME]": "Advances a frozen world by one tick, or by TIME",
        "tick sprint TIME": f"Runs as fast as it can for TIME, at most {SPRINT_TICKS_MAX:,} ticks",
        "tick step|sprint stop": "Ends a step or a sprint early",
        "tick rate N": f"Sets the ticks a second, {RATE_MIN} to {RATE_MAX}",
        "tick seek TIME": "Jumps to that tick of a run that is being played back",
        "tick query": "Shows the rate and the time that a tick takes",
    }
)
def tick(reader: Reader) -> Command:
    return Command("pace", _needs_a_server, pace=_read_pace(reader))


def _read_pace(reader: Reader) -> Pace:
    action = reader.choice(("freeze", "unfreeze", "step", "sprint", "rate", "seek", "query"))
    if action == "rate":
        return Pace("rate", reader.number("the rate", RATE_MIN, RATE_MAX))
    if action in ("step", "sprint") and reader.accept("stop"):
        return Pace("stop")
    if action == "step":
        return Pace("step", 1 if reader.at_end else _read_length(reader, "a step"))
    if action == "sprint":
        return Pace("sprint", _read_length(reader, "a sprint"))
    if action == "seek":
        return Pace("seek", to_ticks(reader.word("a tick"), "a tick", high=TICK_MAX))
    if action == "query":
        return Pace("query")
    return Pace("freeze" if action == "freeze" else "unfreeze")


def _read_length(reader: Reader, what: str) -> int:
    return to_ticks(reader.word("a time"), what, 1, SPRINT_TICKS_MAX)


def _needs_a_server(context: Context) -> Reply:
    raise InputError("tick commands pace a server; in Python, call world.tick(ticks)")
