"""Commands typed on the server's standard input."""

import asyncio
import errno
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import TextIO

from clumpsim.frontends.console.output import STDERR, STDOUT
from clumpsim.host.hosting import Host
from clumpsim_client.text import plain
from clumpsim_client.wire import REQUEST_BYTES_MAX, CommandReply


def open_console(host: Host) -> None:
    """Reads on a thread, since Windows cannot wait for a console in an event loop."""
    if sys.platform != "win32":
        # A job in the background that reads its terminal is stopped, unless it ignores this.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    loop = asyncio.get_running_loop()
    threading.Thread(target=_read_commands, args=(host, loop), name="console", daemon=True).start()


def _read_commands(host: Host, loop: asyncio.AbstractEventLoop) -> None:
    async def execute(line: str) -> CommandReply:
        return await (await host.submit(line))

    # Its own stream: Python cannot exit while a thread waits inside a standard one.
    with (
        suppress(OSError, RuntimeError, CancelledError),  # no input, or the server has stopped
        open(0, encoding="utf-8-sig", errors="replace", closefd=False) as typed,
    ):
        for line in _lines(typed):
            if len(line) > REQUEST_BYTES_MAX:
                STDERR.print(f"a line may have {REQUEST_BYTES_MAX:,} characters at most")
            elif line.strip() and not line.lstrip().startswith("#"):
                reply = asyncio.run_coroutine_threadsafe(execute(line.strip()), loop).result()
                (STDOUT if reply.ok else STDERR).print(plain(reply.message))


def _lines(typed: TextIO) -> Iterator[str]:
    """The input's lines. Of one that is too long, only its start is given."""
    continued = False
    while True:
        try:
            line = typed.readline(REQUEST_BYTES_MAX + 1)
        except OSError as error:
            if error.errno != errno.EIO:
                raise
            time.sleep(0.5)  # in the background; the terminal may come back
            continue
        if not line:
            return
        if not continued:
            yield line
        continued = not line.endswith("\n")
