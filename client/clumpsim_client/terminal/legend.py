"""What the signs on the map mean."""

from rich.text import Text

from clumpsim_client.terminal import canvas, signs
from clumpsim_client.terminal.panels import marked, titled

_SECTIONS = {
    "Parts": [(kind.glyph, kind.colour, kind.meaning) for kind in signs.PART_KINDS],
    "Their states": [
        ("→", signs.IDLE, "its output; zoom in to see it"),
        (signs.ARROWS["up"], signs.IDLE, f"upwards; {signs.ARROWS['down']} downwards"),
        ("R", signs.LIVE, "red: powered"),
        (signs.HOPPER, signs.LOCKED, "violet: locked"),
        (signs.HOPPER, signs.dimmed(signs.IDLE), "dim: under another block"),
    ],
    "What moves": [
        (canvas.ITEM, signs.IDLE, "an item; ⠢ several"),
        (canvas.CLUMP, signs.IDLE, "a clump of more than a stack"),
        (canvas.MINECART, signs.IDLE, f"a minecart; {canvas.LOADED_MINECART} loaded"),
        *(
            (canvas.MINECART, colour, f"with a {name.partition(':')[2].partition('_')[0]}")
            for name, colour in canvas.MINECART_COLOURS.items()
        ),
        (canvas.LOOSE_BLOCK, signs.IDLE, "a falling or pushed block"),
        ("↑", canvas.PLAYER_COLOUR, "a player"),
        (canvas.EYE, canvas.EYE_COLOUR, "an eye of ender"),
    ],
}


def legend() -> Text:
    return titled({title: [marked(*row) for row in rows] for title, rows in _SECTIONS.items()})
