"""The server: a world ticking in real time, and the socket around it."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from http import HTTPStatus
from importlib import metadata
from time import perf_counter

from websockets.asyncio import server as websocket
from websockets.http11 import Request, Response

from clumpsim import commands, limits
from clumpsim.engine.journal import CAUSES
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import parse_state
from clumpsim.net import pages
from clumpsim.net.capture import Observer
from clumpsim.net.connection import STALL_SECONDS, Connection
from clumpsim.net.gate import Gate
from clumpsim.net.simulation import Simulation
from clumpsim.net.stream import Stream
from clumpsim.net.worker import Worker
from clumpsim.rules import RULES
from clumpsim.scenario import Scenario
from clumpsim_client import wire
from clumpsim_client.client import Reply

_CLOSE_SECONDS = 1.0

log = logging.getLogger(__name__)
# The library reports every connection, and a traceback for each that is not HTTP.
_socket_log = logging.getLogger(f"{__name__}.sockets")
_socket_log.addFilter(lambda record: record.msg == "connection handler failed")


@asynccontextmanager
async def serving(
    scenario: Scenario, listener: socket.socket, gate: Gate
) -> AsyncIterator["Server"]:
    """Builds the world, and runs and serves it for as long as the block lasts."""
    with Worker("engine") as engine:
        server = Server(await engine.run(Simulation, scenario), engine, gate)
        sockets = await websocket.serve(
            lambda connection: Connection(server, connection).converse(),
            sock=listener,
            backlog=512,
            process_request=server.screen,
            compression=None,  # it costs milliseconds a client, and positions hardly shrink
            max_size=wire.REQUEST_BYTES_MAX,
            max_queue=4,
            ping_timeout=STALL_SECONDS,
            close_timeout=_CLOSE_SECONDS,
            server_header=None,
            logger=_socket_log,
        )
        async with asyncio.TaskGroup() as tasks:
            loops = [tasks.create_task(job) for job in (server.keep_time(), server.stream.run())]
            try:
                yield server
            finally:
                await _close(sockets)
                for loop in loops:
                    loop.cancel()


async def _close(sockets: websocket.Server) -> None:
    connections = list(sockets.connections)
    sockets.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(sockets.wait_closed(), _CLOSE_SECONDS)
    for connection in connections:  # a stalled client never takes its goodbye
        connection.transport.abort()


class Server:
    def __init__(self, simulation: Simulation, engine: Worker, gate: Gate) -> None:
        self.simulation = simulation
        self.engine = engine
        self.gate = gate
        observer = Observer(simulation)
        self.stream = Stream(simulation, observer, engine)
        self.welcome = _welcome(simulation, observer)
        self._pace_changed = asyncio.Event()
        self._steps: list[tuple[Reply, asyncio.Future[Reply]]] = []

    async def submit(self, line: str) -> asyncio.Future[Reply]:
        """Runs a command between two ticks. Only the reply to `tick step` is not ready by then.

        Each client submits one command at a time, so the engine thread's queue is bounded, and
        clients take turns with each other and with the ticks.
        """
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        pace = None
        try:
            command = await asyncio.to_thread(commands.parse, line)
            reply, pace = await self.engine.run(self.simulation.execute, command), command.pace
        except InputError as error:
            reply = self.simulation.refusal(str(error))
        except Exception:
            log.exception("A command failed through a fault in clumpsim")
            reply = self.simulation.refusal("a fault in clumpsim; the server's log has the details")
        if reply.ok and pace is not None and pace.action == "step":
            self._steps.append((reply, answer))
        else:
            answer.set_result(reply)
        if pace is not None:
            self._pace_changed.set()
        self.stream.notify()
        return answer

    async def keep_time(self) -> None:
        pacer = self.simulation.pacer
        while True:
            self._pace_changed.clear()
            if self._steps and not pacer.step:
                await self._answer_steps()
            wait = pacer.wait(perf_counter())
            if wait == 0:
                await self.engine.run(self.simulation.turn)
                self.stream.notify()
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._pace_changed.wait()

    def screen(self, connection: websocket.ServerConnection, request: Request) -> Response | None:
        """Answers every request but those for a WebSocket that pass the gate."""
        if objection := self.gate.objection(request.headers):
            return connection.respond(HTTPStatus.FORBIDDEN, objection + "\n")
        return None if "Upgrade" in request.headers else pages.respond(connection, request)

    async def _answer_steps(self) -> None:
        steps, self._steps = self._steps, []
        for since, answer in steps:
            reply = await self.engine.run(self.simulation.stepped, since)
            if not answer.cancelled():
                answer.set_result(reply)


def _welcome(simulation: Simulation, observer: Observer) -> wire.Message:
    world = simulation.world
    return {
        "type": "welcome",
        "protocol": wire.PROTOCOL,
        "version": _version(),
        "world": {
            "kind": world.kind,
            "seed": str(world.seed),
            "spawn": world.spawn,
            "floor": observer.terrain.entry(parse_state(world.floor)) if world.floor else None,
            "y_min": limits.Y_MIN,
            "y_max": limits.Y_MAX,
            "border": limits.BORDER,
        },
        "rules": [asdict(rule) | {"type": rule.type} for rule in RULES.values()],
        "causes": CAUSES,
    }


def _version() -> str:
    try:
        return metadata.version("clumpsim")
    except metadata.PackageNotFoundError:
        return "unknown"
