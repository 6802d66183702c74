"""Worlds with viewers attached. The server runs here and the viewers in a second process."""

import asyncio
import gc
import hashlib
import multiprocessing
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import pairwise
from multiprocessing.connection import Connection
from time import perf_counter, process_time
from typing import Any

import numpy as np

from clumpsim_client.client import Client, connect
from clumpsim_client.wire import STEPS_PER_BLOCK, CommandReply

SECONDS = 5
TPS_LEAST = 19.8
KINDS = "bone,apple,string,arrow,coal,wheat,carrot,potato"
TOKEN = "benchmark"


def fingerprint(items: Any) -> str:
    """Of the ids, counts and places, as exact as a mirror holds them."""
    places = [np.rint(items[axis] * STEPS_PER_BLOCK) for axis in "xyz"]
    table = np.array([items["id"], items["count"], *places], np.int64)
    return hashlib.sha256(table.tobytes()).hexdigest()


class Viewers:
    """The second process. The first calls these methods through a pipe."""

    def __init__(self, url: str, stack: AsyncExitStack) -> None:
        self._url, self._stack = url, stack
        self._clients: list[Client] = []

    async def join(self, count: int) -> None:
        for _ in range(count):
            client = await self._stack.enter_async_context(connect(self._url, token=TOKEN))
            self._clients.append(client)

    async def stall_last(self) -> None:
        self._clients[-1].socket.transport.pause_reading()

    async def traffic(self) -> list[tuple[int, int]]:
        return [(client.frames, client.bytes_received) for client in self._clients]

    async def fingerprints(self, reply: CommandReply) -> set[str]:
        self._clients[-1].socket.transport.resume_reading()
        for client in self._clients:
            await client.catch_up(reply)
        return {fingerprint(client.mirror.items.columns) for client in self._clients}


def _run_viewers(url: str, pipe: Connection) -> None:
    async def obey() -> None:
        async with AsyncExitStack() as stack:
            viewers = Viewers(url, stack)
            while call := await asyncio.to_thread(pipe.recv):
                pipe.send(await asyncio.wait_for(getattr(viewers, call[0])(*call[1:]), 60))

    asyncio.run(obey())


class Bench:
    def __init__(self, server: Any, pipe: Connection) -> None:
        self.server, self.world, self._pipe = server, server.host.simulation.world, pipe
        self.tick_ends: list[float] = []
        pacer, end_tick = server.host.simulation.pacer, server.host.simulation.pacer.end_tick

        def record(started: float, now: float, ticks: int) -> None:
            self.tick_ends.append(now)
            end_tick(started, now, ticks)

        pacer.end_tick = record

    async def command(self, line: str) -> CommandReply:
        reply: CommandReply = await (await self.server.host.submit(line))
        if not reply.ok:
            raise RuntimeError(reply.message)
        return reply

    async def viewers(self, *call: Any) -> Any:
        self._pipe.send(call)
        return await asyncio.to_thread(self._pipe.recv)

    async def run(self, seconds: float) -> dict[str, Any]:
        """Lets the world run, and freezes it again."""
        before, busy = np.array(await self.viewers("traffic")), process_time()
        self.tick_ends.clear()
        await self.command("tick unfreeze")
        await asyncio.sleep(seconds)
        await self.command("tick freeze")
        frames, received = (np.array(await self.viewers("traffic")) - before).T
        ends = self.tick_ends
        return {
            "tps": (len(ends) - 1) / (ends[-1] - ends[0]),
            "cpu_ms": 1000 * (process_time() - busy) / len(ends),
            "fps": frames / seconds,
            "frame_bytes": received.sum() / frames.sum(),
        }

    async def mirrors_are_right(self) -> bool:
        mirrors = await self.viewers("fingerprints", await self.command("tick freeze"))
        return bool(mirrors == {fingerprint(await self.server.host.engine.run(self.world.items))})


