"""The server's log: a line on standard error for each event, with its time and its level."""

import logging

from clumpsim_client.text import plain

LEVELS = ("debug", "info", "warning", "error")


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # Users' text can neither steer a terminal nor pass for an entry of its own.
        return plain(super().format(record)).replace("\n", "\n    ")


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("clumpsim").setLevel(level.upper())
