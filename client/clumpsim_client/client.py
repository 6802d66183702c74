"""An async client: commands with replies, and a mirror of the world."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from types import TracebackType
from urllib.parse import unquote, urlsplit

from websockets.asyncio import client as websocket
from websockets.exceptions import (
    ConnectionClosed,
    InvalidMessage,
    InvalidStatus,
    WebSocketException,
)

from clumpsim_client import wire
from clumpsim_client.mirror import Frame, Mirror
from clumpsim_client.tokens import TOKEN_VARIABLE, local_token
from clumpsim_client.wire import CommandReply, Message, ProtocolError, View

DEFAULT_URL = f"ws://{wire.DEFAULT_HOST}:{wire.DEFAULT_PORT}"
EVERYTHING = View()
RECONNECT_SECONDS = 0.5
# Further commands wait here. In a socket that the server cannot read yet they would hold up our
# pings and acks.
COMMANDS_IN_FLIGHT = 50
_MESSAGE_BYTES_MAX = 2**26
_WELCOME_SECONDS = 60  # a server takes its port first, and may then have to compile
_REPLY = {"ok": bool, "tick": int, "message": str, "data": dict, "revision": int}
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


def parse_address(text: str) -> tuple[str, str | None]:
    """The socket's URL and the token, if any, from a URL, a browser link, HOST:PORT or a port."""
    text = text.strip()
    if text.isdecimal():
        text = f"{wire.DEFAULT_HOST}:{text}"
    try:
        parts = urlsplit(text if "://" in text else f"ws://{text}")
        bare = parts.port is None and "://" not in text
        if parts.scheme not in _SCHEMES or not parts.hostname:
            raise ValueError
        parts.hostname.encode("idna")
    except ValueError:
        shown = text.partition("#")[0]
        raise ProtocolError(f"{shown} is not an address such as {DEFAULT_URL}", "address") from None
    host = f"{parts.netloc}:{wire.DEFAULT_PORT}" if bare else parts.netloc
    token = unquote(parts.fragment.removeprefix("token="))
    # A proxy serves a folder, and answers its name without the last slash by a redirect.
    folder = parts.path.strip("/")
    path = f"/{folder}/" if folder else ""
    return f"{_SCHEMES[parts.scheme]}://{host}{path}", token or None


