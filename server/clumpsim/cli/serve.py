"""`clumpsim serve`: run a world in real time for viewers and commands."""

import argparse
import signal
import sys

from clumpsim.cli import log
from clumpsim.cli.options import add_world_options, load_scenario
from clumpsim.cli.token_option import add_token_option, given_token
from clumpsim.errors import InputError

HELP = "Run a world in real time, for viewers to watch and command."

_PORT_MAX = 65535
# The engine thread needs the interpreter back after every kernel. At Python's default it could
# wait 5 ms each time for a thread that is busy with viewers.
SWITCH_SECONDS = 0.0005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--host", metavar="H", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", metavar="P", type=int, help="the port (default: 8765); 0 picks a free one"
    )
    add_token_option(parser)
    parser.add_argument("--no-record", action="store_true", help="keep no file of the run")


def main(arguments: argparse.Namespace) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _serve(arguments)
    except KeyboardInterrupt:  # while starting; later the server stops by itself
        log("Stopped")
    return 0


def _serve(arguments: argparse.Namespace) -> None:
    import asyncio
    import logging

    from clumpsim.net.gate import listen
    from clumpsim_client.wire import DEFAULT_HOST, DEFAULT_PORT

    host = arguments.host or DEFAULT_HOST
    port = DEFAULT_PORT if arguments.port is None else arguments.port
    if not 0 <= port <= _PORT_MAX:
        raise InputError(f"--port must be from 0 to {_PORT_MAX}, not {port}")
    scenario, token = load_scenario(arguments), given_token(arguments)
    with listen(host, port) as listener:
        from clumpsim.kernels import warm_up
        from clumpsim.net.launch import serve_until_stopped

        warm_up(log)
        logging.basicConfig(format="%(message)s")
        logging.getLogger("clumpsim").setLevel(logging.INFO)
        sys.setswitchinterval(SWITCH_SECONDS)
        asyncio.run(serve_until_stopped(scenario, listener, host, token))
