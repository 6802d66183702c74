"""Whatever is typed, it works or raises InputError, and the world can still be saved."""

import json
import random
import re
from collections import Counter

from clumpsim.commands import definitions, parse
from clumpsim.core.errors import InputError
from clumpsim.recording.decoding import Decoder
from clumpsim.recording.packing import pack
from clumpsim.scenario import Run, from_text
from tests.recording.support import BUSY, CHANGES, assert_balanced

LINES = (
    *CHANGES,
    *(line for line in BUSY.split('"""')[1].splitlines() if line),
    "summon item ~ ~1 ~ {Item:{id:bow,Count:2b,tag:{a:[I;1]}},Motion:[0.1d,1,0],Age:5s,Fire:9}",
    "execute positioned 1 64 1 align xz run data get entity @e[distance=..9,limit=1] Item.id",
    "data get block 0 67 0 Items[0]",
    "fill 0 70 0 2 71 2 barrel replace air destroy",
    "player Alex look at 1 70 2",
    "player Alex launch 2",
    "player Alex drop all to Alex",
    "give Alex stone[max_stack_size=9] 70",
    "explain 1 2",
    "tick seek 5s",
    "help tick",
    "locate structure stronghold",
)
ODD = (
    *"{}[]\"'\\,:;=~^@!.-/ \t\n\0\x1b٣²ß\ud800\U0001f600",
    *("0", "-1", "1e999", "1e-999", "nan", "2147483648", "9" * 5000, "0x1", "1_0", "-0.0", "10"),
    *(
        "\\ud800",
        '"\\ud800"',
        '"\\N{x}"',
        "[" * 300,
        "@e",
        "@s",
        "..",
        "minecraft:",
        "true",
        "1d",
        "",
    ),
)
PIECE = re.compile(r"[\w.]+|.")


def mutate(rng):
    pieces = PIECE.findall(rng.choice(LINES))
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.randrange(len(pieces))
        new = rng.choice(rng.choice((ODD, PIECE.findall(rng.choice(LINES)))))
        pieces[at : at + rng.randrange(2)] = [new]
    if rng.random() < 0.05:
        pieces[0] = rng.choice(list(definitions()))
    return "".join(pieces)


def test_mutated_commands(seed=1, rounds=20):
    rng, outcomes = random.Random(seed), Counter()
    for _ in range(rounds):
        run = Run(from_text(BUSY))
        for line in (mutate(rng) for _ in range(150)):
            try:
                json.dumps(run.execute(parse(line)).data, allow_nan=False)
                line.encode()  # or it could not be recorded
                outcomes["done"] += 1
            except InputError as error:
                assert 0 < len(str(error)) < 2000, line
                outcomes["refused"] += 1
        run.advance(2)
        assert_balanced(run.world)
        restored, _ = Decoder().read_snapshot(
            pack({"world": run.world.snapshot(), "run": run.state()})
        )
        assert restored.digest() == run.world.digest()
    assert min(outcomes["done"], outcomes["refused"]) > 100
