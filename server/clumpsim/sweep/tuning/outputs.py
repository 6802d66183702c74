"""What a sweep of servers prints and writes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from clumpsim.core.text import counted
from clumpsim.idle_rules import why_idle
from clumpsim.rules import Rules, spell
from clumpsim.scenario.rates import choose_inflows, total_rate
from clumpsim.sweep import mod
from clumpsim.sweep.assumptions import (
    PLAYER_NEARBY,
    describe_length,
    describe_rules,
    describe_servers,
    describe_setup,
    shortened,
)
from clumpsim.sweep.plan import PLAIN_GAME, Axes, Job, Setting
from clumpsim.sweep.report import render_page
from clumpsim.sweep.results import amount
from clumpsim.sweep.table import run_figures, setting_data
from clumpsim.sweep.terminal import paragraph
from clumpsim.sweep.tuning import maps, tables
from clumpsim.sweep.tuning.candidates import changes
from clumpsim.sweep.tuning.cards import FarmCard, make_card
from clumpsim.sweep.tuning.caveats import caveats_on_coverage, caveats_on_runs
from clumpsim.sweep.tuning.edits import in_own_terms
from clumpsim.sweep.tuning.evidence import Evidence, FarmResults
from clumpsim.sweep.tuning.recommendation import Recommendation
from clumpsim.sweep.tuning.sites import Selection
from clumpsim.sweep.tuning.subject import MOD, Subject
from clumpsim.sweep.warnings import Finding


@dataclass(frozen=True)
class Presentation:
    subject: Subject
    axes: Axes
    evidence: Evidence
    advice: Recommendation
    compares_servers: bool = False
    selection: Selection | None = None  # if a save was searched
    lead_in: str = ""  # the options without which a correction would ask another question
    by_world: Mapping[str, "Presentation"] = field(default_factory=dict)  # of their own keys

    @property
    def outcome(self) -> Setting:
        """The setting that the advice ends on."""
        return self.advice.choice or self.evidence.settings[1]

    @cached_property
    def standings(self) -> list[tables.Standing]:
        evidence = self.evidence
        if self.compares_servers:
            return [tables.standing_of_server(evidence, one) for one in evidence.settings]
        return [
            tables.standing_of_setting(self.subject, self.axes, evidence, one, self.advice.choice)
            for one in evidence.settings
        ]

    @cached_property
    def cards(self) -> dict[str, FarmCard]:
        """By name: the farms that today's settings harm, those that work, and the untested."""
        cards = {}
        for name, cases in self.evidence.by_name.items():
            if cases[0].farm.site:
                view = next((v for v in self.by_world.values() if name in v.evidence.by_name), self)
                if view is not self and not view.advice.choice:
                    view = self
                outcome = None if self.compares_servers else view.outcome
                cards[name] = make_card(view.subject, view.evidence, name, outcome, self.lead_in)
        order = {"breaks": 0, "works": 2, "untested": 3}
        return dict(sorted(cards.items(), key=lambda pair: order.get(pair[1].status, 1)))

    @cached_property
    def notes(self) -> list[str]:
        """Of the runs of a scenario or a build, and of rules that were named in vain."""
        notes = [note for one in self.evidence.own if not one.farm.site for note in one.notes]
        for name in dict.fromkeys([*self.subject.named, *self.axes]):
            causes = [why_idle(name, rules) for rules in self._all_rules[1:]]
            if all(causes):
                notes.append(f"{name} does nothing while {causes[0]}")
        return list(dict.fromkeys([*notes, *(self.selection.notes if self.selection else ())]))

    @cached_property
    def warnings(self) -> list[Finding]:
        coverage = caveats_on_coverage(self.evidence, self.cards, self.selection, self.lead_in)
        return [*caveats_on_runs(self.evidence, self.cards), *coverage]

    @property
    def how_to_apply(self) -> str:
        if self.subject.advised_server != MOD:
            return f"For {self.subject.title}, change these lines and restart the server:"
        if self.subject.server == MOD:
            return f"For {self.subject.title}, paste these as an operator:"
        return f"The game has no such settings. Install {mod.RELEASE}, and paste these:"

    @property
    def caution(self) -> str:
        return mod.CAP_REASON if self.advice.lines and self.subject.advised_server == MOD else ""

    def paragraphs(self) -> Iterator[str]:
        advice = self.advice
        texts = [f"{advice.headline}. {advice.reasons[0]}", *advice.reasons[1:]]
        blocks = [paragraph(text) for text in texts]
        if advice.lines:
            blocks.append(paragraph(self.how_to_apply, *advice.lines))
        blocks += map(paragraph, advice.effects)
        if advice.next_options:
            blocks[-1] += f"\n  {advice.next_options}"
        yield from blocks
        if self.caution:
            yield paragraph(self.caution)
        if self.compares_servers:
            yield tables.table_of_servers(self.evidence)
        else:
            yield tables.table_of_settings(
                self.subject, self.evidence, self.standings, advice.choice
            )
        yield from self._paragraphs_on_farms()
        for warning in self.warnings:
            yield paragraph(f"{warning.title}. {warning.text}", warning.options)
        server = "" if self.compares_servers else f"The server is {self.subject.title}. "
        assumed = f"{server}The runs assume that {PLAYER_NEARBY}."
        yield "\n".join(map(paragraph, [assumed, *(f"- {one}" for one in self._file_notes)]))

    def rows(self) -> list[dict[str, Any]]:
        first, *others = self._all_rules
        shown = {"server", *(name for one in others for name in changes(others[0], one))}
        shown.update(self.axes, *(one.farm.own_rules for one in self.evidence.own))
        names = [name for name in first if name in shown]
        with_merge = any(setting.merge for setting in self.evidence.settings)
        rows: dict[object, dict[str, Any]] = {}
        for view in (self, *self.by_world.values()):
            for one in view.evidence.farms:
                for setting, results in one.results.items():
                    trial, farm = one.trials[setting], one.farm
                    merge = {"merge": setting.name if setting.merge else None}
                    for seed, outcome in zip(results.plan.seeds, trial.outcomes, strict=True):
                        # Settings that differ only in a key which its world ignores share a run.
                        run = farm.label, farm.as_run(setting) if farm.site else setting, seed
                        rows[run] = (
                            {"farm": farm.key, "inflow": farm.inflow}
                            | {name: outcome.rules[name] for name in names}
                            | (merge if with_merge else {})
                            | {"status": one.status(setting)}
                            | run_figures(results, Job(setting, seed), outcome)
                        )
        return list(rows.values())

    def data(self) -> dict[str, Any]:
        advice, subject = self.advice, self.subject
        files = subject.own_files
        server = {"name": subject.server, "version": files and files.version}
        by_world = {title: dict(view.advice.changes) for title, view in self.by_world.items()}
        others = self.selection.others if self.selection else ()
        return {
            "headline": advice.headline,
            "reason": " ".join([*advice.reasons, *advice.effects]),
            "next_options": advice.next_options,
            "server": None if self.compares_servers else server | {"rules": dict(subject.today)},
            "recommended": dict(advice.changes) or None,
            "recommended_by_world": {title: rules for title, rules in by_world.items() if rules},
            "apply": list(advice.lines),
            "farms": list(map(self._farm_data, self.evidence.farms)),
            "other_farms": [
                {"name": site.name, "place": site.place, "dimension": site.world.dimension}
                for site in others
            ],
            "warnings": [finding._asdict() for finding in self.warnings],
            "notes": [f"the runs assume that {PLAYER_NEARBY}", *self._file_notes, *self.notes],
        }

    def page(self) -> bytes:
        return render_page(
            "tuning.html.jinja",
            self.subject.name,
            view=self,
            advice=self.advice,
            assumptions=self._assumptions(),
            maps=maps,
        )

    @cached_property
    def _all_rules(self) -> list[Rules]:
        return [Rules(setting.rules) for setting in self.evidence.settings]

    @property
    def _file_notes(self) -> list[str]:
        files = self.subject.files
        if not self.compares_servers:
            return [*self.subject.notes, *self._describe_own_rules()]
        return list(files.notes) if files and files.name in self.axes["server"] else []

    def _describe_own_rules(self) -> Iterator[str]:
        by_world = {
            one.farm.site.world: one.farm.own_rules for one in self.evidence.own if one.farm.site
        }
        for world, rules in by_world.items():
            if own := {name: value for name, value in rules.items() if name != "server"}:
                values = in_own_terms(self.subject, own, ", ")
                yield f"farms in {world.title or 'the Overworld'} run with its own {values}"

    def _paragraphs_on_farms(self) -> Iterator[str]:
        if not self.cards:
            return
        yield paragraph(
            "Your farms. A save does not show what a farm yields, so the report says what was "
            "assumed for each, and has the options that correct it."
        )
        for card in self.cards.values():
            title = f"{card.site.where}, {card.description}"
            if card.status == "untested":
                options = "" if card.site.has_named_inflow else card.drop_options
                cause = ". ".join(card.verdict.split(". ")[:2]).removesuffix(".")
                yield paragraph(f"{title}. Not tested. {cause}.", options)
            elif not card.is_unharmed:
                yield paragraph(f"{title}. {card.verdict}")
        if unharmed := [card for card in self.cards.values() if card.is_unharmed]:
            titles = (f"{card.site.where}, {card.description}" for card in unharmed)
            yield paragraph("Nothing that was tried harms these:", *titles)

    def _farm_data(self, one: FarmResults) -> dict[str, Any]:
        farm, problem, card = one.farm, one.problem, self.cards.get(one.farm.name)
        return {
            "name": farm.name,
            "key": farm.key,
            "standard": farm.is_standard,
            "inflow": farm.inflow,
            "place": farm.place,
            "untested": problem and problem.title,
            **(card.data() if card else {}),
            "settings": [setting_data(t, one.shortfalls.get(s)) for s, t in one.trials.items()],
        }

    def _assumptions(self) -> dict[str, list[str]]:
        subject, assumptions = self.subject, {}
        if self.compares_servers:
            assumptions["Server"] = [*describe_servers(self._all_rules), *self._file_notes]
        else:
            assumptions["Server"] = [subject.title, PLAYER_NEARBY, *self._file_notes]
            assumptions["Rules today"] = [describe_rules([subject.today], ())]
        assumptions["Rules tried"] = [
            f"{name}={','.join(map(spell, values))}" for name, values in self.axes.items()
        ]
        for one in self.evidence.own:
            if not one.farm.site:
                plain = one.results[PLAIN_GAME]
                assumptions |= describe_setup(one.farm.scenario, plain.counters, one.notes)
                assumptions["Runs"] = [describe_length(one.farm.scenario.ticks, plain.plan.seeds)]
        standard = [one for one in self.evidence.farms if one.farm.is_standard]
        assumptions["Standard farms"] = list(_describe_standard_farms(standard))
        counters = assumptions.get("Counters", ())
        return shortened(assumptions | {"Notes": [n for n in self.notes if n not in counters]})


def _describe_standard_farms(farms: Sequence[FarmResults]) -> Iterator[str]:
    rates: dict[str, list[str]] = {}
    for one in farms:
        rate = total_rate(one.farm.scenario, choose_inflows(one.farm.scenario, None))
        rates.setdefault(one.farm.name, []).append(amount(rate))
    for name, listed in rates.items():
        yield f"{name}, at {' and '.join(listed)} items an hour"
    for one in farms[:1]:
        length = describe_length(one.farm.scenario.ticks, one.results[PLAIN_GAME].plan.seeds)
        yield f"each of the {counted(len(farms), 'case')} for {length}"
