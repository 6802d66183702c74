"""The conversation with one client."""

import asyncio
import logging
from time import perf_counter
from typing import TYPE_CHECKING

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from clumpsim.net.allowance import Allowance
from clumpsim.net.stream import Viewer
from clumpsim_client import wire
from clumpsim_client.client import Reply
from clumpsim_client.wire import Message, ProtocolError, View

if TYPE_CHECKING:
    from clumpsim.net.server import Server

HELLO_SECONDS = 10.0
STALL_SECONDS = 60.0
COMMANDS_WAITING_MAX = 16  # beyond these the socket is not read, which holds the client back
REPLIES_WAITING_MAX = 64  # for the disk or for a seek; beyond these no further command is run
CLIENTS_MAX = 256
COMMANDERS_BEYOND = 16  # so that watchers cannot lock out whoever holds the token
COMMANDS_PER_SECOND_MAX, COMMAND_SHARE = 500, 0.5
MESSAGES_PER_SECOND_MAX, MESSAGE_SHARE = 1000, 0.1
NEEDS_TOKEN = "needs the server's token: set CLUMPSIM_TOKEN, or use --token-file"

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, server: "Server", socket: ServerConnection) -> None:
        self._server = server
        self._socket = socket
        self._viewer = Viewer()
        self._can_command = False
        self._commands: asyncio.Queue[tuple[int, str]] = asyncio.Queue(COMMANDS_WAITING_MAX)
        self._replies = asyncio.Semaphore(REPLIES_WAITING_MAX)
        self._peer = (socket.remote_address or ("a client",))[0]

    async def converse(self) -> None:
        try:
            await self._greet()
            await self._stay()
        except* ProtocolError as errors:
            await self._refuse(errors.exceptions[0])
        except* ConnectionClosed:
            pass

    async def _stay(self) -> None:
        server = self._server
        server.clients += 1
        log.debug("%s joined to %s", self._peer, "command" if self._can_command else "watch")
        try:
            await self._send(wire.pack(server.welcome | {"can_command": self._can_command}))
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(server.stream.deliver(self._viewer, self._send))
                tasks.create_task(self._run_commands(tasks))
                await self._listen()
        finally:
            server.clients -= 1
            log.debug("%s left", self._peer)

    async def _listen(self) -> None:
        allowance = Allowance(MESSAGES_PER_SECOND_MAX, MESSAGE_SHARE)
        try:
            while True:
                data, started = await self._socket.recv(), await allowance.wait()
                message = wire.unpack(data)
                allowance.charge(started, perf_counter() - started)
                await self._receive(message)
        except ConnectionClosed:
            await self._commands.join()  # a script may leave without waiting for its replies
            raise

    async def _greet(self) -> None:
        self._server.newcomers += 1
        try:
            hello = wire.unpack(await asyncio.wait_for(self._socket.recv(), HELLO_SECONDS))
        except TimeoutError:
            raise ProtocolError(f"no hello came within {HELLO_SECONDS:g} seconds") from None
        finally:
            self._server.newcomers -= 1
        if hello["type"] != "hello":
            raise ProtocolError("the first message must be a hello")
        if hello.get("protocol") != wire.PROTOCOL:
            advice = "use a client of the same release"
            raise ProtocolError(f"the server speaks protocol {wire.PROTOCOL}: {advice}", "protocol")
        token = None if hello.get("token") is None else wire.field(hello, "token", str)
        if not self._server.gate.may_watch(token):
            raise ProtocolError(f"watching this server {NEEDS_TOKEN}", "token")
        self._can_command = self._server.gate.may_command(token)
        if self._server.clients >= CLIENTS_MAX + COMMANDERS_BEYOND * self._can_command:
            raise ProtocolError(f"the server is full: it takes {CLIENTS_MAX} clients", "full")
        self._look(hello)

    async def _receive(self, message: Message) -> None:
        match message["type"]:
            case "ack":
                self._server.stream.acknowledge(self._viewer, wire.field(message, "frames", int))
            case "view":
                self._look(message)
            case "command":
                await self._commands.put(
                    (wire.field(message, "id", int), wire.field(message, "text", str))
                )

    def _look(self, message: Message) -> None:
        view = message.get("view")
        self._viewer.view = None if view is None else View.from_wire(view)
        self._server.stream.notify()

    async def _run_commands(self, tasks: asyncio.TaskGroup) -> None:
        """A command does not wait for the disk on the one before, so they share a commit."""
        allowance = Allowance(COMMANDS_PER_SECOND_MAX, COMMAND_SHARE)
        while True:
            number, line = await self._commands.get()
            if self._can_command:
                await self._replies.acquire()
                reply = await self._server.submit(line, allowance)
                tasks.create_task(self._answer_later(number, reply))
            else:
                refusal = self._server.simulation.refusal(f"a command {NEEDS_TOKEN}")
                await self._answer(number, refusal)
            self._commands.task_done()

    async def _answer(self, number: int, reply: Reply) -> None:
        await self._send(wire.pack({"type": "reply", "id": number, **vars(reply)}))

    async def _answer_later(self, number: int, reply: asyncio.Future[Reply]) -> None:
        await self._answer(number, await reply)
        self._replies.release()

    async def _send(self, data: bytes) -> None:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                await self._socket.send(data)
        except TimeoutError:
            self._socket.transport.abort()
        except ConnectionClosed:
            pass  # `_listen` ends the conversation, after the messages that have arrived

    async def _refuse(self, error: Exception) -> None:
        code = error.code if isinstance(error, ProtocolError) else "message"
        log.debug("%s was refused: %s", self._peer, error)
        await self._send(wire.pack({"type": "error", "code": code, "message": str(error)}))
        await self._socket.close(CloseCode.POLICY_VIOLATION)
