"""Numbers and places as messages write them."""

from clumpsim.core.geometry import Cell, Vector


def counted(number: int, one: str, many: str = "") -> str:
    """Such as `1 item` or `2,000 items`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def spell_place(place: Vector | Cell) -> str:
    """As a command takes it, such as `8 63 -2.5`."""
    return " ".join(f"{part:.12g}" for part in place)
