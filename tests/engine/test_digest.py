import pytest

from clumpsim import World

ITEM = 'summon item 0.5 64 0.5 {Item:{id:"stone"}}'


def digest(*lines):
    world = World()
    for line in lines:
        world.run(line)
    return world.digest()


@pytest.mark.parametrize(
    "detour",
    [
        ("gamerule merge_radius 3", "gamerule merge_radius 1"),
        ("setblock 1 70 1 glass", "setblock 1 70 1 air"),
        (
            "setblock 1 63 1 air",
            "setblock 2 63 1 dirt",
            "setblock 1 63 1 stone",
            "setblock 2 63 1 stone",
        ),
        ("fill 0 48 0 15 63 15 dirt", "fill 0 48 0 15 62 15 air", "fill 0 63 0 15 63 15 stone"),
        ("setblock 9 64 9 hopper", "setblock 9 64 9 air"),
    ],
)
def test_a_change_that_was_undone_leaves_no_trace(detour):
    assert digest(*detour, ITEM) == digest(ITEM)


def test_a_section_filled_block_by_block_equals_one_filled_at_once():
    last = ("fill 0 64 0 15 79 15 dirt", "setblock 3 70 3 air", "setblock 3 70 3 dirt")
    assert digest(*last) == digest(last[0])


def test_whatever_can_affect_the_future_changes_the_digest():
    fields = ("Age:1", "PickupDelay:1", "Health:4", "Fire:1", "NoGravity:1b", "Invulnerable:1b")
    fields += ('Owner:"Ann"', "Tags:[a]", "Motion:[0.0,0.0,1e-300]")
    worlds = [
        *([ITEM.replace("{Item", f"{{{field},Item")] for field in fields),
        [ITEM],
        [ITEM.replace("stone", "dirt")],
        [ITEM.replace('"}', '",count:2}')],
        [ITEM.replace('"}', '",components:{damage:1}}')],
        [ITEM, "gamerule merge_radius 2"],
        [ITEM, "setblock 5 64 5 chest"],
        [ITEM, 'setblock 5 64 5 chest{Items:[{Slot:0,id:"coal"}]}'],
        [ITEM, 'setblock 5 64 5 chest{Items:[{Slot:1,id:"coal"}]}'],
        [ITEM, "kill @e[type=item]"],
        [],
    ]
    assert len({digest(*lines) for lines in worlds}) == len(worlds)
