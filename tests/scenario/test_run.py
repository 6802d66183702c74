from dataclasses import replace

import pytest

from clumpsim import InputError
from clumpsim.commands import Pace, parse
from clumpsim.scenario import Run, from_text
from clumpsim.scenario.model import Past
from clumpsim.scenario.run import STEP_FAILURES_MAX

SUMMON = "summon item ~ ~ ~ {Item:{id:stone}}"


def played(text, ticks=0, /, **overrides):
    run = Run(from_text(text).override(**overrides))
    run.advance(ticks)
    return run


def test_steps_run_in_file_order_when_due():
    heard = []
    text = """step = [
        {at = 2, every = 2, until = 6, run = "status"},
        {every = 3, run = "status"},
        {at = 2, run = "status"},
    ]"""
    Run(from_text(text), on_message=heard.append).advance(9)
    assert [message.partition(":")[0] for message in heard] == [
        f"tick {tick}, line {line}"
        for tick, line in [(0, 3), (2, 2), (2, 4), (3, 3), (4, 2), (6, 2), (6, 3), (9, 3)]
    ]


def test_expectations_see_the_steps_of_their_tick():
    run = played(f"expect = [{{at = 0, items = 1}}]\nstep = [{{run = '{SUMMON}'}}]")
    assert (run.world.now, run.expectations_met, run.failures) == (0, 1, [])


def test_failed_expectation_shows_wanted_and_found():
    text = "ticks = 5\n[[expect]]\nitems = 0\nspawned = {min = 1, max = 2}\nledger.held = 3"
    run = played(text, 5)
    assert run.expectations_met == 1
    assert run.failures[0] == {
        "tick": 5,
        "line": 4,
        "message": "spawned: wanted at least 1 and at most 2, found 0",
        "figure": "spawned",
        "wanted": {"min": 1, "max": 2},
        "found": 0,
    }
    assert run.failures[1]["message"] == "held: wanted 3, found 0"


@pytest.mark.parametrize(
    ("wanted", "met"),
    [("{min = 1}", 1), ("{max = 1}", 1), ("{min = 2}", 0), ("{max = 0}", 0), ("1.0", 1), ("2", 0)],
)
def test_range_includes_its_ends(wanted, met):
    run = played(f"ticks = 0\nstep.run = '{SUMMON}'\nexpect.items = {wanted}")
    assert (run.expectations_met, len(run.failures)) == (met, 1 - met)


def test_digest_can_be_expected():
    text = f"ticks = 3\nexpect.digest = '{played('', 3).world.digest()}'"
    assert played(text, 3).expectations_met == 1
    assert len(played(text, 3, seed=1).failures) == 1


def test_counter_that_saw_nothing_is_zero():
    run = played("ticks = 0\n[expect.counters.red]\nitems = 0\nby_item.bone = 1")
    assert [failure["message"] for failure in run.failures] == [
        "counters.red.by_item.minecraft:bone: wanted 1, found 0"
    ]


def test_expectation_cut_off_is_not_checked():
    run = played("ticks = 9\nexpect.items = 1", 5, ticks=5)
    assert (run.failures, run.unchecked()) == ([], [{"tick": 9, "line": 2, "figure": "items"}])


def test_without_ticks_the_end_is_the_command_lines():
    assert played("expect.tick = 5", 5, ticks=5).expectations_met == 1


def test_failed_step_is_listed_and_the_run_goes_on():
    heard = []
    text = f"[[step]]\nat = 3\nrun = [\n'dropper 0 0 0',\n'{SUMMON}']"
    run = Run(from_text(text), on_failure=heard.append)
    run.advance(5)
    (failure,) = run.execute(parse("status")).data["failures"]
    assert (failure["tick"], failure["line"], failure["command"]) == (3, 4, "dropper 0 0 0")
    assert (heard, run.world.now, run.world.entities) == ([failure], 5, 1)


def test_endless_failures_are_bounded_and_hide_no_expectation():
    run = played("ticks = 300\nstep = {every = 1, run = 'dropper 0 0 0'}\nexpect.items = 1", 300)
    assert (run.steps_failed, len(run.failures)) == (301, STEP_FAILURES_MAX + 1)
    assert (run.failures[-1]["figure"], len(run.notes)) == ("items", 1)


