"""The command language. A module in this package adds its commands with `@command`."""

from clumpsim.commands.model import Command, Context, Pace, Reply
from clumpsim.commands.reader import Reader
from clumpsim.commands.registry import command, definitions, parse

__all__ = ["Command", "Context", "Pace", "Reader", "Reply", "command", "definitions", "parse"]
