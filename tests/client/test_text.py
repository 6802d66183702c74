import pytest

from clumpsim_client.text import plain


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("\x1b[2Jgone", r"\x1b[2Jgone"),
        ("\x9b31m", r"\x9b31m"),
        ("over\rwrite", r"over\rwrite"),
        ("\u202egol", r"\u202egol"),
        ("\ud800", r"\ud800"),
    ],
)
def test_what_a_terminal_would_obey_is_spelled_out(given, shown):
    assert plain(given) == shown


def test_ordinary_text_and_newlines_stay():
    text = "Eichenstamm \u00d7450\n原木 [bold] \\n"
    assert plain(text) == text
