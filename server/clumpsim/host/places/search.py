"""Finds places when a viewer asks. The engine thread only copies; other threads search."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from time import perf_counter

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.host.places.piles import worst_piles
from clumpsim.host.simulation import Simulation, describe_fault
from clumpsim.host.worker import Result, Worker
from clumpsim.inspection.farms.found import FoundFarm
from clumpsim.inspection.farms.search import prepare_search
from clumpsim_client.wire import Message

_REST = 3  # after a search, the next of its sort waits this many times as long as it took

log = logging.getLogger(__name__)


class PlaceSearch:
    def __init__(self, simulation: Simulation, engine: Worker) -> None:
        self._simulation, self._engine = simulation, engine
        self._quick = _SharedSearch(simulation, self._find_piles_and_counters)
        self._slow = _SharedSearch(simulation, self._find_farms)

    async def answers(self) -> AsyncIterator[Message]:
        """The piles and counters, and then the farms, which take longer."""
        yield {"type": "places", "more": True, **await self._quick.result()}
        yield {"type": "places", "more": False, **await self._slow.result()}

    async def _find_piles_and_counters(self) -> Message:
        tick, find_piles = await self._engine.run(self._copy_items)
        piles = await _in_background(find_piles)
        cells = await self._engine.run(lambda: counter_cells(self._simulation.world))
        counters = [{"colour": colour, "pos": cells[colour][-1]} for colour in sorted(cells)]
        return {"tick": tick, "piles": piles, "counters": counters}

    def _copy_items(self) -> tuple[int, Callable[[], list[Message]]]:
        world = self._simulation.world
        return world.now, partial(worst_piles, world.visible_items(), world.kinds.copy())

    async def _find_farms(self) -> Message:
        find = await self._engine.run(lambda: prepare_search(self._simulation.world))
        search = await _in_background(find)
        farms = [_describe(farm) for farm in search.farms]
        return {"farms": farms, "farms_total": search.total, "notes": search.notes}


class _SharedSearch:
    """All who ask get the same search, which is repeated only after the world has changed."""

    def __init__(self, simulation: Simulation, search: Callable[[], Awaitable[Message]]) -> None:
        self._simulation, self._search = simulation, search
        self._task: asyncio.Task[Message] | None = None
        self._revision = -1
        self._rests_until = 0.0

    async def result(self) -> Message:
        outdated = self._revision != self._simulation.revision
        if self._task is None or (self._task.done() and outdated):
            self._task = asyncio.create_task(self._run())
        return await asyncio.shield(self._task)  # one who leaves must not end it for the others

    async def _run(self) -> Message:
        await asyncio.sleep(max(self._rests_until - perf_counter(), 0))
        self._revision, started = self._simulation.revision, perf_counter()
        try:
            return await self._search()
        except Exception as error:  # it only read the world, so the server can go on
            log.exception("The search for places failed")
            return {"failure": describe_fault(error)}
        finally:
            self._rests_until = perf_counter() + _REST * (perf_counter() - started)


async def _in_background(job: Callable[[], Result]) -> Result:
    """Unlike `asyncio.to_thread`, it does not keep a server that stops waiting for the job."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, name="places", daemon=True).start()
    return await asyncio.wrap_future(future)


def _describe(farm: FoundFarm) -> Message:
    low, high = farm.bounds
    box = [*low, *(part + 1 for part in high)]
    return {"pos": farm.place, "box": box, "description": farm.description}
