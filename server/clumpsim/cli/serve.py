"""`clumpsim serve`: run a world in real time for viewers and commands."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from clumpsim.cli.options import add_world_options, load_scenario
from clumpsim.cli.token_option import add_token_option, given_token, read_token
from clumpsim.core.errors import InputError
from clumpsim.core.garbage import collect_briefly
from clumpsim.frontends.console.logs import LEVELS, start_logging
from clumpsim.frontends.console.output import flush_output
from clumpsim.frontends.signals import exit_on_stop_signal
from clumpsim.recording import SUFFIX

if TYPE_CHECKING:
    from clumpsim.frontends.launch import Access
    from clumpsim.host.simulation import Simulation

HELP = "Run a world in real time for viewers and commands, or play a recorded run back."

WATCH_TOKEN_VARIABLE = "CLUMPSIM_WATCH_TOKEN"
_PORT_MAX = 65535
# The engine thread needs the GIL back after every kernel. At Python's default it could
# wait 5 ms each time for a thread that is busy with viewers.
SWITCH_SECONDS = 0.0005


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--host", metavar="H", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--port", metavar="P", type=int, help="the port (default: 8765); 0 picks a free one"
    )
    clock = parser.add_mutually_exclusive_group()
    clock.add_argument(
        "--frozen",
        action="store_true",
        help="start with the clock stopped (the default for a save or a build)",
    )
    clock.add_argument(
        "--running", action="store_true", help="start a save or a build with the clock running"
    )
    add_token_option(parser)
    parser.add_argument(
        "--log-level", type=str.lower, choices=LEVELS, default="info", help="(default: info)"
    )
    _add_run_options(parser)
    _add_access_options(parser)


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the run's file")
    either = group.add_mutually_exclusive_group()
    either.add_argument(
        "--record", metavar="FILE", type=Path, help="its name (default: a new one under runs/)"
    )
    either.add_argument("--no-record", action="store_true", help="keep no file of the run")
    group.add_argument(
        "--resume", action="store_true", help="continue the run in SOURCE, a .clump file"
    )


def _add_access_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("serving others")
    group.add_argument(
        "--watch-token-file",
        metavar="FILE",
        type=Path,
        help=f"the token that only watches (default: {WATCH_TOKEN_VARIABLE}, or a new one)",
    )
    group.add_argument("--tls-cert", metavar="FILE", type=Path, help="a certificate chain, as PEM")
    group.add_argument("--tls-key", metavar="FILE", type=Path, help="its key, if not in that file")
    for option, metavar, meaning in (
        ("--allow-host", "NAME", "a name under which the server is reached"),
        ("--allow-origin", "URL", "the address of a proxy's page, such as https://sim.example.org"),
    ):
        text = f"{meaning}; may be repeated"
        group.add_argument(option, metavar=metavar, action="append", default=[], help=text)


def main(arguments: argparse.Namespace) -> int:
    try:
        return _serve(arguments)
    except KeyboardInterrupt:  # while starting; later the server stops by itself
        return 0
    finally:
        flush_output()


def _serve(arguments: argparse.Namespace) -> int:
    with exit_on_stop_signal():
        import logging

        from clumpsim.frontends.compiling import CompileNotices, build_and_prepare
        from clumpsim.frontends.launch import serve_until_stopped
        from clumpsim.frontends.listening import listen
        from clumpsim.host.startup import opens_frozen
        from clumpsim.kernels import start_compiler
        from clumpsim_client.wire import DEFAULT_PORT

    port = DEFAULT_PORT if arguments.port is None else arguments.port
    if not 0 <= port <= _PORT_MAX:
        raise InputError(f"--port must be from 0 to {_PORT_MAX}, not {port}")
    start_logging(arguments.log_level)
    logger = logging.getLogger(__name__)
    access, build = _read_access(arguments), _plan(arguments, logger.warning)
    with listen(access.host, port) as listener:
        notices = CompileNotices(logger.info)
        with exit_on_stop_signal():
            start_compiler(notices.announce)
        sys.setswitchinterval(SWITCH_SECONDS)
        simulation = build_and_prepare(build)
        notices.add_to_replies(simulation)
        collect_briefly()
        if arguments.frozen or (opens_frozen(simulation) and not arguments.running):
            simulation.pacer.apply("freeze", None)
        return serve_until_stopped(simulation, listener, access)


def _read_access(arguments: argparse.Namespace) -> "Access":
    import secrets
    from urllib.parse import urlsplit

    from clumpsim.frontends.auth import read_host, read_origin
    from clumpsim.frontends.launch import Access
    from clumpsim.frontends.listening import load_certificate
    from clumpsim_client.wire import DEFAULT_HOST

    token = given_token(arguments)
    watch_token = read_token(arguments.watch_token_file, WATCH_TOKEN_VARIABLE)
    if token and token == watch_token:
        raise InputError("the token that only watches must differ from the one that commands")
    if arguments.tls_key and not arguments.tls_cert:
        raise InputError("--tls-key needs --tls-cert")
    origins = [read_origin(origin) for origin in arguments.allow_origin]
    proxy_path = urlsplit(arguments.allow_origin[0].strip()).path if origins else ""
    return Access(
        host=arguments.host or DEFAULT_HOST,
        token=token,
        watch_token=watch_token or secrets.token_urlsafe(24),
        tls=arguments.tls_cert and load_certificate(arguments.tls_cert, arguments.tls_key),
        origins=origins,
        hosts=[read_host(host) for host in arguments.allow_host],
        proxy_path=proxy_path.rstrip("/"),
    )


def _plan(
    arguments: argparse.Namespace, warn: Callable[[str], object]
) -> Callable[[], "Simulation"]:
    """Checks the source at once. What it returns needs the engine, which may have to compile."""
    from clumpsim.host import startup
    from clumpsim.scenario.files import format_of

    source = arguments.source
    if source is None or format_of(source) != "run":
        if arguments.resume:
            raise InputError(f"--resume continues a recorded run: serve FILE{SUFFIX} --resume")
        return startup.new_run(load_scenario(arguments), arguments.record, not arguments.no_record)
    if arguments.record:
        raise InputError(f"--record is for a new run; to branch off, resume a copy of {source}")
    added = ("drop", "feed", "counter", "gauge")
    shaping = ("seed", "rule", "ticks", "area", "dimension", "place", "rate", *added)
    given = [name for name in shaping if getattr(arguments, name) not in (None, [])]
    if not arguments.resume:
        scenario = load_scenario(arguments) if given else None
        return startup.playback(source, scenario, warn, what_if=bool({*given} - {"ticks"}))
    if given:
        advice = "use the command gamerule" if "rule" in given else "leave it out"
        raise InputError(f"a resumed run goes on as it was, so it takes no --{given[0]}; {advice}")
    return startup.resumed_run(source, not arguments.no_record, warn)
