"""Processes that help to compile, since numba does so under one lock. They fill the cache."""

import atexit
import importlib
import json
import os
import queue
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from clumpsim.core.garbage import collect_rarely

# A helper takes seconds to start, and a new world often needs one family after another.
IDLE_SECONDS = 5.0

_helpers: list[subprocess.Popen[bytes]] = []
_claims = ""  # while there are helpers: a folder with a file for each kernel that one has begun
_lock = threading.RLock()
_dismissal: threading.Timer | None = None


def compile_together(names: Sequence[str], helpers: int) -> None:
    """Compile the kernels of these names in this process, and in at least so many others."""
    global _claims, _dismissal
    with _lock:
        if _dismissal:
            _dismissal.cancel()
        try:
            _claims = _claims or tempfile.mkdtemp()
            while len(_helpers) < helpers:
                _helpers.append(_start_helper())
            # Neighbours in the list share code, so the others start from its far end.
            job = json.dumps(list(names)[::-1]).encode() + b"\n"
            for pipe in filter(None, (helper.stdin for helper in _helpers)):
                pipe.write(job)
                pipe.flush()
            _compile_unclaimed(_claims, names)
            for report in filter(None, (helper.stdout for helper in _helpers)):
                report.readline()
        except BaseException:
            _dismiss()
            raise
        _dismissal = threading.Timer(IDLE_SECONDS, _dismiss)
        _dismissal.daemon = True
        _dismissal.start()


def _start_helper() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import help_compile as go; go({_claims!r})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,  # so that it outlives Ctrl+C, and cleans up
    )


@atexit.register
def _dismiss() -> None:
    global _claims
    with _lock:
        while _helpers:
            with suppress(BrokenPipeError), _helpers.pop() as helper:
                helper.kill()
        if _claims:
            shutil.rmtree(_claims, ignore_errors=True)
        _claims = ""


def help_compile(claims: str) -> None:
    """A helper process. It answers each job with a line, and ends when its parent does."""
    jobs: queue.SimpleQueue[list[str]] = queue.SimpleQueue()

    def follow_parent() -> None:
        for line in sys.stdin:  # the pipe closes however the parent ends
            with suppress(ValueError):  # it may have ended in the middle of a line
                jobs.put(json.loads(line))
        shutil.rmtree(claims, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=follow_parent).start()
    collect_rarely()
    while True:
        names = jobs.get()
        with suppress(Exception):  # the parent meets the same fault, and reports it
            _compile_unclaimed(claims, names)
        print(flush=True)


def _compile_unclaimed(claims: str, names: Sequence[str]) -> None:
    """Compile each kernel that no other process has begun."""
    for name in names:
        module, _, function = name.rpartition(".")
        kernel = getattr(importlib.import_module(module), function)
        with suppress(FileExistsError):
            Path(claims, name).touch(exist_ok=False)
            kernel.compile()