@asynccontextmanager
async def _bench(scatter: str) -> AsyncIterator[Bench]:
    from clumpsim.frontends.auth import Auth
    from clumpsim.frontends.listening import listen
    from clumpsim.frontends.server import serving
    from clumpsim.scenario import from_text

    steps = ["tick freeze", f"scatter {KINDS} {scatter}"]
    scenario = from_text(f'[world]\nfloor = "blue_ice"\n[[step]]\nrun = {steps}')
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with listen("127.0.0.1", 0) as listener:
        url = f"ws://127.0.0.1:{listener.getsockname()[1]}"
        process = context.Process(target=_run_viewers, args=(url, theirs), daemon=True)
        process.start()
        theirs.close()
        try:
            async with serving(scenario, listener, Auth("localhost", "127.0.0.1", TOKEN)) as server:
                bench = Bench(server, ours)
                await bench.viewers("traffic")  # the process has started
                yield bench
        finally:
            process.kill()
            process.join()


async def _moving(load: str, entities: int, live: int, stalled: int) -> dict[str, Any]:
    # Far enough apart that few merge, and fast enough to move in every frame to the end.
    side = round(40 * entities**0.5)
    async with _bench(f"{entities} 0 64 0 {side} 64 {side} speed=1") as bench:
        await bench.command("tick step 2")
        await bench.viewers("join", live + stalled)
        if stalled:
            await bench.viewers("stall_last")
        figures = await bench.run(SECONDS)
        right = await bench.mirrors_are_right()
        awake, left = bench.world.awake, bench.world.entities
    fps, kilobytes = figures["fps"][:live].min(), figures["frame_bytes"] / 1000
    return {
        "load": load,
        "measured": f"{figures['tps']:.1f} ticks a second, {figures['cpu_ms']:.0f} ms of server "
        f"CPU each; the slowest live viewer {fps:.0f} frames a second of {kilobytes:,.0f} kB; "
        f"mirrors {'right' if right else 'WRONG'}; {awake:,} of {left:,} awake",
        "target": "20 ticks a second; every mirror right" + ", the stalled one too" * stalled,
        "met": right and figures["tps"] >= TPS_LEAST and awake >= 0.9 * entities,
    }


async def _joining(load: str, entities: int) -> dict[str, Any]:
    async with _bench(f"{entities} 0 64 0 2000 64 2000 count=9999") as bench:
        await bench.command("tick step 50")
        await bench.command("tick unfreeze")
        bench.tick_ends.clear()
        await asyncio.sleep(0.3)
        started = perf_counter()
        await bench.viewers("join", 1)
        seconds = perf_counter() - started
        await asyncio.sleep(0.3)
        gap_ms = 1000 * max(later - earlier for earlier, later in pairwise(bench.tick_ends))
        figures = await bench.run(2)
        right = await bench.mirrors_are_right()
    return {
        "load": load,
        "measured": f"at most {gap_ms:.0f} ms from one tick's end to the next (50 when on time); "
        f"joined in {seconds:.2f} s; then {figures['frame_bytes']:.0f} bytes a frame; "
        f"mirror {'right' if right else 'WRONG'}",
        "target": "no tick over 100 ms; resting items then cost no bytes",
        "met": right and gap_ms <= 100 and bool(figures["frame_bytes"] < 500),
    }


def measure() -> list[dict[str, Any]]:
    from clumpsim.cli import log
    from clumpsim.cli.serve import SWITCH_SECONDS
    from clumpsim.kernels import warm_up

    async def rows() -> list[dict[str, Any]]:
        return [
            await _moving("100,000 moving, one viewer of all of it, one stalled", 100_000, 1, 1),
            await _moving("10,000 moving, 100 viewers", 10_000, 100, 0),
            await _joining("a viewer joins a world of 1,000,000", 1_000_000),
        ]

    warm_up(log)
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)  # as `serve` does
    gc.freeze()
    try:
        return asyncio.run(rows())
    finally:
        gc.unfreeze()
        sys.setswitchinterval(usual)
