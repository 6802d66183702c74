"""What a viewer is told of a piston's stroke."""

from clumpsim_client.wire import View
from tests.frontends.support import served


async def test_a_mirror_lists_what_a_piston_pushes_and_pulls_in_its_region():
    async with served() as game, game.connect(view=View((-16, 0, -16, 16, 99, 16), 60)) as client:

        async def strokes():
            """For each tick with some: the name and the x at present, at first and at last."""
            ticks = []
            for _ in range(5):
                await client.catch_up(await client.command("tick step"))
                palette = client.mirror.palette
                ticks.append(
                    {
                        palette[one["block"]]["name"].removeprefix("minecraft:"): tuple(
                            one[key][0] for key in ("pos", "from", "to")
                        )
                        for one in client.mirror.moving_blocks
                    }
                )
            assert not ticks[-1]
            return [moving for moving in ticks if moving]

        head = "piston_head[facing=east,short=false,type=sticky]"
        base = "sticky_piston[extended=true,facing=east]"
        await game.run(
            "fill 0 64 0 0 64 40 sticky_piston[facing=east]",
            "setblock 1 64 0 gold_block",
            "setblock 1 64 40 iron_block",
            "setblock -1 64 0 redstone_block",
            "setblock -1 64 40 redstone_block",
        )
        assert await strokes() == [
            {"gold_block": (2, 1.5, 2.5), head: (1, 0.5, 1.5)},
            {"gold_block": (2.5, 1.5, 2.5), head: (1.5, 0.5, 1.5)},
        ]
        await game.run("setblock -1 64 0 air")
        assert await strokes() == [
            {"gold_block": (2, 2.5, 1.5), head: (1, 1.5, 0.5), base: (0.5, 0.5, 0.5)},
            {"gold_block": (1.5, 2.5, 1.5), head: (0.5, 1.5, 0.5), base: (0.5, 0.5, 0.5)},
        ]
