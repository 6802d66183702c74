import pytest

from clumpsim.core.errors import InputError
from clumpsim.host.pacing import BACKLOG_SECONDS_MAX, Pacer


def run(pacer, tick_seconds, now=0.0, oversleep=0.0):
    """The times at which ticks of these lengths start."""
    starts = []
    for seconds in tick_seconds:
        if wait := pacer.wait(now):
            now += wait + oversleep
        starts.append(now)
        pacer.begin_tick(now)
        now += seconds
        pacer.count_off(1)
        pacer.end_tick(starts[-1], now)
    return starts


def test_deadlines_do_not_drift_when_every_sleep_is_late():
    pacer = Pacer()
    assert run(pacer, [0.01] * 1001, oversleep=0.004)[-1] == pytest.approx(50.004)
    state = pacer.state()
    assert (state["tps"], state["ms"], state["overruns"]) == (20, 10, 0)


def test_a_long_tick_is_reported_and_its_time_is_given_up():
    pacer = Pacer()
    starts = run(pacer, [10.0] + [0.0] * 50)
    assert pacer.overruns == 1
    assert starts.count(10.0) <= BACKLOG_SECONDS_MAX * 20 + 1
    assert starts[-1] - starts[-2] == pytest.approx(0.05)


def test_a_sprint_does_not_wait_and_leaves_a_frozen_world_frozen():
    pacer = Pacer()
    pacer.apply("freeze", None)
    pacer.apply("sprint", 3)
    assert run(pacer, [0.1] * 3) == pytest.approx([0, 0.1, 0.2])
    assert (pacer.wait(1), pacer.overruns) == (None, 0)


def test_time_spent_frozen_is_not_made_up():
    pacer = Pacer()
    run(pacer, [0.0] * 3)
    pacer.apply("freeze", None)
    pacer.apply("unfreeze", None)
    assert run(pacer, [0.0] * 3, now=100) == pytest.approx([100, 100.05, 100.1])


def test_only_a_frozen_world_steps():
    with pytest.raises(InputError, match="tick freeze first"):
        Pacer().apply("step", 1)
