"""The standard streams, which may be closed, full, or pipes whose reader has left."""

import io
import os
import sys
from typing import TextIO


def prepare_streams() -> None:
    # Otherwise the next file to be opened would take a closed stream's descriptor, and its output.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        # An item's name must not crash a terminal whose encoding cannot show it.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def discard_output(stream: TextIO) -> None:
    """Sends the rest to the null device, so that Python's flush at exit cannot fail or block."""
    if stream in (sys.__stdout__, sys.__stderr__):
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, stream.fileno())
        os.close(null)


def flush_or_discard(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        discard_output(stream)
