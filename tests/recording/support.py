"""A small world with something of everything in it, and ways to record it and to spoil the file."""

import sqlite3
from contextlib import closing

from clumpsim.commands import parse
from clumpsim.recording import opening
from clumpsim.scenario import Run, from_text

BUSY = '''
seed = 5
[rules]
despawn_ticks = 400
[[step]]
run = """
fill -3 64 -3 8 64 3 stone_bricks
fill -2 64 -2 7 64 2 air
setblock -2 64 0 water
setblock 3 63 0 hopper[facing=east]
setblock 4 63 0 chest
setblock 2 63 1 hopper[facing=down]
setblock 2 62 1 lime_wool
setblock 0 67 0 dropper[facing=down]{Items:[{id:"arrow",count:64}]}
fill 12 63 -2 18 63 2 water
player Alex spawn at 10 64 0
player Alex give ender_eye 16
player Alex frost_walk on
player Alex patrol 20.5 0.5 10.5 0.5
"""
[[step]]
at = 3
every = 25
run = ["dropper 0 67 0", "scatter bone,string 4 0 65 -1 5 66 1 speed=0.1"]
[[drop]]
item = "gold_ingot"
per_hour = 9000
box = [0, 66, 0, 2, 66, 1]
'''

CHANGES = (
    "scatter bone,feather 12 -1 65 -1 6 68 1 count=30 speed=0.2",
    'summon item 11 64 0 {Item:{id:"bow",components:{damage:3}},Tags:["ö"],Owner:"Alex"}',
    "gamerule merge_radius 3",
    "gamerule merge_radius 1",
    "setblock 6 65 -2 water",
    "setblock 6 65 -2 air",
    "setblock 5 64 2 lava",
    "fill 14 62 4 14 65 4 water",
    "setblock 14 61 4 soul_sand",
    "player Alex throw apple 5",
    "player Alex use ender_eye",
    "player Alex magnet on",
    "player Alex magnet off",
    "player Alex jump",
    "kill @e[type=item,limit=3]",
    "counter reset",
)


def record(path, script, start=BUSY):
    """A number in the script is ticks, None a snapshot, and text a command. Returns the run."""
    run = Run(from_text(start) if isinstance(start, str) else start)
    recorder = opening.record(run, path)
    try:
        play(run, recorder, script)
    finally:
        recorder.close()
    return run


def play(run, recorder, script):
    for entry in script:
        if entry is None:
            recorder.wait()
            recorder.snapshot()
        elif isinstance(entry, int):
            run.advance(entry)
        else:
            run.execute(parse(entry))
            assert recorder.record(entry).result() is None


def resumed(path):
    """The run as `--resume` finds it, and the warnings on the way."""
    warnings = []
    run, recorder = opening.resume(path, warnings.append)
    recorder.close()
    return run, warnings


def sql(path, statement, *arguments):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, arguments).fetchall()


def assert_balanced(world):
    summary = world.summary(digest=False)
    assert 2 * summary["ledger"]["spawned"] == summary["items"] + sum(summary["ledger"].values())


def _size(state):
    """A system's state may also be a flag, or None."""
    return len(state) if isinstance(state, list | dict) else int(bool(state))


def describe(run):
    """What a user can read of a run, in terms that outlast a change of the digest."""
    world = run.world
    return {
        "summary": world.summary(digest=False),
        "failures": run.failures,
        "rules": world.rules.changed(),
        "items": [[one[key] for key in ("id", "item", "count", "pos")] for one in world.records()],
        "chest": sorted(
            (kind.item, n) for kind, n in world.containers.contents((4, 63, 0)).values()
        ),
        "players": [[player["name"], player["pos"]] for player in world.view()["players"]],
        "pending": {one.name: _size(one.state()) for one in world.systems if one.name},
        "sections": world.blocks.sections(),
    }
