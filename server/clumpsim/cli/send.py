"""`clumpsim send`: one command to a running server."""

import argparse
import json
from typing import TYPE_CHECKING

from clumpsim.cli import log
from clumpsim.cli.token_option import add_token_option, given_token
from clumpsim.core.errors import InputError
from clumpsim_client.text import plain

if TYPE_CHECKING:
    from clumpsim_client.wire import CommandReply

HELP = "Send one command to a running server and print its reply."

_JSON_KEYS = ("ok", "tick", "message", "data")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("command", metavar="COMMAND", nargs="+", help="such as status or help")
    parser.add_argument("--url", help="the server (default: ws://127.0.0.1:8765)")
    parser.add_argument("--json", action="store_true", help="print the whole reply as JSON")
    add_token_option(parser)


def main(arguments: argparse.Namespace) -> int:
    import asyncio

    reply = asyncio.run(_send(arguments.url, given_token(arguments), " ".join(arguments.command)))
    if arguments.json:
        print(json.dumps({key: getattr(reply, key) for key in _JSON_KEYS}))
    elif reply.ok:
        print(plain(reply.message))
    else:
        log(reply.message)
    return 0 if reply.ok else 1


async def _send(url: str | None, token: str | None, line: str) -> "CommandReply":
    from clumpsim_client.client import DEFAULT_URL, connect
    from clumpsim_client.wire import ProtocolError

    try:
        async with connect(DEFAULT_URL if url is None else url, token=token, view=None) as client:
            return await client.command(line)
    except (ConnectionError, ProtocolError) as error:
        raise InputError(str(error)) from None
