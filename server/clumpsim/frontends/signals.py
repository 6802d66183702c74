"""The signals that stop a server."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


def on_stop_signal(handler: Callable[[int, Any], object]) -> None:
    """An ignored SIGHUP stays ignored, for nohup. SIGINT is handled even after a script's `&`."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP"):  # SIGBREAK is Ctrl+Break on Windows
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, handler)


@contextmanager
def exit_on_stop_signal() -> Iterator[None]:
    """In this block a stop signal exits at once; afterwards it raises KeyboardInterrupt.

    It is for work that needs no cleanup. The compiler's callbacks would swallow that exception, and
    imports turn it into others.
    """
    on_stop_signal(lambda *_: os._exit(0))
    try:
        yield
    finally:
        on_stop_signal(signal.default_int_handler)
