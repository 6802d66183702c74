"""Running a command from another place."""

import math
from collections.abc import Callable
from dataclasses import replace

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.model import Position
from clumpsim.commands.registry import read_arguments, read_name


@command(
    {
        "execute positioned X Y Z run COMMAND": "Runs a command with ~ and ^ starting from there",
        "execute align AXES run COMMAND": "First rounds the place down on these axes, such as xz",
    }
)
def execute(reader: Reader) -> Command:
    moves: list[Callable[[Context], Position]] = []
    while True:
        clause = reader.choice(("positioned", "align", "in", "run"))
        if clause == "positioned":
            moves.append(reader.position().position)
        elif clause == "align":
            moves.append(_read_alignment(reader))
        elif clause == "in":
            reader.choice(("overworld",))
        # `run execute` only continues the chain, so no length of it can exhaust the stack.
        elif (name := read_name(reader)) != "execute":
            break
    inner = read_arguments(name, reader)

    def run(context: Context) -> Reply:
        for move in moves:
            context = Context(context.world, move(context))
        return inner.action(context)

    return replace(inner, action=run)


def _read_alignment(reader: Reader) -> Callable[[Context], Position]:
    axes = reader.word("axes, such as xz").lower()
    if not set(axes) <= set("xyz"):
        raise reader.error("expected axes, such as xz")

    def align(context: Context) -> Position:
        x, y, z = (
            float(math.floor(value)) if axis in axes else value
            for axis, value in zip("xyz", context.origin, strict=True)
        )
        return x, y, z

    return align
