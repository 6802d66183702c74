"""`World(merge=function)`, as a mod author meets it."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from clumpsim import DroppedItem, InputError, Merge, World
from clumpsim.gamedata.items import Kind
from clumpsim.recording.opening import record
from clumpsim.scenario import Run, from_text, to_plain

STONE = Kind.of("stone")


def pair(function, rules=None, counts=(5, 3)):
    world = World(rules={"max_clump_size": 7} if rules is None else rules, merge=function)
    world.summon(STONE, (0.5, 64, 0.5), count=counts[0], age=100, pickup_delay=1)
    world.summon(STONE, (1.0, 64, 0.5), count=counts[1], age=40, pickup_delay=20)
    return world


def once(function):
    return lambda seeker, other: seeker.id == 1 and function(seeker, other)


def state(world):
    return world.items()[["id", "count", "age", "pickup_delay"]].tolist()


def test_what_it_sees():
    asked = []
    world = pair(lambda *items: asked.append(items))
    world.summon(Kind.of("dirt"), (0.5, 64, 0.5))
    world.summon(STONE, (0.5, 64, 0.5), count=7)
    world.summon(STONE, (9.5, 64, 0.5))
    world.tick()
    assert [(seeker.id, other.id) for seeker, other in asked] == [(1, 2), (2, 1)]
    fields = (1, "minecraft:stone", 5, 100, 0, (0.5, 64, 0.5), frozenset(), "", None, 64, 7, 1)
    assert asked[0][0] == DroppedItem(*fields)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda a, b: None, [(1, 5, 101, 0), (2, 3, 41, 19)]),
        (lambda a, b: np.False_, [(1, 5, 101, 0), (2, 3, 41, 19)]),
        (lambda a, b: (5, 3), [(1, 5, 101, 0), (2, 3, 41, 19)]),
        (lambda a, b: True, [(1, 8, 41, 20)]),
        (lambda a, b: b, [(2, 8, 41, 19)]),
        (lambda a, b: [np.int32(6), 2], [(1, 6, 41, 20), (2, 2, 41, 19)]),
        (lambda a, b: Merge(a, age=500, pickup_delay=0), [(1, 8, 501, 0)]),
        (lambda a, b: Merge(b, 1), [(1, 4, 101, 0), (2, 4, 41, 19)]),
    ],
)
def test_what_it_may_answer(function, expected):
    world = pair(once(function), {})
    assert world.explain(2, 1).merges == ([row[1] for row in expected] != [5, 3])
    world.tick()
    assert state(world) == expected


def test_it_is_asked_about_more_than_a_stack_and_may_top_one_up():
    world = pair(once(lambda a, b: (64, 16)), {"enable_clumping": False}, (40, 40))
    world.tick()
    assert world.items()["count"].tolist() == [64, 16]
    world = pair(lambda a, b: True, {"enable_clumping": False}, (40, 40))
    world.tick()
    assert world.merges == 0 and "more than a stack" in world.explain(1, 2).reasons[1]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a, b: (6, 0), "answered the counts 6 and 0, which would lose 2 items"),
        (lambda a, b: (6, 3), "which would create 1 item$"),
        (lambda a, b: (9, -1), "no count is below 0"),
        (lambda a, b: (8, 0), "would put 8 in item 1, whose cap is 7"),
        (lambda a, b: b, "would put 8 in item 2"),
        (lambda a, b: Merge(a, 4), "would move 4 items, but item 2 holds only 3"),
        (lambda a, b: Merge(a, 1.5), "would move 1.5 items"),
        (lambda a, b: Merge(a, -1), "would move -1 items"),
        (lambda a, b: Merge(a, 1, age=6000), "set age to 6000; .* from -32767 to 5999"),
        (lambda a, b: Merge(a, 1, pickup_delay=32767), "set pickup_delay to 32767"),
        (lambda a, b: Merge(a.id), "would merge into 1;"),
        (lambda a, b: replace(a, id=9, item="minecraft:dirt"), "two and holds minecraft:dirt"),
        (lambda a, b: replace(a, count=8), "changed copy of item 1"),
        (lambda a, b: setattr(a, "count", 8), "raised FrozenInstanceError"),
        (lambda a, b: 8, "answered 8; an answer is"),
        (lambda a, b: (4.0, 4.0), r"answered \(4.0, 4.0\)"),
        (lambda a, b: 1 / 0, "raised ZeroDivisionError: division by zero"),
    ],
)
def test_a_bad_answer_is_refused_and_the_tick_ends_without_it(function, cause):
    world, untouched = pair(function), pair(lambda a, b: False)
    named = r"^tick 1: asked about item 1 \(5 stone\) and item 2 \(3 stone\), the merge function"
    for call in (lambda: world.explain(1, 2), lambda: world.tick(100)):
        with pytest.raises(InputError, match=f"{named} .*{cause}"):
            call()
    untouched.tick()
    assert world.summary() == untouched.summary()
    world.run("kill 2")
    world.tick(5)
    assert world.now == 6


@pytest.mark.parametrize(
    "use", [lambda w: w.run("kill 2"), lambda w: w.kill([2]), World.tick, World.items, World.digest]
)
def test_it_cannot_use_the_world(use):
    world = pair(lambda a, b: use(world))
    with pytest.raises(InputError, match=r"a merge function cannot call world\."):
        world.tick()
    assert world.items()["count"].tolist() == [5, 3]


def test_items_at_rest_merge_in_the_tick_in_which_it_changes_its_mind():
    world = pair(lambda a, b: a.tick >= 500, {})
    world.summon(STONE, (30.5, 64, 0.5))
    world.tick(498)
    assert world.explain(1, 2).reasons == [
        f"at the turn of item {seeker}, the merge function keeps them apart" for seeker in (1, 2)
    ]
    world.tick()
    assert (world.merges, world.awake, world.explain(1, 2).merges) == (0, 2, True)
    world.tick()
    assert world.merges == 1


@pytest.mark.parametrize("merge", ["paper", False, lambda pair: True])
def test_only_a_function_of_two_items_is_taken(merge):
    with pytest.raises(InputError, match="a function of two items"):
        World(merge=merge)


def test_a_plugin_would_not_ask_it():
    with pytest.raises(InputError, match="on rosestacker a plugin merges"):
        pair(lambda a, b: True, {"server": "rosestacker"})
    world = pair(lambda a, b: False)
    with pytest.raises(InputError, match="on wildstacker a plugin merges"):
        world.run("gamerule server wildstacker")
    world.tick()
    assert (world.rules["server"], world.merges) == ("clumpsim", 0)


def test_nothing_stored_holds_it_or_goes_on_without_it(tmp_path):
    world = pair(lambda a, b: False)
    with pytest.raises(InputError, match="had a merge function"):
        World.restore(world.snapshot())
    assert not any(map(callable, world.snapshot().values()))
    assert World.restore(world.snapshot(), merge=world.merge).digest() == world.digest()
    scenario = replace(from_text("ticks = 5"), world={"merge": world.merge})
    for store in (lambda: to_plain(scenario), lambda: record(Run(scenario), tmp_path / "a.run")):
        with pytest.raises(InputError, match="no file holds code"):
            store()
    assert not list(tmp_path.iterdir())


def test_the_package_loads_its_names_only_when_they_are_used():
    program = (
        "import sys, clumpsim; assert 'clumpsim.sweep' not in sys.modules; "
        "clumpsim.sweep; assert 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
