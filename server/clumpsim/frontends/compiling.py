"""How a server lives with the compiler: it stops cleanly during one, and tells clients of it."""

import os
import signal
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import ParamSpec

from clumpsim.frontends.signals import exit_on_stop_signal, on_stop_signal
from clumpsim.host.simulation import Simulation
from clumpsim.jit.families import compiling_within
from clumpsim.kernels import prepare
from clumpsim.recording.recorder import Receipt
from clumpsim_client.wire import CommandReply

Arguments = ParamSpec("Arguments")
Outcome = tuple[CommandReply, Receipt | None]


def build_and_prepare(build: Callable[[], Simulation]) -> Simulation:
    """Both steps may compile, and the compiler would swallow a KeyboardInterrupt."""
    with compiling_within(_exit_at_once):  # nothing has been written yet when `build` compiles
        simulation = build()

    def close_and_exit(*_: object) -> None:
        on_stop_signal(lambda *_: None)
        simulation.abandoned = True  # a last snapshot could need the compiler
        try:
            simulation.close()
        finally:
            os._exit(0)

    on_stop_signal(close_and_exit)
    try:
        prepare(simulation.world)
    finally:
        on_stop_signal(signal.default_int_handler)
    return simulation


def _exit_at_once() -> AbstractContextManager[object]:
    handles_signals = threading.current_thread() is threading.main_thread()
    return exit_on_stop_signal() if handles_signals else nullcontext()


class CompileNotices:
    """Logs each compilation as it begins, and repeats that in the reply that had to wait for it."""

    def __init__(self, log: Callable[[str], object]) -> None:
        self._log = log
        self._notices: list[str] = []

    def announce(self, notice: str) -> None:
        self._log(notice)
        self._notices.append(notice)

    def add_to_replies(self, simulation: Simulation) -> None:
        # `finish` answers a step, and so tells of the compilations in its ticks.
        execute, finish = self._noting(simulation.execute, True), self._noting(simulation.finish)
        simulation.execute, simulation.finish = execute, finish  # type: ignore[method-assign]

    def _noting(
        self, answer: Callable[Arguments, Outcome], only_its_own: bool = False
    ) -> Callable[Arguments, Outcome]:
        def noted(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Outcome:
            if only_its_own:
                self._notices.clear()
            reply, receipt = answer(*arguments, **keywords)
            return replace(reply, message="\n".join([*self._notices, reply.message])), receipt

        return noted
