"""`clumpsim watch`: a running server's world, live in the terminal or as lines of JSON."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from clumpsim.cli import INTERRUPTED, log
from clumpsim.cli.token_option import add_token_option, given_token
from clumpsim.core.errors import InputError

if TYPE_CHECKING:
    from clumpsim_client.mirror import Frame

HELP = "Watch a running server: a live map, its figures and a command line."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "url", metavar="URL", nargs="?", help="the server (default: ws://127.0.0.1:8765)"
    )
    parser.add_argument(
        "--json", action="store_true", help="print tick, entities and items, a line a frame"
    )
    parser.add_argument("--frames", metavar="N", type=int, help="stop after N frames")
    add_token_option(parser)


def main(arguments: argparse.Namespace) -> int:
    import asyncio

    from clumpsim_client.client import DEFAULT_URL, parse_address
    from clumpsim_client.wire import ProtocolError

    if arguments.frames is not None and arguments.frames < 1:
        raise InputError(f"--frames must be at least 1, not {arguments.frames}")
    url, token = DEFAULT_URL if arguments.url is None else arguments.url, given_token(arguments)
    try:
        parse_address(url)
        if arguments.json:
            with _exit_on_interrupt():
                asyncio.run(_print_frames(url, token, arguments.frames))
        else:
            _show(url, token, arguments.frames)
    except ProtocolError as error:
        raise InputError(str(error)) from None
    return 0


@contextmanager
def _exit_on_interrupt() -> Iterator[None]:
    """asyncio's own handler would wait for a print that a full pipe has blocked."""
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _show(url: str, token: str | None, frames: int | None) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError("watch draws in a terminal; for a pipe or a file, add --json")
    from clumpsim_client.terminal.app import WatchApp

    if refusal := WatchApp(url, token, frames).run():
        raise refusal


async def _print_frames(url: str, token: str | None, frames: int | None) -> None:
    import asyncio

    from clumpsim_client.client import RECONNECT_SECONDS, connect
    from clumpsim_client.wire import View

    printed = printed_when_lost = 0

    def show(frame: "Frame") -> None:
        nonlocal printed
        if printed != frames:
            items = int(frame.items.count.sum(dtype="i8"))
            figures = {"tick": frame.tick, "entities": len(frame.items), "items": items}
            print(json.dumps(figures), flush=True)
            printed += 1

    while printed != frames:
        try:
            async with connect(url, token=token, view=View(blocks=False), on_frame=show) as client:
                await client.until(lambda: printed == frames)
        except BrokenPipeError:  # our reader has left, not the server
            raise
        except ConnectionError as error:
            if not printed:
                raise InputError(str(error)) from None
            if printed != printed_when_lost:
                printed_when_lost = printed
                log(f"clumpsim: {error}; trying again")
            await asyncio.sleep(RECONNECT_SECONDS)