class _Connect(websocket.connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        return exc  # a token goes to the host that the user named and to no other


@asynccontextmanager
async def connect(
    address: str = DEFAULT_URL,
    *,
    token: str | None = None,
    view: View | None = EVERYTHING,
    on_frame: Callable[[Frame], None] | None = None,
) -> AsyncIterator["Client"]:
    """A client whose mirror holds the first frame. With `view=None` it only sends commands.

    Raises ConnectionError if the server is out of reach, and ProtocolError if it refuses.
    """
    url, linked_token = parse_address(address)
    try:
        socket = await _Connect(
            url,
            proxy=None,
            compression=None,
            max_size=_MESSAGE_BYTES_MAX,
            open_timeout=_WELCOME_SECONDS,
            close_timeout=1,
        )
    except (OSError, WebSocketException) as error:
        raise ConnectionError(f"cannot reach {url}: {_explain(error)}") from error
    async with socket:
        token = token or linked_token or os.environ.get(TOKEN_VARIABLE, "").strip()
        token = token or local_token(socket.local_address[0], *socket.remote_address[:2])
        client = Client(socket, await _handshake(socket, token, view), on_frame)
        reading = asyncio.create_task(client._read())
        try:
            if view is not None:
                await client.until(lambda: client.frames > 0)
            yield client
        finally:
            await socket.close()
            await reading


def _explain(error: Exception) -> str:
    if isinstance(error, InvalidStatus):
        said = bytes(error.response.body[:200]).decode(errors="replace").partition("\n")[0]
        return f"HTTP status {error.response.status_code}. {said}".strip()
    if isinstance(error, InvalidMessage):
        return "no WebSocket answers there; if the server has TLS, begin the address with wss://"
    # For a name with several addresses, such as localhost, asyncio joins the errors into text.
    if isinstance(error, ConnectionError) or str(error).startswith("Multiple exceptions"):
        return "is `clumpsim serve` running?"
    return str(error) or "it does not answer"


async def _handshake(
    socket: websocket.ClientConnection, token: str | None, view: View | None
) -> Message:
    hello = {"type": "hello", "protocol": wire.PROTOCOL, "token": token}
    try:
        await socket.send(wire.pack(hello | {"view": view and view.to_wire()}))
        answer = wire.unpack(await asyncio.wait_for(socket.recv(), _WELCOME_SECONDS))
    except (ConnectionClosed, TimeoutError) as error:
        raise ConnectionError("the server did not answer the hello message") from error
    if answer["type"] != "welcome":
        raise ProtocolError(
            answer.get("message", "this is not a clumpsim server"), answer.get("code", "")
        )
    wire.field(answer, "world", dict)
    return answer


class Client:
    """Made by `connect`. It reads in the background for as long as the connection lasts."""

    def __init__(
        self,
        socket: websocket.ClientConnection,
        welcome: Message,
        on_frame: Callable[[Frame], None] | None,
    ) -> None:
        self.socket = socket
        self.welcome = welcome
        self.mirror = Mirror(welcome)
        self.frames = 0
        self.bytes_received = 0
        self._on_frame = on_frame
        self._pieces: list[Message] = []
        self._numbers = itertools.count(1)
        self._replies: dict[int, CommandReply | None] = {}  # of the commands in flight
        self._window = asyncio.Semaphore(COMMANDS_IN_FLIGHT)
        self._received = asyncio.Event()
        self._error: Exception | None = None
        self._error_traceback: TracebackType | None = None  # or each waiter would lengthen it

    async def command(self, line: str) -> CommandReply:
        """Commands run in the order of the calls, however many wait at once."""
        async with self._window:
            number = next(self._numbers)
            self._replies[number] = None
            try:
                await self._send({"type": "command", "id": number, "text": line})
                while (reply := self._replies[number]) is None:
                    await self._next_message()
                return reply
            finally:
                del self._replies[number]

    async def look(self, view: View) -> None:
        """Changes the view. The frames that follow carry only the difference."""
        await self._send({"type": "view", "view": view.to_wire()})

    async def catch_up(self, reply: CommandReply) -> None:
        """Waits until the mirror shows all that the world held when it gave this reply."""
        status = self.mirror.status
        await self.until(lambda: status["revision"] >= reply.revision and not status["loading"])

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits for the message that makes the condition true. Raises if the connection ends."""
        while not condition():
            await self._next_message()

    async def _next_message(self) -> None:
        if self._error is not None:
            raise self._error.with_traceback(self._error_traceback)
        self._received.clear()
        await self._received.wait()

    async def _send(self, message: Message) -> None:
        data = wire.pack(message)
        if len(data) > wire.REQUEST_BYTES_MAX:
            raise ProtocolError(f"a message may have {wire.REQUEST_BYTES_MAX:,} bytes at most")
        with suppress(ConnectionClosed):  # `_read` reports the cause to every waiting caller
            await self.socket.send(data)

    async def _read(self) -> None:
        try:
            while True:
                data = await self.socket.recv()
                self.bytes_received += len(data)
                await self._receive(wire.unpack(data))
                self._received.set()
        except ConnectionClosed:
            self._error = ConnectionError("the server closed the connection")
        except Exception as error:  # a refusal, or a fault in `on_frame`; waiting callers raise it
            self._error, self._error_traceback = error, error.__traceback__
        self._received.set()

    async def _receive(self, message: Message) -> None:
        match message["type"]:
            case "error":
                raise ProtocolError(*(wire.field(message, key, str) for key in ("message", "code")))
            case "reply":
                fields = {key: wire.field(message, key, form) for key, form in _REPLY.items()}
                if (number := wire.field(message, "id", int)) in self._replies:
                    self._replies[number] = CommandReply(**fields)
            case "frame":
                self._pieces.append(message)
                if not message.get("more"):
                    await self._finish_frame()

    async def _finish_frame(self) -> None:
        frame = self.mirror.apply(self._pieces)
        self._pieces = []
        self.frames += 1
        if self._on_frame is not None:
            self._on_frame(frame)
        if self.frames % (wire.FRAMES_IN_FLIGHT // 2) == 0:
            await self._send({"type": "ack", "frames": self.frames})
