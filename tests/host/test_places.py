"""The search for places, as a client of the protocol gets it."""

import asyncio
import threading

from websockets.asyncio.client import connect

from clumpsim import World
from clumpsim.host.places import search
from clumpsim.host.places.piles import PILES_MAX, worst_piles
from clumpsim_client import wire
from tests.frontends.support import served


async def ask(game):
    """As a watcher, without a token."""
    async with connect(game.url, proxy=None) as socket:
        await socket.send(wire.pack({"type": "hello", "protocol": wire.PROTOCOL}))
        await socket.recv()
        await socket.send(wire.pack({"type": "places"}))
        return [wire.unpack(await socket.recv()) for _ in range(2)]


def test_a_pile_across_the_grid_is_one_and_the_worst_come_first():
    world = World()
    world.run("scatter bone,bone,apple 90 -2 63.5 -2 2 64.5 2")
    for pile in range(1, 12):
        world.run(f"scatter coal {5 * pile} {-1000 * pile} 64 29000004 {-1000 * pile} 64 29000004")
    piles = worst_piles(world.visible_items(), world.kinds.copy())
    assert [pile["entities"] for pile in piles] == [90, *range(55, 0, -5)][:PILES_MAX]
    assert (piles[0]["name"], piles[1]["pos"]) == ("Bone", [-11000, 64, 29000004])


async def test_a_watcher_gets_piles_and_counters_and_then_farms():
    async with served() as game:
        await game.run("setblock 0 64 0 chest", "setblock 0 65 0 hopper", "counter red at 0 64 0")
        await game.run("setblock 90 64 1 blue_wool", "setblock 90 64 0 hopper[facing=south]")
        first, last = await ask(game)
    assert (first["more"], first["piles"], last["more"]) == (True, [], False)
    blue, red = {"colour": "blue", "pos": [90, 64, 0]}, {"colour": "red", "pos": [0, 64, 0]}
    assert first["counters"] == [blue, red]
    assert any(farm["box"][0] <= 0 < farm["box"][3] for farm in last["farms"])


async def test_the_world_ticks_during_a_search_which_all_who_ask_share(monkeypatch):
    begun, may_end, searches = threading.Event(), threading.Event(), []

    def slow_search(items, kinds):
        searches.append(items)
        begun.set()
        may_end.wait()
        raise MemoryError

    monkeypatch.setattr(search, "worst_piles", slow_search)
    async with served() as game:
        await game.run("tick step 3")
        assert not searches
        askers = asyncio.gather(ask(game), ask(game))
        await asyncio.to_thread(begun.wait)
        assert (await game.run("tick step 3")).tick == 6
        may_end.set()
        assert [first["failure"] for first, _ in await askers] == ["out of memory"] * 2
        await ask(game)
        done = len(searches)
        await ask(game)
        assert len(searches) == done <= 2
