"""Lines of commands, as a `.mcfunction` file has them."""

from collections.abc import Iterator

from clumpsim.commands import Command, parse
from clumpsim.errors import InputError


def read_commands(text: str, name: str, first_line: int = 1) -> tuple[tuple[int, Command], ...]:
    """Each command with the number of the line on which it starts."""
    commands = []
    for number, line in _joined_lines(text, first_line):
        try:
            if line.endswith("\\"):
                raise InputError("this command ends in a backslash, but no line follows")
            if line.startswith("$"):
                raise InputError("macro lines, which start with $, are not supported")
            commands.append((number, parse(line)))
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
    return tuple(commands)


def _joined_lines(text: str, first_line: int) -> Iterator[tuple[int, str]]:
    # Not splitlines(), which also breaks at characters that a quoted name may hold.
    lines = enumerate(map(str.strip, text.rstrip().split("\n")), first_line)
    for number, line in lines:
        parts = [line]
        while parts[-1].endswith("\\") and (following := next(lines, None)):
            parts[-1] = parts[-1][:-1]
            parts.append(following[1])
        # Joining comes first, as in the game, so one # disables a command of several lines.
        joined = "".join(parts)
        if joined and not joined.startswith("#"):
            yield number, joined
