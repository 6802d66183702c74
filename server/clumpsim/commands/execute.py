"""Running a command from another place, or only if a block is there."""

import math
from collections.abc import Callable
from dataclasses import replace

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.block_predicates import read_block_predicate
from clumpsim.commands.registry import read_arguments, read_name
from clumpsim.core.errors import InputError
from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.core.text import spell_place
from clumpsim.gamedata.blocks import state_name

# A clause gives the context for the rest of the line, or the reply of a test that failed.
Clause = Callable[[Context], Context | Reply]

_PASSED = Command("query", lambda context: Reply("Test passed", {"passed": True}))


@command(
    {
        "execute positioned X Y Z run COMMAND": "Runs a command with ~ and ^ starting from there",
        "execute align AXES run COMMAND": "First rounds the place down on these axes, such as xz",
        "execute if|unless block X Y Z FILTER [run COMMAND]": (
            "Runs a command only if that block is FILTER, or is not; alone, says which"
        ),
    }
)
def execute(reader: Reader) -> Command:
    clauses: list[Clause] = []
    is_conditional = False
    while True:
        word = reader.choice(("positioned", "align", "if", "unless", "in", "run"))
        if word == "positioned":
            clauses.append(_read_position(reader))
        elif word == "align":
            clauses.append(_read_alignment(reader))
        elif word == "in":
            reader.choice(("overworld",))
        elif word != "run":
            clauses.append(_read_test(reader, must_match=word == "if"))
            is_conditional = True
            if reader.at_end:
                inner = _PASSED
                break
        # `run execute` continues this loop instead of recursing, so a long chain is safe.
        elif (name := read_name(reader)) != "execute":
            inner = read_arguments(name, reader)
            break
    if is_conditional and inner.pace:
        raise reader.error("a tick command cannot depend on a test")

    def run(context: Context) -> Reply:
        for clause in clauses:
            result = clause(context)
            if isinstance(result, Reply):
                return result
            context = result
        return inner.action(context)

    return replace(inner, action=run)


def _read_position(reader: Reader) -> Clause:
    place = reader.position()
    return lambda context: Context(context.world, place.position(context))


def _read_alignment(reader: Reader) -> Clause:
    axes = reader.word("axes, such as xz").lower()
    if not set(axes) <= set("xyz"):
        raise reader.error("expected axes, such as xz")

    def align(context: Context) -> Context:
        x, y, z = (
            float(math.floor(value)) if axis in axes else value
            for axis, value in zip("xyz", context.origin, strict=True)
        )
        return Context(context.world, (x, y, z))

    return align


def _read_test(reader: Reader, must_match: bool) -> Clause:
    reader.choice(("block",))
    place, states = reader.cell(), read_block_predicate(reader)

    def test(context: Context) -> Context | Reply:
        cell = place.cell(context)
        if not Y_MIN <= cell[1] <= Y_MAX:
            raise InputError(f"blocks lie from y = {Y_MIN} to {Y_MAX}, not at {cell[1]}")
        state = context.world.blocks.get(*cell)
        if (state in states) == must_match:
            return context
        found = f"the block at {spell_place(cell)} is {state_name(state)}"
        return Reply(f"Test failed: {found}", {"passed": False})

    return test
