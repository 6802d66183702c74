"""The queries about a set-up that a server answers: see `host.workbench`."""

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.core.errors import InputError


@command({"setup": "Shows a served world's set-up as a scenario, and as a sweep's command line"})
def setup(reader: Reader) -> Command:
    return Command("query", _needs_a_server)


@command({"filters": "Lists a served world's filter hoppers, with the item that each sorts"})
def filters(reader: Reader) -> Command:
    return Command("query", _needs_a_server)


def _needs_a_server(context: Context) -> Reply:
    raise InputError("only a server answers this command; start one with clumpsim serve")
