"""Numbers, places and names as messages write them."""

from collections.abc import Sequence


def counted(number: int, one: str, many: str = "") -> str:
    """Such as `1 item` or `2,000 items`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def spell_place(place: Sequence[float]) -> str:
    """As a command takes it, such as `8 63 -2.5`."""
    return " ".join(f"{part:.12g}" for part in place)


def bare_id(name: str) -> str:
    """Without the game's own namespace, which commands and readers take for granted."""
    return name.removeprefix("minecraft:")


def list_names(names: Sequence[str]) -> str:
    """Such as `bone, arrow and string`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
