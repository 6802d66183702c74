"""A server's standard output and error, which never block it, whether or not they are read."""

import sys
import threading
from collections import deque
from contextlib import suppress

WAITING_CHARACTERS_MAX = 2**22
_FLUSH_SECONDS = 1.0


class Output:
    """Writes lines on a thread of its own. Those that find its queue full are counted instead."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._changed = threading.Condition()
        self._lines: deque[str] = deque()
        self._characters = 0  # queued, or being written
        self._dropped = 0
        self._thread: threading.Thread | None = None

    def print(self, text: str) -> None:
        with self._changed:
            if self._characters > WAITING_CHARACTERS_MAX:
                self._dropped += text.count("\n") + 1
                return
            self._enqueue(text)
            if self._thread is None:
                self._thread = threading.Thread(target=self._write, name="output", daemon=True)
                self._thread.start()

    def flush(self) -> None:
        """Gives a reader a moment to take what is left."""
        with self._changed:
            self._changed.wait_for(lambda: not self._characters, _FLUSH_SECONDS)

    def _enqueue(self, text: str) -> None:
        self._lines.append(text + "\n")
        self._characters += len(text) + 1
        self._changed.notify_all()

    def _write(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
                text = "".join(self._lines)
                self._lines.clear()
            # Its own stream: Python cannot exit while a thread waits inside a standard one.
            with (
                suppress(OSError),
                open(
                    self._descriptor,
                    "w",
                    encoding=sys.stdout.encoding,
                    errors="backslashreplace",
                    closefd=False,
                ) as stream,
            ):
                stream.write(text)
            with self._changed:
                self._characters -= len(text)
                if self._dropped:
                    self._enqueue(f"Lines left out because nothing read them: {self._dropped:,}")
                    self._dropped = 0
                self._changed.notify_all()


STDOUT, STDERR = Output(1), Output(2)


def flush_output() -> None:
    STDOUT.flush()
    STDERR.flush()
