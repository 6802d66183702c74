"""A block or a block tag, with some of its properties, as the set of states that match."""

import re

from clumpsim.commands.reader import NAME, Reader
from clumpsim.gamedata.blocks import (
    blocks_with_tag,
    find_block,
    parse_properties,
    properties_of,
    state_of,
)
from clumpsim.nbt.tags import TextError

_PROPERTIES = re.compile(r"\[[^\]{]*\]?")


def read_properties(reader: Reader, name: str) -> dict[str, str]:
    """The `[facing=east]` that may follow a block's name."""
    listed = reader.word("states", _PROPERTIES) if reader.touches("[") else ""
    return parse_properties(name, listed)


def read_block_predicate(reader: Reader) -> frozenset[int]:
    """Reads `hopper`, `hopper[facing=east]`, `#logs` or `#slabs[type=top]`."""
    name = reader.word("a block or a block tag", NAME)
    is_tag = name.startswith("#")
    blocks = blocks_with_tag(name[1:]) if is_tag else [find_block(name)]
    wanted = read_properties(reader, name)
    if not is_tag:
        state_of(name, wanted)  # names the property or value that the block lacks
    states = frozenset(
        state
        for block in blocks
        for state in block.states
        if not wanted or wanted.items() <= properties_of(state).items()
    )
    if wanted and not states:
        raise reader.error(f"no block of {name} has these states")
    if reader.touches("{"):
        raise TextError("a block's data cannot be tested; leave out the { }", reader.cursor)
    return states
