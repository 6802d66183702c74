"""When the next tick is due. Times are seconds, read from a clock by the caller."""

from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from clumpsim.core.errors import InputError
from clumpsim.core.text import counted

DEFAULT_RATE = 20.0
# Each deadline is counted from the one before, so they never drift. A world that falls further
# behind than this does not try to catch up on the rest.
BACKLOG_SECONDS_MAX = 0.25
_MEASURED_SECONDS = 2.0


class _Tick(NamedTuple):
    started: float
    seconds: float
    ticks: int  # more than one in a sprint


class Pacer:
    def __init__(self) -> None:
        self.rate = DEFAULT_RATE
        self.frozen = False
        self.sprint = 0  # ticks left
        self.step = 0
        self.overruns = 0
        self.on_tick: Callable[[float], object] = lambda seconds: None
        self._due: float | None = None
        self._recent: deque[_Tick] = deque(maxlen=1000)

    def wait(self, now: float) -> float | None:
        """The seconds until the next tick, or None while the world is frozen."""
        if self.sprint or self.step:
            return 0.0
        if self.frozen:
            return None
        return 0.0 if self._due is None else max(0.0, self._due - now)

    def begin_tick(self, now: float) -> None:
        if not (self.step or self.sprint):
            due = now if self._due is None else max(self._due, now - BACKLOG_SECONDS_MAX)
            self._due = due + 1 / self.rate

    def count_off(self, ticks: int) -> None:
        """So many ticks of the step or the sprint, if there is one, have run."""
        if self.step:
            self.step -= ticks
        elif self.sprint:
            self.sprint -= ticks
            if not self.sprint:
                self.restart()

    def end_tick(self, started: float, now: float, ticks: int = 1) -> None:
        self.on_tick((now - started) / ticks)
        if self._due is not None and now - started > 1 / self.rate:
            self.overruns += 1
        self._recent.append(_Tick(started, now - started, ticks))
        while len(self._recent) > 2 and self._recent[0].started < now - _MEASURED_SECONDS:
            self._recent.popleft()

    def apply(self, action: str, amount: float | None) -> str:
        """Carries out a `tick` command and says what it did."""
        match action:
            case "query":
                return self._describe()
            case "freeze" | "unfreeze":
                self.frozen, self.sprint, self.step = action == "freeze", 0, 0
                said = "The world is frozen" if self.frozen else "The world is running"
            case "rate":
                self.rate = float(amount or DEFAULT_RATE)
                said = f"The rate is {self.rate:g} ticks a second"
            case "sprint":
                self.sprint, self.step = int(amount or 1), 0
                said = f"Sprinting for {counted(self.sprint, 'tick')}"
            case "step":
                self._check_can_step()
                self.step = int(amount or 1)
                said = f"Stepping {counted(self.step, 'tick')}"
            case _:
                left, self.sprint, self.step = self.sprint + self.step, 0, 0
                said = f"Stopped with {counted(left, 'tick')} left" if left else "Nothing to stop"
        self.restart()
        return said

    def restart(self) -> None:
        """Forgets the deadline and the measurements."""
        self._due = None
        self._recent.clear()

    def state(self) -> dict[str, Any]:
        recent, tps, ms = list(self._recent), 0.0, 0.0  # a copy, as any thread may ask
        if recent:
            ticks = sum(tick.ticks for tick in recent)
            ms = 1000 * sum(tick.seconds for tick in recent) / ticks
            span = recent[-1].started - recent[0].started
            if span > 0 and self.wait(0) is not None:
                tps = (ticks - recent[-1].ticks) / span
        return {
            "frozen": self.frozen,
            "rate": self.rate,
            "sprint": self.sprint,
            "step": self.step,
            "tps": round(tps, 1),
            "ms": round(ms, 2),
            "overruns": self.overruns,
        }

    def _check_can_step(self) -> None:
        if not self.frozen:
            raise InputError("only a frozen world can step: run tick freeze first")
        if self.step or self.sprint:
            raise InputError("a step or a sprint is under way: wait, or end it with tick freeze")

    def _describe(self) -> str:
        state = self.state()
        if self.sprint or self.step:
            doing = "sprinting" if self.sprint else "stepping"
            doing += f", with {counted(self.sprint + self.step, 'tick')} left"
        else:
            doing = "frozen" if self.frozen else "running"
        return (
            f"The world is {doing}: {state['tps']:g} ticks a second at a rate of {self.rate:g}, "
            f"{state['ms']:g} ms a tick, {counted(self.overruns, 'overrun')}"
        )
