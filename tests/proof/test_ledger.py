"""Every item is accounted for, by item and on every tick, whatever happens to it."""

from collections import Counter
from contextlib import suppress

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from clumpsim.core.errors import InputError
from tests.proof.fairground import fairground
from tests.proof.sides import EngineSide
from tests.proof.stage import RULE_VALUES


def line(template, *parts):
    choices = (st.sampled_from(part) if isinstance(part, tuple) else part for part in parts)
    return st.builds(template.format, *choices)


ITEMS = ("stone", "ender_pearl", "iron_sword", "netherite_ingot", "ender_eye")
# Where the fairground keeps its containers, fluids and players.
CELLS = (
    *("2 64 -4", "2 65 -4", "4 64 -4", "7 64 -4", "8 64 -4", "10 65 -8", "11 65 -8", "9 63 2"),
    *("9 62 2", "3 64 2", "6 64 2", "3 63 9", "4 66 9", "15 65 15", "30 64 -26", "5 64 -13"),
)
BLOCKS = (
    *("air", "stone", "water", "lava", "fire", "cactus", "soul_sand", "lime_wool", "hopper"),
    *("hopper[enabled=false]", 'dropper[facing=down]{Items:[{Slot:0b,id:"egg",count:16}]}'),
    'chest{Items:[{Slot:3b,id:"stone",count:64}]}',
)
ACTIONS = (
    *("move forward", "jump", "launch", "kill", "spawn at 6 65 2", "drop", "drop all"),
    *("throw stone 70 to Bo", "give ender_eye 3000", "use ender_eye", "magnet on", "frost_walk on"),
)
COMMANDS = st.one_of(
    line('summon item {} {{Item:{{id:"{}",count:{}}}}}', CELLS, ITEMS, st.integers(1, 20_000)),
    line("setblock {} {} {}", CELLS, BLOCKS, ("replace", "destroy")),
    line("fill {} {} air {}", CELLS[:5], CELLS[:7], ("replace", "destroy")),
    line("player {} {}", ("Ann", "Bo"), ACTIONS),
    line("player Bo {}", ACTIONS),
    line("dropper {}", ("10 65 -8", *CELLS[:3])),
    line("kill @e[type=item,limit={}]", st.integers(1, 50)),
    st.one_of(
        line(f"gamerule {name} {{}}", values).map(str.lower) for name, values in RULE_VALUES.items()
    ),
)


def recount(side):
    """What lies where, counted from the things themselves and not from the ledger."""
    view, found = side.view(), Counter()
    for item in view["items"].values():
        assert item["count"] > 0
        found[item["kind"].item, "items"] += item["count"]
    for column, holders in (("stored", view["contents"]), ("held", view["inventories"])):
        for slots in holders.values():
            for kind, count in slots.values():
                assert 0 < count <= kind.stack_size
                found[kind.item, column] += count
    for counted in view["counters"].values():
        for item, count in counted.items():
            found[item, "stored"] += count
    found["minecraft:ender_eye", "held"] += len(side.world.view()["eyes"])
    return found


def check_ledger(side):
    world, found, totals = side.world, recount(side), Counter()
    accounts = world.accounts()
    assert {item for item, _ in +found} <= set(accounts)
    for item, columns in accounts.items():
        for column in ("items", "held", "stored"):
            assert columns[column] == found[item, column], (item, column)
        assert 2 * columns["spawned"] == sum(columns.values()), (item, columns)
        totals.update(columns)
    summary = world.summary(digest=False)
    assert {"items": summary["items"], **summary["ledger"]} == dict(totals)


@settings(max_examples=15, phases=[Phase.generate])
@given(
    seed=st.integers(0, 2**32),
    steps=st.lists(st.tuples(COMMANDS, st.integers(0, 12)), min_size=25, max_size=40),
)
def test_every_item_is_accounted_for(seed, steps):
    side = EngineSide()
    side.world = world = fairground(seed, entities=60)
    for command, ticks in [("player Bo use ender_eye", 0), *steps]:
        with suppress(InputError):  # such as an order to a dead player
            world.run(command)
        check_ledger(side)
        for _ in range(ticks):
            world.tick()
            check_ledger(side)
