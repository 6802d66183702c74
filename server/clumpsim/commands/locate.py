"""Finding the nearest stronghold."""

import math

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.engine.worldgen.strongholds import nearest_stronghold


@command({"locate structure stronghold": "Finds the nearest stronghold, to within 7 chunks"})
def locate(reader: Reader) -> Command:
    if reader.choice(("structure", "stronghold")) == "structure":  # the word came with 1.19
        reader.choice(("stronghold", "#minecraft:eye_of_ender_located"))
    return Command("query", _find)


def _find(context: Context) -> Reply:
    from_x, _, from_z = context.origin
    x, z = nearest_stronghold(context.world.seed, from_x, from_z)
    return Reply(
        f"The nearest stronghold is at {x} ~ {z}, {math.hypot(x - from_x, z - from_z):,.0f} "
        "blocks away; the game's biomes may shift it by up to 7 chunks on each axis",
        {"x": x, "z": z},
    )
