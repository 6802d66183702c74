"""The figures of `inspect`, in words."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from clumpsim.core.text import counted, spell_place
from clumpsim.importers.omissions import describe_counts
from clumpsim.inspection.farms.listing import describe_farms
from clumpsim.inspection.overview import describe_ports
from clumpsim.rules import rules_on, spell
from clumpsim.scenario import describe_failure

_KINDS_SHOWN = 8
_HOPPERS_SHOWN = 5


def describe_source(
    figures: Mapping[str, Any], source: str, options: Sequence[str]
) -> Iterator[str]:
    """`options` are the user's own that a suggested command must repeat."""
    seed = "" if figures["seed"] is None else f", seed {figures['seed']}"
    yield f"{source}: {figures['source']}{seed}"
    if figures["bounds"]:
        yield "bounds: " + " to ".join(map(spell_place, figures["bounds"]))
    yield f"blocks: {sum(figures['blocks'].values()):,}{_listed(figures['blocks'])}"
    ends = [spell_place(cell) for cell in figures["last_hoppers"]]
    more = f" and {len(ends) - _HOPPERS_SHOWN:,} more" if len(ends) > _HOPPERS_SHOWN else ""
    lines = "its line ends" if figures["hoppers"] == 1 else "their lines end"
    where = f"; {lines} at {', '.join(ends[:_HOPPERS_SHOWN])}{more}" if ends else ""
    yield f"hoppers: {figures['hoppers']:,}{where}"
    if figures["minecarts"]:
        yield f"minecarts: {figures['minecarts']:,}{_listed(figures['minecarts_by_type'])}"
    water, bubbles = figures["streams"].values()
    yield f"streams: {counted(water, 'block')} of flowing water, {bubbles:,} of bubble column"
    yield f"in containers: {counted(figures['ledger']['stored'], 'item')}"
    yield from describe_farms(figures, source)
    yield from describe_ports(figures)
    if suggested := figures.get("suggested_options"):
        command = shlex.join(["clumpsim", "replay", source, *options, *suggested])
        yield f"\na guess to start from:\n  {command}"
        if needs := figures["may_need"]:
            yield "if that delivers little:"
            yield from (f"  {need}" for need in needs)
    if figures["notes"] or figures["failures"]:
        yield ""
    yield from (f"note: {note}" for note in figures["notes"])
    yield from (f"FAILED at {describe_failure(failure)}" for failure in figures["failures"])


def _listed(counts: Mapping[str, int]) -> str:
    return f" ({describe_counts(counts, _KINDS_SHOWN)})" if counts else ""


def describe_items(figures: Mapping[str, Any], dimension: str | None) -> Iterator[str]:
    yield f"verdict: {figures['verdict']['text']}"
    yield f"server: {_describe_server(figures['server'])}"
    yield (
        f"on the ground: {counted(figures['items'], 'item')} in "
        f"{counted(figures['entities'], 'entity', 'entities')}{_listed(figures['by_item'])}"
    )
    if not figures["entities"]:
        return
    yield f"\n{'worst chunks':<14}{'entities':>9}{'items':>11}{'hoppers':>9}  to go there"
    for row in figures["worst_chunks"]:
        yield (
            f"{spell_place(row['chunk']):<14}{row['entities']:>9,}{row['items']:>11,}"
            f"{row['hoppers']:>9,}  /tp @s {spell_place(row['pos'])}"
        )
    if figures.get("digest") is None:  # a save
        if area := figures["worst_chunks"][0]["area"]:
            where = f" --dimension {shlex.quote(dimension)}" if dimension else ""
            yield f"to run the worst alone: --area {spell_place(area)}{where}"
        else:
            yield "the worst cannot be run: its terrain is missing from the save's region files"
    merging = figures["merging"]
    own = {"now": merging["now"]} if "now" in merging else {}
    under = f"on {figures['server']['name']}" if own else "with clumping"
    yield f"\nentities left if the items merged where they lie, {under}"
    columns = {"game's": merging["game"], **own, **merging["by_radius"]}
    width = max(7, len(f"{figures['entities']:,}") + 1)
    yield "radius  " + "".join(f"{radius:>{width}}" for radius in columns)
    yield "entities" + "".join(f"{left:>{width},}" for left in columns.values())


def _describe_server(server: Mapping[str, Any]) -> str:
    """With the rules that differ from its defaults."""
    shown = " ".join(filter(None, (server["software"], server["version"])))
    shown += f", Item Clumps {server['mod_release']}" if server["mod_release"] else ""
    defaults = rules_on(server["name"])
    changed = [
        f"{name} for {counted(len(value), 'item')}"
        if isinstance(value, Mapping)
        else f"{name} {spell(value)}"
        for name, value in server["rules"].items()
        if value != defaults[name].default
    ]
    files = f" (its files show {shown.lstrip(', ')})" if shown else ""
    return f"{server['name']}{files}{', with ' if changed else ''}{', '.join(changed)}"
