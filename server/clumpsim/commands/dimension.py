"""Choosing the dimension whose physics the world has."""

from clumpsim.commands import Command, Context, Reader, Reply, command


@command({"dimension [overworld|the_nether]": "Shows or sets the dimension, which lava follows"})
def dimension(reader: Reader) -> Command:
    if reader.at_end:
        return Command("query", _show)
    is_nether = reader.choice(("overworld", "the_nether", "nether")) != "overworld"

    def run(context: Context) -> Reply:
        context.world.blocks.is_nether = is_nether
        return _show(context)

    return Command("world", run)


def _show(context: Context) -> Reply:
    name = "the_nether" if context.world.blocks.is_nether else "overworld"
    return Reply(f"The dimension is {name}", {"dimension": name})
