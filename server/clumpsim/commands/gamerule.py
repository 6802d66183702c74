"""Reading and changing rules."""

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.rules import find_rule, spell


@command(
    {
        "gamerule [NAME]": "Shows a rule, or all of them",
        "gamerule NAME VALUE": "Changes a rule",
    }
)
def gamerule(reader: Reader) -> Command:
    if reader.at_end:
        return Command("query", _show_all)
    rule = find_rule(reader.word("a rule"))

    def show(context: Context) -> Reply:
        value = context.world.rules[rule.name]
        return Reply(f"{rule.name} is {spell(value)}", {"rule": rule.name, "value": value})

    if reader.at_end:
        return Command("query", show)
    value = rule.check(reader.word("a value"))

    def change(context: Context) -> Reply:
        context.world.set_rule(rule.name, value)
        return Reply(f"{rule.name} is now {spell(value)}", {"rule": rule.name, "value": value})

    return Command("world", change, sets_rule=rule.name)


def _show_all(context: Context) -> Reply:
    rules = dict(context.world.rules)
    lines = [f"{name} is {spell(value)}" for name, value in rules.items()]
    return Reply("\n".join(lines), {"rules": rules})
