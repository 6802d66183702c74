"""String between hooks, which no recording of the game shows."""

import pytest


def stretch(board, pieces):
    for x, behind, facing in ((0, -1, "east"), (pieces + 1, pieces + 2, "west")):
        board.put(behind, 0, 0, "stone")
        board.put(x, 0, 0, f"tripwire_hook[facing={facing}]")
    for x in range(pieces):
        board.put(1 + x, 0, 0, "tripwire")
    board.tick(11)


@pytest.mark.parametrize(("pieces", "attached"), [(0, False), (1, True), (40, True), (41, False)])
def test_one_to_forty_pieces_attach_two_hooks(board, pieces, attached):
    stretch(board, pieces)
    assert {board[x, 0, 0].has("attached") for x in (0, 1, pieces + 1)} == {attached}


def test_an_item_powers_both_hooks_until_a_check_finds_it_gone(board):
    stretch(board, 3)
    board.put(5, 1, 0, "redstone_lamp")
    board.drop(2.5, 0, 0.5)
    assert board.watch((0, 0, 0), "powered", 13) == "1" * 13
    assert board[4, 0, 0].has("powered")
    assert board[5, 1, 0].has("lit")
    board.side.kill(list(board.items()))
    assert board.watch((0, 0, 0), "powered", 9) == "111111100"


def test_cut_string_gives_a_pulse_and_then_detaches(board):
    stretch(board, 3)
    board.put(2, 0, 0, "air")
    assert board.watch((4, 0, 0), "powered", 11) == "11111111100"
    assert not any(board[x, 0, 0].has("attached") for x in (0, 1, 3, 4))
