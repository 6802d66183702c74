"""The signals that stop a server."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def on_stop(handler: Callable[[int, Any], object]) -> None:
    """An ignored SIGHUP stays so, for nohup. SIGINT does not: a script's `&` ignores it unasked."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):  # SIGBREAK is Ctrl+Break on Windows
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, handler)


@contextmanager
def leaving_at_once() -> Iterator[None]:
    """For work that leaves nothing to tidy up. Afterwards a stop raises KeyboardInterrupt.

    The compiler's callbacks would swallow that exception, and imports turn it into others.
    """
    on_stop(lambda *_: os._exit(0))
    try:
        yield
    finally:
        on_stop(signal.default_int_handler)
