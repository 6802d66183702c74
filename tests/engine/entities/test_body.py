import pytest

from clumpsim.core.limits import BORDER
from clumpsim.engine.entities.player.walking import direction
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import block, ledger, put


@pytest.fixture
def alex(world):
    """Stands at the origin and looks east."""
    return world.players.spawn("Alex", (0.5, 64, 0.5), yaw=-90)


def path(world, player, ticks):
    found = []
    for _ in range(ticks):
        world.tick()
        found.append(player.pos)
    return found


def pond(world):
    put(world, "stone", (2, 60, -2), (40, 62, 2))
    put(world, "water", (3, 61, -1), (30, 63, 1))


def test_the_worked_direction():
    level = 0.7660444
    assert direction(60, -40) == pytest.approx((-0.8660254 * level, 0.6427876, 0.5 * level))
    assert direction(-90, 0) == direction(270, 0) == (1, 0, 0)
    assert direction(123, -90) == (0, 1, 0)


@pytest.mark.parametrize(
    ("gait", "east", "south"),
    [
        ("forward", 1, 0),
        ("backward", -1, 0),
        ("left", 0, -1),
        ("right", 0, 1),
        ("forward_right", 0.5**0.5, 0.5**0.5),
    ],
)
def test_a_player_walks_4_317_blocks_a_second(world, alex, gait, east, south):
    alex.walk(gait)
    start, end = path(world, alex, 41)[20::20]
    moved = [after - before for before, after in zip(start, end, strict=True)]
    assert moved == pytest.approx([4.317 * east, 0, 4.317 * south], abs=0.001)


def test_a_player_slides_further_on_ice_than_on_stone(world):
    def slide(z):
        player = world.players.spawn(f"P{z}", (0.5, 64, z + 0.5), yaw=-90)
        player.walk("forward")
        world.tick(40)
        player.walk(None)
        start = player.pos[0]
        world.tick(100)
        assert player.motion[0] == 0
        return player.pos[0] - start

    put(world, "ice", (0, 63, 5), (30, 63, 5))
    assert slide(0) < 0.3 < 1.5 < slide(5)


def test_a_jump_rises_a_block_and_a_quarter_and_needs_the_ground(world, alex):
    assert alex.jump()
    heights = [pos[1] for pos in path(world, alex, 3)]
    assert not alex.jump()
    heights += [pos[1] for pos in path(world, alex, 12)]
    assert (max(heights), heights[-1]) == (pytest.approx(65.2522, abs=1e-4), 64)


@pytest.mark.parametrize(
    ("obstacle", "y", "end"),
    [
        ("stone", 64, (2.7, 64)),
        ("stone", 65, (2.7, 64)),
        ("oak_slab", 64, (8.9, 64.5)),
        ("white_carpet", 64, (8.9, 64.0625)),
        ("stone", 66, (8.9, 64)),
    ],
)
def test_a_player_steps_onto_low_blocks_and_stops_at_others(world, alex, obstacle, y, end):
    put(world, obstacle, (3, y, 0), (12, y, 0))
    alex.walk("forward")
    world.tick(40)
    assert alex.pos[:2] == pytest.approx(end, abs=0.03)


@pytest.mark.parametrize(("obstacle", "crossed"), [("stone", True), ("oak_fence", False)])
def test_a_patrol_jumps_a_block_but_not_a_fence(world, alex, obstacle, crossed):
    put(world, obstacle, (3, 64, 0))
    alex.patrol([(8.5, 0.5)])
    world.tick(100)
    assert (alex.pos[0] > 8) == crossed == (alex.gait is None)


def test_a_patrol_goes_round_for_ever(world, alex):
    alex.patrol([(4, 0), (4, 4), (0, 4), (0, 0)])
    lap = path(world, alex, 600)[-100:]
    for axis in (0, 2):
        places = [pos[axis] for pos in lap]
        assert (min(places), max(places)) == pytest.approx((0, 4), abs=0.6)


def test_launch_sets_the_velocity_along_the_look(world, alex):
    alex.look(60, -40)
    alex.launch()
    world.tick()
    assert alex.pos == pytest.approx((0.5 - 0.9951209, 64.9641814, 0.5 + 0.5745333))


def test_the_fastest_launch_passes_no_wall_nor_the_border(world, alex):
    put(world, "glass_pane", (6, 64, 0))
    edge = world.players.spawn("Edge", (BORDER - 3, 64, 0.5), yaw=-90)
    alex.launch(10)
    edge.launch(10)
    world.tick(5)
    assert alex.pos[0] == pytest.approx(6.4375 - 0.3)
    assert edge.pos[0] == pytest.approx(BORDER - 0.3, abs=1e-6)


def test_a_player_spawns_on_top_of_blocks_in_its_way(world):
    put(world, "stone", (0, 64, 0), (0, 69, 0))
    body = world.players.spawn("Alex", (0.5, 63.5, 0.5))
    assert (body.pos, body.on_ground) == ((0.5, 70, 0.5), True)


@pytest.mark.parametrize("mode", ["replace", "strict"])
def test_a_standing_player_falls_when_the_floor_goes_and_dies_in_the_void(world, alex, mode):
    alex.give(Kind.of("stone"), 70)
    world.tick(50)
    put(world, "air", (0, 63, 0), mode=mode)
    world.tick(200)
    assert (world.view()["players"], ledger(world)["destroyed"]) == ([], 70)


def test_a_player_sinks_in_water_and_climbs_out_at_the_bank(world, alex):
    pond(world)
    alex.walk("forward")
    assert min(pos[1] for pos in path(world, alex, 400)) == 61
    assert alex.pos[0] > 32
    assert alex.pos[1] == pytest.approx(64)


def test_frost_walk_carries_a_player_over_water(world, alex):
    pond(world)
    alex.frost_walk = True
    alex.walk("forward")
    assert {pos[1] for pos in path(world, alex, 200)} == {64}
    assert {block(world, x, 63, 0) for x in range(3, 31)} == {"water[level=0]"}


def test_frost_puts_the_same_water_back_after_forty_ticks(world, alex):
    put(world, "water[level=3]", (1, 63, 0), mode="strict")
    alex.frost_walk = True
    alex.walk("forward")
    world.tick(40)
    assert block(world, 1, 63, 0) == "ice"
    world.tick()
    assert block(world, 1, 63, 0) == "water[level=3]"


def test_frost_leaves_alone_what_replaced_its_ice(world, alex):
    pond(world)
    alex.frost_walk = True
    alex.walk("forward")
    world.tick(20)
    put(world, "gold_block", (3, 63, 0))
    world.tick(60)
    assert block(world, 3, 63, 0) == "gold_block"
