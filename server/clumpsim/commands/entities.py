"""Commands on chosen items."""

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.selectors import Selector, read_selector
from clumpsim.core.errors import InputError
from clumpsim.core.text import counted


@command({"kill TARGET": "Removes items, which count as destroyed"})
def kill(reader: Reader) -> Command:
    selector = read_selector(reader)

    def run(context: Context) -> Reply:
        ids = selector.ids(context)
        items = context.world.kill(ids)
        return Reply(
            f"Killed {counted(len(ids), 'entity', 'entities')} of {counted(items, 'item')}",
            {"entities": len(ids), "items": items},
        )

    return Command("world", run)


@command({"explain ID ID": "Says why two items do or do not merge"})
def explain(reader: Reader) -> Command:
    selectors = read_selector(reader), read_selector(reader)

    def run(context: Context) -> Reply:
        first, second = (_required_id(selector, context) for selector in selectors)
        explanation = context.world.explain(first, second)
        verdict = f"{first} and {second} {'merge' if explanation.merges else 'do not merge'}"
        return Reply(
            "\n  ".join([verdict, *explanation.reasons]),
            {"ids": [first, second], "merges": explanation.merges, "reasons": explanation.reasons},
        )

    return Command("query", run)


def _required_id(selector: Selector, context: Context) -> int:
    found = selector.id or selector.one_id(context)
    if found is None:
        raise InputError("explain needs two items, and a selector matches none")
    return found
