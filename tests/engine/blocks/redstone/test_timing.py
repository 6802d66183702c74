"""Torches, diodes and pistons, where no recording of the game shows them."""

import pytest


def test_a_torch_burns_out_at_its_eighth_going_out_and_relights_160_ticks_later(board):
    board.put(0, 0, 0, "stone")
    board.put(0, 1, 0, "redstone_torch")
    board.put(1, 0, 0, "lever[face=wall,facing=east]")
    seen = ""
    for _ in range(16):
        board.use(1, 0, 0)
        seen += board.watch((0, 1, 0), "lit", 2)
    assert seen == "1001" * 7 + "1000"
    assert board.watch((0, 1, 0), "lit", 159) == "0" * 157 + "11"


@pytest.mark.parametrize(
    ("ahead", "turning_on", "turning_off"),
    [
        ("air", -1, -2),
        ("repeater[facing=west]", -3, -3),
        ("comparator[facing=north]", -3, -3),
        ("repeater[facing=east]", -1, -2),
    ],
)
def test_a_repeater_aimed_at_a_diode_goes_first(board, ahead, turning_on, turning_off):
    board.put(2, 0, 0, ahead)
    board.put(1, 0, 0, "repeater[facing=west]")
    for block, priority in (("redstone_block", turning_on), ("air", turning_off)):
        board.put(0, 0, 0, block)
        assert [tick[3] for tick in board.side.queues()["ticks"]] == [priority]
        board.tick(6)


def test_a_repeater_is_locked_by_one_that_turns_on_in_the_same_tick(board):
    board.put(1, 0, 0, "repeater[facing=west]")
    board.put(1, 0, 1, "repeater[facing=south]")
    board.put(0, 0, 0, "redstone_block")
    board.put(1, 0, 2, "redstone_block")
    assert board.watch((1, 0, 0), "powered", 6) == "000000"
    assert board[1, 0, 0].has("locked")


@pytest.mark.parametrize(
    ("pulse", "event", "rests_at"), [(1, "drop", 2), (2, "drop", 2), (3, "retract", 1)]
)
def test_a_short_pulse_makes_a_sticky_piston_leave_its_block(board, pulse, event, rests_at):
    board.put(0, 0, 0, "sticky_piston[facing=east]")
    board.put(1, 0, 0, "stone")
    board.put(-1, 0, 0, "redstone_block")
    board.tick(pulse)
    board.put(-1, 0, 0, "air")
    assert [each[2] for each in board.side.queues()["events"]] == [event]
    board.tick(4)
    assert [x for x in (1, 2) if board[x, 0, 0].name == "stone"] == [rests_at]


@pytest.mark.parametrize(("blocks", "extends"), [(12, True), (13, False)])
def test_a_piston_pushes_twelve_blocks(board, blocks, extends):
    for x in range(blocks):
        board.put(1 + x, 0, 0, "stone")
    board.put(0, 0, 0, "piston[facing=east]")
    board.put(-1, 0, 0, "redstone_block")
    board.tick(3)
    assert board[0, 0, 0].has("extended") == extends


def test_a_rail_rides_on_the_slime_that_drags_it(board):
    board.put(1, 2, 0, "slime_block")
    board.put(1, 3, 0, "rail")
    board.put(0, 2, 0, "piston[facing=east]")
    board.put(-1, 2, 0, "redstone_block")
    board.tick(4)
    assert (board[2, 3, 0].name, board.items()) == ("rail", {})


@pytest.mark.parametrize("block", ["torch", "oak_pressure_plate"])
def test_what_stands_on_its_centre_stays_on_a_retracting_piston(board, block):
    board.put(0, 0, 0, "piston[facing=east]")
    board.put(0, 1, 0, block)
    for battery in ("redstone_block", "air"):
        board.put(-1, 0, 0, battery)
        board.tick(4)
    assert board[0, 1, 0].name == block


def test_a_tick_does_not_pass_to_another_type_of_block(board):
    board.put(0, 0, 0, "stone_button[face=floor]")
    board.use(0, 0, 0)
    board.put(0, 0, 0, "oak_button[face=floor]")
    board.use(0, 0, 0)
    assert board.watch((0, 0, 0), "powered", 30) == "1" * 29 + "0"
