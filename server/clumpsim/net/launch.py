"""A server as a program: its token, its banner, its console and its signals."""

import asyncio
import gc
import logging
import secrets
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from urllib.parse import quote

from clumpsim.net.console import open_console
from clumpsim.net.gate import Gate
from clumpsim.net.server import serving
from clumpsim.scenario import Scenario
from clumpsim_client.client import DEFAULT_URL
from clumpsim_client.text import plain
from clumpsim_client.tokens import TOKEN_VARIABLE, keep_token, token_path

log = logging.getLogger(__name__)


async def serve_until_stopped(
    scenario: Scenario, listener: socket.socket, host: str, given_token: str | None
) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):  # the last is Ctrl+Break on Windows
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: _call_soon(loop, stop))
    address, port = listener.getsockname()[:2]
    with _token(address, port, given_token) as token:
        gate = Gate(host, address, token)
        async with serving(scenario, listener, gate) as server:
            gc.freeze()  # a full collection over numba's objects would take a whole tick
            print(plain(_banner(scenario.name, address, port, token)), flush=True)
            if not gate.loopback:
                log.warning("Listening beyond loopback: the token and the world travel unencrypted")
            open_console(server)
            while not stop.is_set():
                # Python sees a signal that reached another thread only when this one wakes.
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), 0.5)
    log.info("Stopped at tick %d", server.simulation.world.now)


def _call_soon(loop: asyncio.AbstractEventLoop, stop: asyncio.Event) -> None:
    if not loop.is_closed():
        loop.call_soon_threadsafe(stop.set)


@contextmanager
def _token(address: str, port: int, given: str | None) -> Iterator[str]:
    """The user's token, which is never written down, or a new one that local clients can find."""
    path, token = token_path(address, port), given or secrets.token_urlsafe(24)
    if not given:
        try:
            keep_token(path, token)
        except OSError as error:
            advice = f"give send and watch the browser link, or set {TOKEN_VARIABLE}"
            log.warning("Cannot keep the token in %s (%s): %s", path.parent, error.strerror, advice)
    try:
        yield token
    finally:
        with suppress(OSError):
            if path.read_text(encoding="utf-8") == token:  # the port may have a new server by now
                path.unlink()


def _banner(name: str, address: str, port: int, token: str) -> str:
    bound = ip_address(address)
    own = address if not bound.is_unspecified else "127.0.0.1" if bound.version == 4 else "::1"
    listening, local = (
        f"[{one}]:{port}" if bound.version == 6 else f"{one}:{port}" for one in (address, own)
    )
    url = "" if f"ws://{local}" == DEFAULT_URL else f" {local}"
    return (
        f"Serving {name} at ws://{listening}\n"
        f"  in a browser:   http://{local}/#token={quote(token, safe='')}\n"
        f"  in a terminal:  clumpsim watch{url}\n"
        "Type a command here, such as help or status. Ctrl+C stops the server."
    )
