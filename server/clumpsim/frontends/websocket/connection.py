"""One client's WebSocket connection."""

import asyncio
import logging
from time import perf_counter

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from clumpsim.frontends.auth import Auth
from clumpsim.host.hosting import Host
from clumpsim.host.rate_limit import RateLimit
from clumpsim.host.views.stream import Viewer
from clumpsim_client import wire
from clumpsim_client.wire import CommandReply, Message, ProtocolError, View

HELLO_SECONDS = 10.0
PING_SECONDS = 20.0
STALL_SECONDS = 60.0
# A client that walks a player is checked far more often, since the player goes on meanwhile.
WALK_PING_SECONDS, WALK_SILENCE_SECONDS = 1.0, 3.0
# Commands are read well ahead of the engine, or the client's pings would wait behind them. Beyond
# this much the socket is not read, which holds the client back.
BACKLOG_BYTES_MAX = 64 * 2**20
_COMMAND_OVERHEAD_BYTES = 200
REPLIES_WAITING_MAX = 64  # waiting for the disk or a seek; at this many, commands pause
CLIENTS_MAX = 256
EXTRA_COMMAND_CLIENTS = 16  # so that watchers cannot lock out whoever holds the token
COMMANDS_PER_SECOND_MAX, COMMAND_SHARE = 500, 0.5
MESSAGES_PER_SECOND_MAX, MESSAGE_SHARE = 1000, 0.1
NEEDS_TOKEN = "needs the server's token: set CLUMPSIM_TOKEN, or use --token-file"

log = logging.getLogger(__name__)


class Clients:
    def __init__(self) -> None:
        self.joined: set[Connection] = set()
        self.handshaking = 0  # sockets that have not said hello yet

    async def all_answered(self) -> None:
        while any(client.unanswered for client in self.joined):
            await asyncio.sleep(0.01)


