import json

import pytest

from clumpsim.commands import parse
from clumpsim.core.errors import InputError
from clumpsim.engine.world import World
from tests.engine.scenes import counts, reloaded


@pytest.fixture
def run(world):
    """Runs lines in a world that has Alex, and returns the last one's data as JSON gives it."""

    def run(*lines):
        return [json.loads(json.dumps(world.run(line).data)) for line in lines][-1]

    run("player Alex spawn at 0 64 0")
    return run


def test_the_query_shows_a_player_and_its_inventory(world, run):
    run("give Alex ender_pearl 20", "player alex magnet on", "player ALEX look 270 -10")
    assert world.run("player Alex").message.splitlines() == [
        "Alex is at 0.50 64.00 0.50 and holds 20 items",
        "yaw -90, pitch -10, on the ground, magnet on",
        "  slot 0: Ender Pearl x16",
        "  slot 1: Ender Pearl x4",
    ]
    assert [slot["count"] for slot in run("player Alex")["inventory"]] == [16, 4]
    assert {parse(line).category for line in ("player Alex", "list")} == {"query"}


def test_spawn_starts_from_where_the_command_runs(run):
    run("player Bo spawn", "execute positioned 10 70 10 run player Cy spawn at ~1 ~ ~ facing 45 5")
    found = [(each["name"], each["pos"], each["yaw"]) for each in run("list")["players"]]
    assert found[1:] == [("Bo", [0.5, 64, 0.5], 0), ("Cy", [11.5, 70, 10.5], 45)]


@pytest.mark.parametrize(
    ("words", "yaw", "pitch"),
    [
        ("look 420 -40", 60, -40),
        ("look East", -90, 0),
        ("look up", 0, -90),
        ("look at 3.5 68.62 0.5", -90, -45),
        ("turn left", -90, 0),
        ("turn 15", 15, 0),
        ("turn -200 120", 160, 90),
    ],
)
def test_looking_and_turning(run, words, yaw, pitch):
    assert run(f"player Alex {words}") == pytest.approx({"yaw": yaw, "pitch": pitch})


@pytest.mark.parametrize(
    ("words", "signs"),
    [
        ("move forward", [0, 1]),
        ("move backward", [0, -1]),
        ("move left", [1, 0]),
        ("move backward right", [-1, -1]),
        ("patrol -5 0.5", [-1, 0]),
        ("launch", [0, 1]),
    ],
)
def test_moving_and_stopping(world, run, words, signs):
    run(f"player Alex {words}")
    world.tick(10)
    run("player Alex stop")
    world.tick(30)
    alex = run("player Alex")
    assert [(part > 1) - (part < 0) for part in alex["pos"][::2]] == signs
    assert (alex["walking"], alex["motion"][::2]) == (False, [0, 0])


@pytest.mark.parametrize(
    ("words", "dropped"),
    [
        ("drop", [1]),
        ("drop stack", [64]),
        ("dropStack", [64]),
        ("drop stack 1", [36]),
        ("drop 2", [1]),
        ("drop 35", []),
        ("drop all", [64, 36, 5]),
        ("drop stone 70", [64, 6]),
        ("drop minecraft:torch", [1]),
        ("throw dirt 500", [500]),
    ],
)
@pytest.mark.parametrize("target", [None, "Bo"])
def test_dropping_and_throwing(world, run, words, dropped, target):
    run("give Alex stone 100", "player Alex give torch 5", "player Bo spawn 50 64 0")
    reply = run(f"player Alex {words}" + (" to bo" if target else ""))
    assert (counts(world), reply["items"]) == (dropped, sum(dropped))
    assert [item["target"] for item in world.records()] == [target] * len(dropped)
    assert run("player Alex")["items"] == 105 - sum(dropped) * words.lower().startswith("drop")


def test_keys_that_can_do_nothing_are_no_errors(world, run):
    assert run("player Alex drop")["items"] == 0
    assert run("player Alex jump")["jumped"]
    world.tick()
    assert not run("player Alex jump")["jumped"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("player Alx jump", "did you mean Alex"),
        ("player Zoe jump", "player NAME spawn adds one"),
        ("player alex spawn", "already a player Alex"),
        ("player A\x1b[2J spawn", "letters, digits"),
        ("player Seventeen_letters spawn", "1 to 16"),
        ("player Bo spawn at 0 -200 0", "from -128"),
        ("player Bo spawn at 30000000.0 64 0", "border"),
        ("player Alex jmup", "did you mean jump"),
        ("player Alex look 0 91", "pitch"),
        ("player Alex look nan 0", "expected"),
        ("player Alex launch 11", "from 0 to 10"),
        ("player Alex move up", "forward"),
        ("player Alex patrol 1 2 3", "waypoint's z"),
        ("player Alex patrol" + " 1 2" * 257, "1 to 256 waypoints"),
        ("player Alex drop stone 11", "holds 10 Stone, not 11"),
        ("player Alex drop all to Zoe", "no player Zoe"),
        ("player Alex drop 36", "from 0 to 35"),
        ("player Alex throw stone 0", "count"),
        ("player Alex use stone", "ender_eye"),
        ("player Alex magnet", "on, off"),
        ("give Alex stoen", "did you mean stone"),
        ("locate structure village", "stronghold"),
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_a_bad_command_names_its_cause_and_changes_nothing(world, run, line, cause):
    run("give Alex stone 10")
    before = world.digest()
    with pytest.raises(InputError, match=cause):
        world.run(line)
    assert world.digest() == before


def test_locate_searches_from_where_it_runs(run):
    assert run("locate structure minecraft:stronghold") == {"x": -200, "z": -1688}
    far = run("execute positioned 2000 64 900 run locate structure stronghold")
    assert far == {"x": 1944, "z": 840}


def test_actors_restored_on_every_tick_reach_the_same_digest():
    def digest(reloading):
        world = World(3)
        for line in (
            "setblock 3 63 0 water",
            "setblock -3 64 3 water",
            "player Alex spawn",
            "player Alex frost_walk on",
            "player Alex magnet on",
            "player Alex patrol 6 0.5 0 0.5",
            "give Alex stone[custom_name='a'] 70",
            "player Alex drop stack",
            "player Alex use ender_eye",
        ):
            world.run(line)
        for _ in range(120):
            world.tick()
            if reloading:
                world = reloaded(world)
        return world.digest()

    assert digest(reloading=True) == digest(reloading=False)
