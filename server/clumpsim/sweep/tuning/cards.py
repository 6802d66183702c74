"""What is said of each farm in a save: how it fares, what was assumed, and how to correct that."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from clumpsim.core.text import list_names, spell_place
from clumpsim.rules import Rules
from clumpsim.scenario.model import Drop
from clumpsim.scenario.rates import inflows
from clumpsim.sweep.plan import Setting
from clumpsim.sweep.results import amount
from clumpsim.sweep.tuning.candidates import changes
from clumpsim.sweep.tuning.edits import in_own_terms
from clumpsim.sweep.tuning.evidence import Evidence, FarmResults
from clumpsim.sweep.tuning.farms import Farm
from clumpsim.sweep.tuning.maps import Drawing, draw_map
from clumpsim.sweep.tuning.portability import where_it_breaks
from clumpsim.sweep.tuning.sites import Site
from clumpsim.sweep.tuning.subject import Subject


@dataclass(frozen=True)
class FarmCard:
    site: Site
    cases: Sequence[FarmResults]  # the lightest first
    status: str  # as in the tables
    verdict: str  # whole sentences
    lead_in: str = ""  # options that a correction needs first

    @property
    def description(self) -> str:
        return self.site.found.description if self.site.found else "as the options describe it"

    @property
    def is_unharmed(self) -> bool:
        """Whether it works under every inflow and every setting."""
        found = (shortfall for one in self.cases for shortfall in one.shortfalls.values())
        return not any(one.problem for one in self.cases) and not any(one.verdict for one in found)

    @property
    def assumptions(self) -> list[str]:
        site, alone = self.site, [one.farm for one in self._alone]
        guessed = site.found.assumptions if site.found and not site.has_named_inflow else ()
        said = [sentence for farm in alone for sentence in farm.assumed]
        return list(dict.fromkeys([*guessed, *self._describe_runs(), *said]))

    @property
    def drop_options(self) -> str:
        """Those of its heaviest inflow."""
        drops = map(_drop_option, self._heaviest.scenario.drops)
        return " ".join(filter(None, (self.lead_in, *drops))) * bool(self._heaviest.scenario.drops)

    @property
    def counter_options(self) -> str:
        return " ".join(f"--counter {spell_place(cell)}" for cell in self.site.ends)

    @property
    def maps(self) -> list[Drawing]:
        site, drops = self.site, self._heaviest.scenario.drops
        entries = site.named_boxes or [(*drop.low, *drop.high) for drop in drops]
        parts = {str(kind): cells for kind, cells in site.found.parts.items()} if site.found else {}
        return draw_map(parts, entries or (site.found.entries if site.found else ()), site.ends)

    def data(self) -> dict[str, Any]:
        site = self.site
        return {
            "dimension": site.world.dimension,
            "world": site.world.folder or None,
            "description": self.description,
            "verdict": self.verdict,
            "area": list(site.area),
            "assumptions": self.assumptions,
            "options": " ".join(filter(None, (self.drop_options, self.counter_options))),
        }

    @property
    def _alone(self) -> list[FarmResults]:
        return [one for one in self.cases if not one.farm.neighbours]

    @property
    def _heaviest(self) -> Farm:
        return self._alone[-1].farm

    def _describe_runs(self) -> Iterator[str]:
        if self._heaviest.obstacle:
            return
        site, scenarios = self.site, [one.farm.scenario for one in self._alone]
        rates = (amount(sum(one.per_hour for one in inflows(each))) for each in scenarios)
        source = "as the options say" if site.has_named_inflow else "which is our own choice"
        yield f"It gets {' and then '.join(rates)} items an hour, {source}."
        for one in self.cases:
            if others := [its.name for its in one.farm.neighbours]:
                yield f"It is also run beside {list_names(others)}, which may take its items."
        west, north, east, south = site.area
        ticks = " and ".join(dict.fromkeys(f"{each.ticks:,}" for each in scenarios))
        yield (
            f"The chunks from x {west}, z {north} to x {east}, z {south} are run for {ticks} ticks."
            + " Its storage never fills." * bool(site.ends)
        )


def make_card(
    subject: Subject, evidence: Evidence, name: str, outcome: Setting | None, lead_in: str
) -> FarmCard:
    """`outcome` is the setting that the advice ends on; None in a table of servers."""
    cases = evidence.by_name[name]
    site = cases[0].farm.site
    assert site
    problems = [(one.farm, one.problem) for one in cases if one.problem]
    if len(problems) == len(cases):
        _, problem = problems[-1]
        text = " ".join(filter(None, (f"{problem.title}.", problem.text, problem.options)))
        return FarmCard(site, cases, "untested", text, lead_in)
    if outcome is None:
        status, sentences = where_it_breaks(evidence, name)
    else:
        status, sentences = _how_it_fares(subject, evidence, name, outcome)
    sentences += (f"Not tested under a {farm.case}: {why.title}." for farm, why in problems)
    return FarmCard(site, cases, status, " ".join(filter(None, sentences)), lead_in)


def _how_it_fares(
    subject: Subject, evidence: Evidence, name: str, outcome: Setting
) -> tuple[str, list[str]]:
    today = evidence.settings[1]
    now, after = evidence.harm_to(name, today), evidence.harm_to(name, outcome)
    status, sentences = evidence.status(name, today), ["It works today."]
    if now:
        verb = "break" if now.is_certain else "may harm"
        sentences = [f"Today's settings {verb} it: {now.describe()}."]
        sentences += ["The advice repairs that."] * (after is None)
    if after is None:
        sentences.append(_nearest_break(subject, evidence, name, outcome))
    return status, sentences


def _nearest_break(subject: Subject, evidence: Evidence, name: str, outcome: Setting) -> str:
    """The least change from the advice that breaks a farm, unless today's values do that."""
    start, today = Rules(outcome.rules), evidence.settings[1]
    is_broken, usual, breaking = evidence.harm_to(name, today) is not None, subject.today, []
    for setting in evidence.settings[2:]:
        rules, harm = Rules(setting.rules), evidence.harm_to(name, setting)
        step = changes(start, rules)
        goes_back = any(value == usual[rule] for rule, value in step.items())
        if harm and harm.is_certain and not (is_broken and goes_back):
            breaking.append((len(step), rules["merge_radius"], step, harm))
    if not breaking:
        return "" if is_broken else "No setting that was tried breaks it."
    _, radius, step, harm = min(breaking, key=lambda one: one[:2])
    change = (
        f"the mod at merge_radius {radius}" if "server" in step else in_own_terms(subject, step)
    )
    base = "" if outcome is today or "server" in step else "the advice, but "
    return f"With {base}{change}, it would break: {harm.describe()}."


def _drop_option(drop: Drop) -> str:
    item = shlex.quote(drop.kind.item.removeprefix("minecraft:"))
    return f"--drop {item} {drop.per_hour:.10g} {spell_place(drop.low)} {spell_place(drop.high)}"
