"""The pace of a served world."""

from clumpsim.commands import Command, Context, Pace, Reader, Reply, command
from clumpsim.errors import InputError

RATE_MIN, RATE_MAX = 1, 10_000


@command(
    {
        "tick freeze|unfreeze": "Stops the clock, or starts it again",
        "tick step [TIME]": "Advances a frozen world by one tick, or by TIME",
        "tick sprint TIME": "Runs for TIME as fast as it can",
        "tick step|sprint stop": "Ends a step or a sprint early",
        "tick rate N": f"Sets the ticks a second, {RATE_MIN} to {RATE_MAX}",
        "tick query": "Shows the rate and the time that a tick takes",
    }
)
def tick(reader: Reader) -> Command:
    return Command("pace", _needs_a_server, pace=_read_pace(reader))


def _read_pace(reader: Reader) -> Pace:
    action = reader.choice(("freeze", "unfreeze", "step", "sprint", "rate", "query"))
    if action == "rate":
        return Pace("rate", reader.number("the rate", RATE_MIN, RATE_MAX))
    if action in ("step", "sprint") and reader.accept("stop"):
        return Pace("stop")
    if action == "step":
        return Pace("step", 1 if reader.at_end else reader.time("a time"))
    if action == "sprint":
        return Pace("sprint", reader.time("a time"))
    if action == "query":
        return Pace("query")
    return Pace("freeze" if action == "freeze" else "unfreeze")


def _needs_a_server(context: Context) -> Reply:
    raise InputError("tick commands pace a server; in Python, call world.tick(ticks)")
