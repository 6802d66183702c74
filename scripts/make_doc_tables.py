"""Writes the manual's tables of commands and rules from their registries."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from clumpsim.commands import definitions
from clumpsim.rules import RULES, spell

DOCS = Path(__file__).parents[1] / "docs"
START, END = "<!-- written by scripts/make_doc_tables.py -->", "<!-- end -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    escaped = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *escaped))


def current_pages() -> dict[Path, str]:
    """Each page as it should read."""
    forms = (form for definition in definitions().values() for form in definition.forms.items())
    commands = [(f"`{usage}`", meaning) for usage, meaning in forms]
    rules = [
        (f"`{rule.name}`", spell(rule.default), rule.accepts, rule.meaning)
        for rule in RULES.values()
    ]
    tables = {
        DOCS / "commands.md": table(("command", "what it does"), commands),
        DOCS / "rules.md": table(("rule", "default", "values", "meaning"), rules),
    }
    pages = {}
    for page, text in tables.items():
        before, _, after = re.split(f"{START}(.*?){END}", page.read_text("utf-8"), flags=re.DOTALL)
        pages[page] = f"{before}{START}\n{text}\n{END}{after}"
    return pages


if __name__ == "__main__":
    for path, content in current_pages().items():
        path.write_text(content, encoding="utf-8", newline="\n")
