"""Serves a hosted world on one port, over WebSocket and HTTP."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

from websockets.asyncio import server as websocket
from websockets.http11 import Request, Response

from clumpsim.frontends.auth import Auth
from clumpsim.frontends.http import pages
from clumpsim.frontends.http.monitoring import Monitor
from clumpsim.frontends.websocket.connection import Clients, Connection
from clumpsim.frontends.websocket.welcome import welcome_message
from clumpsim.host.hosting import Host, hosting
from clumpsim.host.simulation import Simulation
from clumpsim.scenario import Scenario
from clumpsim_client import wire

HANDSHAKES_MAX = 256  # sockets that have not said hello yet
_CLOSE_SECONDS = 1.0
_LAST_REPLIES_SECONDS = 2.0

# The library reports every connection, and a traceback for each that is not HTTP.
_socket_log = logging.getLogger(f"{__name__}.sockets")
_socket_log.addFilter(lambda record: record.msg == "connection handler failed")
_socket_log.setLevel(logging.WARNING)  # its debug lines quote messages, and so tokens


@asynccontextmanager
async def serving(
    start: Scenario | Simulation, listener: socket.socket, auth: Auth
) -> AsyncIterator["WebServer"]:
    """Runs and serves a world for as long as the block lasts."""
    async with hosting(start) as host:
        server = WebServer(host, auth)
        sockets = await websocket.serve(
            server.handle,
            sock=listener,
            ssl=auth.tls,
            backlog=512,
            process_request=server.route_request,
            compression=None,  # it costs milliseconds a client, and positions hardly shrink
            max_size=wire.REQUEST_BYTES_MAX,
            max_queue=4,
            ping_interval=None,  # a Connection has its own keepalive
            close_timeout=_CLOSE_SECONDS,
            server_header=None,
            logger=_socket_log,
        )
        try:
            yield server
        finally:
            await host.stop()
            with suppress(TimeoutError):
                await asyncio.wait_for(server.clients.all_answered(), _LAST_REPLIES_SECONDS)
            await _close(sockets)


async def _close(sockets: websocket.Server) -> None:
    connections = list(sockets.connections)
    sockets.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(sockets.wait_closed(), _CLOSE_SECONDS)
    for connection in connections:  # a stalled client never completes the closing handshake
        connection.transport.abort()


class WebServer:
    def __init__(self, host: Host, auth: Auth) -> None:
        self.host = host
        self.auth = auth
        self.clients = Clients()
        self.monitor = Monitor(host, auth, self.clients)
        self._welcome = welcome_message(host)

    async def handle(self, socket: websocket.ServerConnection) -> None:
        await Connection(socket, self.host, self.auth, self.clients).handle(self._welcome)

    async def route_request(
        self, connection: websocket.ServerConnection, request: Request
    ) -> Response | None:
        """Answers a request, or returns None to let an authorised WebSocket upgrade go ahead."""
        if rejection := self.auth.rejection(request.headers):
            return connection.respond(HTTPStatus.FORBIDDEN, rejection + "\n")
        if "Upgrade" in request.headers:
            if self.clients.handshaking < HANDSHAKES_MAX:
                return None
            return connection.respond(
                HTTPStatus.SERVICE_UNAVAILABLE, "Too many clients are connecting.\n"
            )
        match request.path.partition("?")[0]:
            case "/healthz":
                return self.monitor.health(connection)
            case "/metrics":
                return await self.monitor.metrics(connection, request)
        return pages.respond(connection, request)
