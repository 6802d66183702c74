"""Plain HTTP, on the same port as the socket."""

from http import HTTPStatus

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response


def respond(connection: ServerConnection, request: Request) -> Response:
    """Answers a request that has passed the gate and asks for no WebSocket."""
    if request.path.partition("?")[0] == "/":
        return connection.respond(
            HTTPStatus.OK, "clumpsim is running. See it with: clumpsim watch\n"
        )
    return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")
