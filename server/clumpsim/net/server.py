"""The server: a world ticking in real time, and the socket around it."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, replace
from http import HTTPStatus
from importlib import metadata
from time import perf_counter
from typing import Any

from websockets.asyncio import server as websocket
from websockets.http11 import Request, Response

from clumpsim import commands, limits
from clumpsim.engine.journal import CAUSES
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import parse_state
from clumpsim.net import pages
from clumpsim.net.allowance import Allowance
from clumpsim.net.capture import Observer
from clumpsim.net.connection import STALL_SECONDS, Connection
from clumpsim.net.gate import Gate
from clumpsim.net.monitoring import Monitor
from clumpsim.net.simulation import Simulation
from clumpsim.net.stream import Stream
from clumpsim.net.worker import Result, Worker
from clumpsim.rules import RULES
from clumpsim.runs.recorder import Receipt
from clumpsim.scenario import Scenario
from clumpsim_client import wire
from clumpsim_client.client import Reply

NEWCOMERS_MAX = 256  # sockets that have not said hello yet
_CLOSE_SECONDS = 1.0
_NOT_DURABLE = (
    "the command ran, but cannot be recorded ({cause}). It is lost if the server stops before "
    "the run's file can be written again"
)

log = logging.getLogger(__name__)
# The library reports every connection, and a traceback for each that is not HTTP.
_socket_log = logging.getLogger(f"{__name__}.sockets")
_socket_log.addFilter(lambda record: record.msg == "connection handler failed")
_socket_log.setLevel(logging.WARNING)  # its debug lines quote messages, and so tokens


@asynccontextmanager
async def serving(
    start: Scenario | Simulation, listener: socket.socket, gate: Gate
) -> AsyncIterator["Server"]:
    """Runs and serves a world for as long as the block lasts."""
    with Worker("engine") as engine:
        simulation = start if isinstance(start, Simulation) else await engine.run(Simulation, start)
        server = Server(simulation, engine, gate)
        sockets = await websocket.serve(
            lambda connection: Connection(server, connection).converse(),
            sock=listener,
            ssl=gate.tls,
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
                server.stopping = True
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
        self.clients = self.newcomers = 0
        self.stopping = False
        self.turning_since: float | None = None
        self.monitor = Monitor(self)
        self._pace_changed = asyncio.Event()
        self._commanding = asyncio.Lock()
        self._underway: list[tuple[commands.Command, Reply, asyncio.Future[Reply]]] = []

    async def submit(self, line: str, allowance: Allowance | None = None) -> asyncio.Future[Reply]:
        """Runs a command between two ticks. Its reply is ready once that is durable.

        Commands reach the engine one at a time, so clients take turns with each other, and a tick
        waits for one command at most.
        """
        started = await allowance.wait() if allowance else 0.0
        spent: list[float] = []
        command, receipt = None, None
        try:
            command = await asyncio.to_thread(_timed, spent, commands.parse, line)
            async with self._commanding:
                if self.stopping:
                    raise InputError("the server is stopping")
                reply, receipt = await self.engine.run(
                    _timed, spent, self.simulation.execute, command
                )
        except InputError as error:
            reply = self.simulation.refusal(str(error))
        except Exception:
            log.exception("A command failed through a fault in clumpsim")
            reply = self.simulation.refusal("a fault in clumpsim; the server's log has the details")
        finally:  # also if the client has left meanwhile, since its command may have run
            self.stream.notify()
            if command and command.pace:
                self._pace_changed.set()
        if allowance:
            allowance.charge(started, sum(spent))
        self.monitor.commands.labels("ok" if reply.ok else "refused").inc()
        answer: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        if reply.ok and command and command.pace and command.pace.action in ("step", "seek"):
            self._underway.append((command, reply, answer))
        else:
            complaint = None if command and command.pace else _NOT_DURABLE
            _answer_when_durable(answer, reply, receipt, complaint)
        return answer

    async def keep_time(self) -> None:
        simulation = self.simulation
        while True:
            self._pace_changed.clear()
            if self._underway and not simulation.underway:
                await self._answer_arrivals()
            wait = simulation.wait()
            if wait == 0:
                self.turning_since = perf_counter()
                await self.engine.run(simulation.turn)
                self.turning_since = None
                self.stream.notify()
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._pace_changed.wait()

    async def screen(
        self, connection: websocket.ServerConnection, request: Request
    ) -> Response | None:
        """Answers every request but those for a WebSocket that pass the gate."""
        if objection := self.gate.objection(request.headers):
            return connection.respond(HTTPStatus.FORBIDDEN, objection + "\n")
        if "Upgrade" in request.headers:
            if self.newcomers < NEWCOMERS_MAX:
                return None
            return connection.respond(HTTPStatus.SERVICE_UNAVAILABLE, "Too many are joining.\n")
        match request.path.partition("?")[0]:
            case "/healthz":
                return self.monitor.health(connection)
            case "/metrics":
                return await self.monitor.metrics(connection, request)
        return pages.respond(connection, request)

    async def _answer_arrivals(self) -> None:
        underway, self._underway = self._underway, []
        for command, since, answer in underway:
            reply, receipt = await self.engine.run(self.simulation.arrived, command, since)
            _answer_when_durable(answer, reply, receipt, None)


def _timed(spent: list[float], job: Callable[[Any], Result], argument: Any) -> Result:
    started = perf_counter()
    try:
        return job(argument)
    finally:
        spent.append(perf_counter() - started)


def _answer_when_durable(
    answer: asyncio.Future[Reply], reply: Reply, receipt: Receipt | None, complaint: str | None
) -> None:
    def settle(cause: str | None) -> None:
        if answer.cancelled():
            return
        if cause and complaint:
            message = complaint.format(cause=cause)
            answer.set_result(replace(reply, ok=False, message=message, data={"applied": True}))
        else:
            answer.set_result(reply)

    if receipt is None:
        settle(None)
    else:
        asyncio.wrap_future(receipt).add_done_callback(lambda done: settle(done.result()))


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
