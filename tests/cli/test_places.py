import shlex

import pytest

from clumpsim import InputError
from clumpsim.cli import main
from clumpsim.cli.places import split_places


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("--counter 8,63,8 w", "--counter 8 63 8 w"),
        ("--counter -8, 63, -8 --json", "--counter -8 63 -8 --json"),
        ("--counter=-8,63,8 .", "--counter -8 63 8 ."),
        ("--count '[8, 63, 8]'", "--count 8 63 8"),
        ("--counter 8.512 / 63.00000 / 8.300", "--counter 8.512 63.00000 8.300"),
        ("--counter 8 63 8 2024", "--counter 8 63 8 2024"),
        ("--area -5,0 9,9", "--area -5 0 9 9"),
        ("--drop bone 20,000 1,2,3 4 / 5 / 6", "--drop bone 20,000 1 2 3 4 5 6"),
        ("--rule merge_radius=1,2 --seed 1,2", "--rule merge_radius=1,2 --seed 1,2"),
    ],
)
def test_spellings_of_a_place(typed, meant):
    assert split_places(shlex.split(typed)) == meant.split()


@pytest.mark.parametrize("typed", ["--counter 1,000 64 5", "--counter 8,5 / 63,0 / 8,3"])
def test_a_comma_inside_a_number_is_never_misread(typed):
    with pytest.raises(InputError, match="a comma separates two coordinates"):
        split_places(typed.split())


def test_a_pasted_position_names_the_block_that_it_lies_in(tmp_path, capsys):
    (file := tmp_path / "a.mcfunction").write_text("setblock -9 63 8 barrel")
    assert main(["replay", str(file), "--counter", "-8.512", "/", "63.00000", "/", "8.300"]) == 0
    assert "the barrel at -9 63 8 receives" in capsys.readouterr().err