def test_pinned_rule_beats_the_file_and_the_steps():
    text = """rules = {merge_radius = 2}
    [[step]]
    every = 1
    run = ["execute run gamerule merge_radius 3", "gamerule despawn_ticks 9"]"""
    run = played(text, 3, rules={"item_clumps:merge_radius": 5})
    assert run.world.rules.changed() == {"merge_radius": 5, "despawn_ticks": 9}
    assert (run.notes, run.failures) == (["line 4: skipped, as --rule pins merge_radius to 5"], [])


def test_live_command_changes_a_pinned_rule():
    run = played("", rules={"merge_radius": 5})
    run.execute(parse("gamerule merge_radius 4"))
    assert run.world.rules["merge_radius"] == 4


@pytest.mark.parametrize(("pins", "radius"), [({}, 4), ({"merge_radius": 2}, 2)])
def test_recorded_command_yields_only_to_a_later_pin(pins, radius):
    served = from_text("").override(rules={"merge_radius": 5})
    recorded = replace(served, past=Past(commands=((0, "gamerule merge_radius 4"),)))
    assert Run(recorded.override(rules=pins)).world.rules["merge_radius"] == radius


def test_pace_step_is_obeyed_at_its_tick_or_skipped_with_a_note():
    text, paces = "step = {at = 4, run = 'tick freeze'}", []
    served = Run(from_text(text), paces.append)
    served.advance(10)
    assert (served.world.now, paces) == (4, [Pace("freeze")])
    replayed = played(text, 10)
    assert replayed.world.now == 10
    assert "skipped tick freeze" in replayed.notes[0]


def test_world_gets_whole_stretches(monkeypatch):
    run, stretches = (
        played("step = {at = 1000, run = 'status'}\nexpect = {at = 1500, items = 0}"),
        [],
    )
    tick = type(run.world).tick
    monkeypatch.setattr(
        type(run.world),
        "tick",
        lambda world, ticks, seconds: (stretches.append(ticks), tick(world, ticks)),
    )
    run.advance(5000)
    assert stretches == [1000, 500, 3500]


def test_result_does_not_depend_on_the_slices():
    text = """step = {every = 7, run = "scatter bone 3 0 64 0 9 66 9 speed=0.2"}
    drop = {item = "bow[damage=1]", per_hour = 72000, count = 2, box = [4, 70, 4, 0, 70, 0]}"""
    whole, sliced = played(text, 100), played(text)
    for _ in range(100):
        sliced.advance()
    assert whole.summary() == sliced.summary()
    assert whole.world.accounts()["minecraft:bow"]["spawned"] == 100


@pytest.mark.parametrize(
    ("box", "doubt"),
    [
        ([0, 5, 0, 4, 5, 4], "has only the void under it"),
        ([0, -99, 0, 4, -99, 4], "has only the void under it"),
        ([0, 63.5, 0, 4, 63.5, 4], "starts inside solid blocks"),
        ([0, 63, 0, 4, 64, 4], None),
        ([0, 5000, 0, 4, 5000, 4], None),
        ([9, 5, 9, 9.9, 5, 9.9], None),
    ],
)
def test_drop_in_the_wrong_place_gets_a_note(box, doubt):
    text = f"drop = {{item = 'bone', per_hour = 1, box = {box}}}\nstep.run = 'setblock 9 0 9 ice'"
    assert played(text).notes == [f"line 1: the drop of bone {doubt}; check its box"] * bool(doubt)


def test_reached_edge_can_be_expected():
    assert played("ticks = 0\nexpect.reached_edge = 0").expectations_met == 1


def test_spawn_is_where_relative_places_start():
    run = played(f"world = {{kind = 'void', spawn = [8, 100, -8]}}\nstep.run = '{SUMMON}'")
    assert list(run.world.entity(1)["pos"]) == [8, 100, -8]


def test_island_takes_its_size():
    small, large = (played(f"world = {{kind = 'island', size = {size}}}") for size in (8, 24))
    assert not small.world.blocks.read((30, -64, 0), (30, 100, 0)).any()
    assert large.world.blocks.read((30, -64, 0), (30, 100, 0)).any()


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("world = {kind = 'island', size = 9999}", r"scenario: \[world\]: .*size"),
        ("\ndrop = {item = 'bone', per_hour = 0, box = [0,0,0,0,0,0]}", "scenario:2: per_hour"),
    ],
)
def test_what_the_engine_refuses_is_given_its_place(text, place):
    with pytest.raises(InputError, match=place):
        played(text)
