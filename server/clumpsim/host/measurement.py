"""A served world's measurement: read as it ticks, and judged only when a viewer needs it."""

from time import perf_counter

from clumpsim.host.set_up_status import describe_placed, describe_rates
from clumpsim.measuring.live import LiveResults, LiveSampler
from clumpsim.scenario import Run
from clumpsim_client.wire import Message

_JUDGING_SECONDS = 1.0  # at least so long from one judging of a running world to the next
_JUDGING_SHARE = 0.02  # of the time at most, however large the world is


class Measurement:
    def __init__(self, run: Run) -> None:
        self.sampler = LiveSampler(run)
        self._run = run
        self._results: LiveResults | None = None
        self._status: Message | None = None  # None once it is out of date
        self._has_news = False  # a reading that has not been judged
        self._judge_at = 0.0

    def restart(self) -> None:
        """The rates no longer hold. Finding the counters again can wait for the next reading."""
        self.sampler.restart()
        self._results = self._results and LiveResults(None, [], [], self._results.counters)
        self._status, self._has_news = None, False

    def advance(self, ticks: int, seconds: float) -> None:
        """Up to the next reading at most."""
        world, sampler = self._run.world, self.sampler
        self._run.advance(min(ticks, sampler.due - world.now), seconds)
        if world.now == sampler.due:
            sampler.read()
            self._has_news = True

    def status(self, is_frozen: bool) -> Message:
        started = perf_counter()
        if not self._results or (self._has_news and (is_frozen or started >= self._judge_at)):
            self._results, self._has_news, self._status = self.sampler.results(), False, None
            pause = (perf_counter() - started) / _JUDGING_SHARE
            self._judge_at = started + max(_JUDGING_SECONDS, pause)
        self._status = self._status or {
            "set_up": describe_placed(self._run.world, self._results.counters),
            **describe_rates(self._results, self.sampler.since),
        }
        return self._status
