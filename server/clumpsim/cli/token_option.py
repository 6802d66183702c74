"""The token that the user gives, for `serve`, `watch` and `send`."""

import argparse
import os
from pathlib import Path

from clumpsim.core.errors import InputError

_TOKEN_LENGTH_MAX = 1024


def add_token_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--token-file",
        metavar="FILE",
        type=Path,
        help="read the token from this file (default: CLUMPSIM_TOKEN, or the one that serve makes)",
    )


def given_token(arguments: argparse.Namespace) -> str | None:
    from clumpsim_client.tokens import TOKEN_VARIABLE

    return read_token(arguments.token_file, TOKEN_VARIABLE)


def read_token(path: Path | None, variable: str) -> str | None:
    if path is None:
        source, token = variable, os.environ.get(variable, "").strip()
        if not token:
            return None
    else:
        source = str(path)
        try:
            with path.open(encoding="utf-8-sig") as file:
                token = file.read(2 * _TOKEN_LENGTH_MAX).strip()
        except UnicodeDecodeError:
            raise InputError(f"{source}: this is not UTF-8 text; save it as UTF-8") from None
    if not (0 < len(token) <= _TOKEN_LENGTH_MAX and token.isprintable()):
        rule = f"one line of 1 to {_TOKEN_LENGTH_MAX} printable characters"
        raise InputError(f"{source}: a token is {rule}")
    return token
