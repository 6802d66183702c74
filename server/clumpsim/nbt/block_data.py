"""What machines save, beside `Items`, that decides a comparator's reading or their work."""

from typing import Any

from clumpsim.nbt.values import Compound, read_clamped

# The blocks with one slot, which they save under a key of its own.
SINGLE_STACK_KEYS = {"minecraft:decorated_pot": "item", "minecraft:jukebox": "RecordItem"}
_NUMBER_MAX = 2**31 - 1


def read_block_data(block: str, data: Compound) -> tuple[int, ...]:
    """The first numbers of a block entity's `data`. `block_entities/slot_rules.py` names them."""
    match block.removeprefix("minecraft:"):
        case "crafter":
            disabled = {int(slot) for slot in data.get("disabled_slots", ())}
            return (sum(1 << slot for slot in range(9) if slot in disabled),)
        case "chiseled_bookshelf":
            return (1 + read_clamped(data.get("last_interacted_slot", -1), -1, 5),)
        case "brewing_stand":
            return (read_clamped(data.get("Fuel", 0), 0, _NUMBER_MAX),)
        case "jukebox":
            return (int("ticks_since_song_started" in data or bool(data.get("IsPlaying"))),)
        case "lectern" if "Book" in data:
            pages = max(1, len(_pages(data["Book"])))
            return read_clamped(data.get("Page", 0), 0, pages - 1), pages
        case "command_block" | "chain_command_block" | "repeating_command_block":
            return (read_clamped(data.get("SuccessCount", 0), 0, _NUMBER_MAX),)
    return ()


def _pages(book: Compound) -> Any:
    for name, content in book.get("components", {}).items():
        if name.removeprefix("minecraft:") in ("written_book_content", "writable_book_content"):
            return content.get("pages", ())
    return book.get("tag", {}).get("pages", ())
