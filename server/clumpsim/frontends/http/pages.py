"""Serves the browser viewer's files."""

from http import HTTPStatus
from pathlib import Path

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

VIEWER = Path(__file__).parents[2] / "viewer"
NO_VIEWER = (
    "This clumpsim was installed without its viewer: install Node.js with npm, then install "
    "clumpsim again (or use: clumpsim watch).\n"
)

_FILES = {
    "/": ("index.html", "text/html"),
    "/viewer.js": ("viewer.js", "text/javascript"),
    "/viewer.css": ("viewer.css", "text/css"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
    "/licences.txt": ("licences.txt", "text/plain"),
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # another release may serve this address tomorrow
}


def respond(connection: ServerConnection, request: Request) -> Response:
    """Answers an authorised request that is not a WebSocket upgrade."""
    response = _page(connection, request.path.partition("?")[0])
    response.headers.update(_HEADERS)
    return response


def _page(connection: ServerConnection, path: str) -> Response:
    name, media_type = _FILES.get(path, (None, None))
    if name is not None and (VIEWER / name).is_file():
        response = connection.respond(HTTPStatus.OK, (VIEWER / name).read_text(encoding="utf-8"))
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        return response
    if path == "/":
        return connection.respond(HTTPStatus.OK, NO_VIEWER)
    return connection.respond(HTTPStatus.NOT_FOUND, "There is no such page.\n")
