"""Items, a feed's supplies and numbers as text that commands, options and scenarios read back."""

from contextlib import suppress

import numpy as np

from clumpsim.commands.supplies import supply_from_text
from clumpsim.core.errors import InputError
from clumpsim.core.text import bare_id
from clumpsim.engine.block_entities.supply import Supply
from clumpsim.gamedata.items import Kind
from clumpsim.nbt import snbt
from clumpsim.nbt.components import items_in
from clumpsim.nbt.stacks import OLD_TAG


def spell_number(number: float) -> str:
    """Without an exponent, since a command line would take -1e-05 for an option."""
    return np.format_float_positional(number + 0.0, trim="-")


def spell_item(kind: Kind) -> str:
    """As `give` takes it."""
    named = dict(snbt.read(kind.components).value) if kind.components else {}
    old_tag = snbt.canonical(named.pop(OLD_TAG)) if OLD_TAG in named else ""
    components = ",".join(
        name if name.startswith("!") else f"{bare_id(name)}={snbt.canonical(tag)}"
        for name, tag in named.items()
    )
    return bare_id(kind.item) + (f"[{components}]" if components else "") + old_tag


def spell_mix(supply: Supply) -> str:
    """Such as `75%bone,25%box=arrow`."""
    return ",".join(
        ("" if weight == 1 else f"{spell_number(weight)}%") + _spell_offer(kind)
        for kind, weight in supply.mix
    )


def settings_of(supply: Supply) -> dict[str, int | str]:
    """Those of a feed that are not at their defaults."""
    return {
        **({"run": supply.run} if supply.run > 1 else {}),
        **({"timing": "random"} if supply.at_random else {}),
        **({"limit": supply.limit} if supply.limit else {}),
    }


def _spell_offer(kind: Kind) -> str:
    """A filled box gets the short form if that reads back as the very same box."""
    inside = {bare_id(item): count for item, count in items_in(kind).items()}
    box = "box" if kind.item == "minecraft:shulker_box" else bare_id(kind.item)
    counted = [f"{count}x{item}" for item, count in inside.items()]
    for stacks in (inside, counted) if inside else ():
        text = f"{box}={'+'.join(stacks)}"
        with suppress(InputError):
            if supply_from_text(text).plain_kind == kind:
                return text
    return spell_item(kind)
