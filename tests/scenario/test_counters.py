import json

import pytest

from clumpsim import InputError
from clumpsim.importers.request import Request
from clumpsim.recording.recording import Recording
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run, from_text
from tests.recording.support import assert_balanced, record, resumed

FULL = "{Items:[" + ",".join(['{id:"bow"}'] * 27) + "]}"
LINE = [
    'setblock 0 65 0 barrel{Items:[{id:"bone",count:30}]}',
    "setblock 0 64 0 hopper[facing=east]",
    f"setblock 1 64 0 chest[facing=north,type=left]{FULL}",
    f"setblock 2 64 0 chest[facing=north,type=right]{FULL}",
]


def text(counters, *commands, more=""):
    steps = json.dumps([*LINE, *commands])
    return f"[world]\ncounters = {json.dumps(counters)}\n[[step]]\nrun = {steps}\n{more}"


def counts(run, ticks=300):
    run.advance(ticks)
    assert_balanced(run.world)
    return {colour: one["items"] for colour, one in run.summary()["counters"].items()}


@pytest.mark.parametrize("cell", [[0, 64, 0], [1, 64, 0], [2, 64, 0]])
def test_full_storage_behind_a_counter_takes_all_and_keeps_its_slots(cell):
    run = Run(from_text(text([cell])))
    assert counts(run) == {"white": 30}
    assert (run.world.containers.item_total(), run.summary()["ledger"]["stored"]) == (54, 84)


def test_a_hopper_is_counted_at_its_own_pace():
    assert counts(Run(from_text(text([[0, 64, 0]]))), 81) == {"white": 10}


def test_both_halves_of_a_chest_are_one_counter():
    assert counts(Run(from_text(text([[1, 64, 0], [2, 64, 0]])))) == {"white": 30}


def test_what_is_pulled_from_a_locked_hopper_counts():
    locked = 'setblock 5 64 0 hopper[enabled=false]{Items:[{id:"egg",count:7}]}'
    run = Run(from_text(text([[5, 64, 0]], locked, "setblock 5 63 0 hopper")))
    assert counts(run) == {"white": 7} and "stays at 0" not in str(run.notes)


def test_a_locked_hopper_counts_nothing_and_says_why():
    run = Run(from_text(text([[0, 64, 0]], "setblock 0 64 0 hopper[enabled=false,facing=east]")))
    assert counts(run) == {"white": 0}
    assert "the white counter stays at 0 while its hopper is locked" in run.notes


def test_a_counter_shares_no_colour_with_wool():
    later = '[[step]]\nat = 5\nrun = "setblock 9 63 9 minecraft:orange_wool"'
    wool = "setblock 5 64 0 hopper", "setblock 5 63 0 white_wool"
    run = Run(from_text(text([[5, 64, 0], [0, 64, 0]], *wool, more=later)))
    assert counts(run) == {"magenta": 30, "white": 0}


def test_a_function_takes_counters_and_one_in_the_air_is_refused(tmp_path):
    (file := tmp_path / "line.mcfunction").write_text("\n".join(LINE))
    assert counts(Run(load_source(file, Request(counters=((0, 64, 0),))))) == {"white": 30}
    with pytest.raises(InputError, match="not air; the nearest is the barrel at 0 65 0"):
        Run(load_source(file, Request(counters=((0, 66, 0),))))


def test_counters_survive_recording_resuming_and_seeking(tmp_path):
    path = tmp_path / "run.clump"
    live = record(path, [50, None, 50], text([[0, 64, 0]]))
    replayed, (again, _) = Run(load_source(path)), resumed(path)
    with Recording(path) as recording:
        sought = recording.run_before(60, pytest.fail)
    for run in (live, replayed, again, sought):
        assert counts(run, 300 - run.world.now) == {"white": 30}
        assert run.summary() == live.summary()


def test_a_recorded_run_takes_a_further_counter(tmp_path):
    record(tmp_path / "run.clump", [50], text([]))
    run = Run(load_source(tmp_path / "run.clump", Request(counters=((1, 64, 0),))))
    assert counts(run) == {"white": 30} and not run.failures
