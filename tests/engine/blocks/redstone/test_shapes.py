"""Walls, fences, scaffolding and support, which no recording of the game shows."""

import pytest


def test_a_trapdoor_changes_a_whole_column_of_walls_at_once(board):
    for y in range(4):
        for x, block in ((0, "cobblestone_wall"), (-1, "stone"), (1, "stone")):
            board.put(x, y, 0, block)
    assert [board[0, y, 0].has("up") for y in range(4)] == [False] * 4
    assert [board[0, y, 0]["east"] for y in range(4)] == ["tall", "tall", "tall", "low"]
    board.put(0, 3, 1, "oak_trapdoor[facing=south]")
    board.use(0, 3, 1)
    assert [board[0, y, 0].has("up") for y in range(4)] == [True] * 4


@pytest.mark.parametrize(
    ("beside", "fence", "pane"),
    [
        ("stone", True, True),
        ("melon", False, False),
        ("oak_leaves", False, False),
        ("birch_fence", True, False),
        ("nether_brick_fence", False, False),
        ("oak_fence_gate[facing=north]", True, False),
        ("oak_fence_gate[facing=east]", False, False),
        ("iron_bars", False, True),
        ("cobblestone_wall", False, True),
    ],
)
def test_what_fences_and_panes_link_to(board, beside, fence, pane):
    board.put(-1, 0, 0, "oak_fence")
    board.put(1, 0, 0, "glass_pane")
    board.put(0, 0, 0, beside)
    assert (board[-1, 0, 0].has("east"), board[1, 0, 0].has("west")) == (fence, pane)


def test_scaffolding_reaches_six_blocks_out_and_breaks_without_its_foot(board):
    for x, y in [(0, 0), *((x, 1) for x in range(7))]:
        board.put(x, y, 0, "scaffolding")
        board.tick()
    assert [board[x, 1, 0]["distance"] for x in range(7)] == list("0123456")
    assert [board[x, 1, 0].has("bottom") for x in range(7)] == [False] + [True] * 6
    board.put(0, 0, 0, "air")
    board.tick(8)
    assert {board[x, 1, 0].name for x in range(7)} == {"air"}
    assert board.side.view()["ledger"]["minecraft:scaffolding", "items"] == 7


@pytest.mark.parametrize(
    ("block", "holder", "stays"),
    [
        ("redstone_wire", "hopper", True),
        ("redstone_wire", "soul_sand", True),
        ("redstone_wire", "oak_leaves", False),
        ("repeater", "cauldron", True),
        ("repeater", "oak_fence", False),
        ("torch", "oak_fence", True),
        ("torch", "hopper", False),
        ("oak_pressure_plate", "oak_fence", True),
        ("rail", "stone_slab[type=top]", True),
        ("rail", "stone_slab[type=bottom]", False),
        ("white_carpet", "torch", True),
    ],
)
def test_what_holds_a_block(board, block, holder, stays):
    board.put(0, 0, 0, "stone")
    board.put(0, 1, 0, block)
    board.put(0, 0, 0, holder)
    assert board[0, 1, 0].name == (block if stays else "air")
    assert len(board.items()) == (not stays)


def test_a_cactus_breaks_one_tick_after_a_solid_block_comes_beside_it(board):
    board.put(0, -1, 0, "sand")
    board.put(0, -2, 0, "stone")
    board.put(0, 0, 0, "cactus")
    board.put(1, 0, 0, "torch")
    board.tick(3)
    board.put(1, 0, 0, "stone")
    assert board[0, 0, 0].name == "cactus"
    board.tick()
    assert list(board.items().values()) == ["minecraft:cactus"]