class Connection:
    def __init__(self, socket: ServerConnection, host: Host, auth: Auth, clients: Clients) -> None:
        self.unanswered = 0  # commands that were read, and whose replies are not sent yet
        self._socket, self._host, self._auth, self._clients = socket, host, auth, clients
        self._viewer = Viewer()
        self._can_command = False
        self._backlog: asyncio.Queue[tuple[int, str, int]] = asyncio.Queue()  # id, text, bytes
        self._backlog_bytes = 0
        self._places_wanted = asyncio.Event()
        self._backlog_shrank = asyncio.Event()
        self._pinged = asyncio.Event()
        self._replies = asyncio.Semaphore(REPLIES_WAITING_MAX)
        self._last_message_at = perf_counter()
        self._peer = (socket.remote_address or ("a client",))[0]

    async def handle(self, welcome: Message) -> None:
        try:
            await self._handshake()
            await self._serve(welcome)
        except* ProtocolError as errors:
            await self._refuse(errors.exceptions[0])
        except* ConnectionClosed:
            pass

    @property
    def _backlog_full(self) -> bool:
        """A watcher's commands are only refused, so it gets no backlog to fill memory with."""
        return self._backlog_bytes > (BACKLOG_BYTES_MAX if self._can_command else 0)

    async def _serve(self, welcome: Message) -> None:
        self._clients.joined.add(self)
        log.debug("%s joined to %s", self._peer, "command" if self._can_command else "watch")
        try:
            await self._send(wire.pack(welcome | {"can_command": self._can_command}))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._host.stream.deliver(self._viewer, self._send))
                tasks.create_task(self._send_places())
                tasks.create_task(self._run_commands(tasks))
                tasks.create_task(self._keep_alive())
                tasks.create_task(self._answer_pings())
                if self._can_command:
                    tasks.create_task(self._end_walks_in_silence())
                await self._read_messages()
        finally:
            self._clients.joined.remove(self)
            log.debug("%s left", self._peer)
            await self._host.end_walks(self)

    async def _read_messages(self) -> None:
        rate_limit = RateLimit(MESSAGES_PER_SECOND_MAX, MESSAGE_SHARE)
        try:
            while True:
                data, started = await self._socket.recv(), await rate_limit.wait()
                self._last_message_at = started
                message = wire.unpack(data)
                if not (self._can_command and message["type"] == "command"):  # limited when run
                    rate_limit.charge(started, perf_counter() - started)
                self._receive(message, len(data))
                while self._backlog_full:
                    self._backlog_shrank.clear()
                    await self._backlog_shrank.wait()
        except ConnectionClosed:
            await self._backlog.join()  # a script may leave without waiting for its replies
            raise

    async def _keep_alive(self) -> None:
        """Drops a client that is gone."""
        while True:
            await asyncio.sleep(PING_SECONDS)
            if await self._is_silent_for(STALL_SECONDS):
                self._socket.transport.abort()

    async def _end_walks_in_silence(self) -> None:
        while True:
            await asyncio.sleep(WALK_PING_SECONDS)
            if self._host.walks.of(self) and await self._is_silent_for(WALK_SILENCE_SECONDS):
                await self._host.end_walks(self)

    async def _is_silent_for(self, seconds: float) -> bool:
        """Pings the client. A pong may wait behind commands, so those count too."""
        asked_at = perf_counter()
        try:
            async with asyncio.timeout(seconds):
                await (await self._socket.ping())
        except TimeoutError:
            return self._last_message_at < asked_at and not self._backlog_full
        except ConnectionClosed:
            pass  # `_read_messages` ends the connection
        return False

    async def _answer_pings(self) -> None:
        """A pong does not wait for the engine, so a page can tell a busy server from a lost one."""
        while True:
            await self._pinged.wait()
            self._pinged.clear()
            busy = self._host.engine.busy_seconds
            await self._send(wire.pack({"type": "pong", "busy_seconds": busy}))

    async def _send_places(self) -> None:
        """Requests that come during a search are answered once, after it."""
        while True:
            await self._places_wanted.wait()
            self._places_wanted.clear()
            async for answer in self._host.places.answers():
                await self._send(wire.pack(answer))

    async def _handshake(self) -> None:
        self._clients.handshaking += 1
        try:
            hello = wire.unpack(await asyncio.wait_for(self._socket.recv(), HELLO_SECONDS))
        except TimeoutError:
            raise ProtocolError(f"no hello came within {HELLO_SECONDS:g} seconds") from None
        finally:
            self._clients.handshaking -= 1
        if hello["type"] != "hello":
            raise ProtocolError("the first message must be a hello")
        if hello.get("protocol") != wire.PROTOCOL:
            advice = "use a client of the same release"
            raise ProtocolError(f"the server speaks protocol {wire.PROTOCOL}: {advice}", "protocol")
        token = None if hello.get("token") is None else wire.field(hello, "token", str)
        if not self._auth.may_watch(token):
            raise ProtocolError(f"watching this server {NEEDS_TOKEN}", "token")
        self._can_command = self._auth.may_command(token)
        if len(self._clients.joined) >= CLIENTS_MAX + EXTRA_COMMAND_CLIENTS * self._can_command:
            raise ProtocolError(f"the server is full: it takes {CLIENTS_MAX} clients", "full")
        self._set_view(hello)

    def _receive(self, message: Message, size: int) -> None:
        match message["type"]:
            case "ack":
                self._host.stream.acknowledge(self._viewer, wire.field(message, "frames", int))
            case "view":
                self._set_view(message)
            case "places":
                self._places_wanted.set()
            case "ping":
                self._pinged.set()
            case "command":
                number, line = wire.field(message, "id", int), wire.field(message, "text", str)
                size += _COMMAND_OVERHEAD_BYTES
                self._backlog.put_nowait((number, line, size))
                self._backlog_bytes += size
                self.unanswered += 1

    def _set_view(self, message: Message) -> None:
        view = message.get("view")
        self._viewer.view = None if view is None else View.from_wire(view)
        self._host.stream.notify()

    async def _run_commands(self, tasks: asyncio.TaskGroup) -> None:
        """A command runs before the previous one is on the disk, so several can share a commit."""
        rate_limit = RateLimit(COMMANDS_PER_SECOND_MAX, COMMAND_SHARE)
        while True:
            number, line, size = await self._backlog.get()
            if self._can_command:
                await self._replies.acquire()
                reply = await self._host.submit(line, rate_limit, self)
                tasks.create_task(self._answer_later(number, reply))
            else:
                refusal = self._host.simulation.refusal(f"a command {NEEDS_TOKEN}")
                await self._answer(number, refusal)
            self._backlog_bytes -= size
            self._backlog_shrank.set()
            self._backlog.task_done()

    async def _answer(self, number: int, reply: CommandReply) -> None:
        await self._send(wire.pack({"type": "reply", "id": number, **vars(reply)}))
        self.unanswered -= 1

    async def _answer_later(self, number: int, reply: asyncio.Future[CommandReply]) -> None:
        await self._answer(number, await reply)
        self._replies.release()

    async def _send(self, data: bytes) -> None:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                await self._socket.send(data)
        except TimeoutError:
            self._socket.transport.abort()
        except ConnectionClosed:
            pass  # `_read_messages` ends the connection, after the messages that have arrived

    async def _refuse(self, error: Exception) -> None:
        code = error.code if isinstance(error, ProtocolError) else "message"
        log.debug("%s was refused: %s", self._peer, error)
        await self._send(wire.pack({"type": "error", "code": code, "message": str(error)}))
        await self._socket.close(CloseCode.POLICY_VIOLATION)
