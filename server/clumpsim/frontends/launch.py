"""A server as a program: its tokens, its banner, its console and its signals."""

import asyncio
import logging
import os
import secrets
import socket
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import quote

from clumpsim.frontends.auth import Auth
from clumpsim.frontends.console.input import open_console
from clumpsim.frontends.console.output import STDOUT, flush_output
from clumpsim.frontends.server import serving
from clumpsim.frontends.signals import on_stop_signal
from clumpsim.host.playback import Playback
from clumpsim.host.simulation import Simulation
from clumpsim.host.startup import is_as_saved, source_kind
from clumpsim_client.client import DEFAULT_URL
from clumpsim_client.text import plain
from clumpsim_client.tokens import TOKEN_VARIABLE, save_token, token_path

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Access:
    """What the options say about who is let in."""

    host: str
    token: str | None = field(repr=False)
    watch_token: str = field(repr=False)
    tls: ssl.SSLContext | None
    origins: Sequence[str]
    hosts: Sequence[str]
    proxy_path: str = ""  # of the page at the first origin, without a slash at its end


def serve_until_stopped(simulation: Simulation, listener: socket.socket, access: Access) -> int:
    """Closes the simulation at the end. Returns the exit status."""
    fault: BaseException | None = None
    try:
        asyncio.run(_serve(simulation, listener, access))
    except* Exception as errors:
        fault = errors.exceptions[0]
    finally:
        simulation.close()
    status = _report_stop(simulation, fault or simulation.fault)
    if simulation.abandoned:  # an ordinary exit would wait for the engine thread
        flush_output()
        os._exit(status)
    return status


def _report_stop(simulation: Simulation, fault: BaseException | None) -> int:
    now, recorder = simulation.world.now, simulation.recorder
    if isinstance(fault, MemoryError):
        log.error("Stopped at tick %d: out of memory", now)
    elif fault:
        log.error("Stopped at tick %d by a fault in clumpsim", now, exc_info=fault)
    elif simulation.abandoned:
        log.warning("Stopped at tick %d without waiting for the engine, which was busy", now)
    else:
        log.info("Stopped at tick %d", now)
    if recorder and (loss := recorder.loss()):
        log.error("The run is not recorded in full: %s", loss)
        return 1
    if recorder and (fault or simulation.abandoned):
        text = "%s is sound, and ends at tick %d. To go on from there, add --resume --frozen"
        log.warning(text, recorder.path, recorder.last_tick)
    return 1 if fault else 0


async def _serve(simulation: Simulation, listener: socket.socket, access: Access) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    on_stop_signal(lambda *_: _call_soon(loop, stop))
    address, port = listener.getsockname()[:2]
    with _token(address, port, access.token) as token:
        names = {"origins": access.origins, "hosts": access.hosts}
        auth = Auth(access.host, address, token, access.watch_token, tls=access.tls, **names)
        async with serving(simulation, listener, auth) as server:
            STDOUT.print(plain(_banner(simulation, address, port, token, access)))
            if not (auth.loopback or auth.tls):
                log.warning(
                    "Listening beyond loopback: the tokens and the world travel unencrypted "
                    "without --tls-cert"
                )
            open_console(server.host)
            while not stop.is_set():
                # Python sees a signal that reached another thread only when this one wakes.
                with suppress(TimeoutError):
                    await asyncio.wait_for(stop.wait(), 0.5)


def _call_soon(loop: asyncio.AbstractEventLoop, stop: asyncio.Event) -> None:
    if not loop.is_closed():
        loop.call_soon_threadsafe(stop.set)


@contextmanager
def _token(address: str, port: int, given: str | None) -> Iterator[str]:
    """The user's token, which is never saved, or a new one, saved for local clients."""
    path, token = token_path(address, port), given or secrets.token_urlsafe(24)
    if not given:
        try:
            save_token(path, token)
        except OSError as error:
            advice = f"give send and watch the browser link, or set {TOKEN_VARIABLE}"
            log.warning("Cannot save the token in %s (%s): %s", path.parent, error.strerror, advice)
    try:
        yield token
    finally:
        with suppress(OSError):
            if path.read_text(encoding="utf-8") == token:  # the port may have a new server by now
                path.unlink()


def _banner(simulation: Simulation, address: str, port: int, token: str, access: Access) -> str:
    bound = ip_address(address)
    own = address if not bound.is_unspecified else "127.0.0.1" if bound.version == 4 else "::1"
    listening, local = (
        f"[{one}]:{port}" if bound.version == 6 else f"{one}:{port}" for one in (address, own)
    )
    secure = "s" if access.tls else ""
    if secure and access.hosts:  # a certificate is for a name
        local = f"{access.hosts[0]}:{port}"
    page = access.origins[0] + access.proxy_path if access.origins else f"http{secure}://{local}"
    url = "" if f"ws{secure}://{local}" == DEFAULT_URL else f" {'wss://' if secure else ''}{local}"
    hint = "tick unfreeze" if simulation.pacer.frozen else "status"
    return (
        f"Serving {simulation.run.scenario.name} at ws{secure}://{listening}\n"
        f"  in a browser:   {page}/#token={quote(token, safe='')}\n"
        f"  in a terminal:  clumpsim watch{url}\n"
        f"  only to watch:  {page}/#token={quote(access.watch_token, safe='')}\n"
        f"{_describe_file(simulation)}"
        f"{_describe_start(simulation)}"
        f"Type a command here, such as help or {hint}. Ctrl+C stops the server."
    )


def _describe_start(simulation: Simulation) -> str:
    if not (simulation.pacer.frozen and is_as_saved(simulation)):
        return ""
    return (
        f"The {source_kind(simulation)} is frozen, as it was saved. Press Start on the page, "
        "or serve it with --running.\n"
    )


def _describe_file(simulation: Simulation) -> str:
    if isinstance(simulation, Playback):
        return f"  playing back:   ticks 0 to {simulation.last:,}, read-only; tick seek N jumps\n"
    if simulation.recorder is None:
        return "  recording to:   no file\n"
    now = simulation.world.now
    return f"  recording to:   {simulation.recorder.path}{f', from tick {now:,}' if now else ''}\n"
