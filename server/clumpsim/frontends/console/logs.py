"""The server's log: a line on standard error for each event, with its time and its level."""

import logging

from clumpsim.frontends.console.output import STDERR
from clumpsim_client.text import plain

LEVELS = ("debug", "info", "warning", "error")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Users' text must not send escape codes to a terminal, or look like a log entry.
        return plain(super().format(record)).replace("\n", "\n    ")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        STDERR.print(self.format(record))


def start_logging(level: str) -> None:
    handler = _Handler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("clumpsim").setLevel(level.upper())
