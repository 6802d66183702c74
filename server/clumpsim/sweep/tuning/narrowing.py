"""Reaching the advice with few runs: only the settings and the seeds that can matter to it."""

from collections.abc import Iterator, Sequence
from itertools import product

from clumpsim.rules import Rules
from clumpsim.sweep.plan import Setting
from clumpsim.sweep.tuning.candidates import BARRIERS, HOPPER_WAITS, changes, step_beyond
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.farms import Farm
from clumpsim.sweep.tuning.recommendation import Recommendation, recommend
from clumpsim.sweep.tuning.subject import Subject
from clumpsim.sweep.tuning.survey import Survey


def narrow_down(
    subject: Subject, survey: Survey, farms: Sequence[Farm], settings: Sequence[Setting]
) -> tuple[Evidence, Recommendation]:
    """The first two settings are the plain game and today's.

    Any other gets one seed at first. Only harm, and what the advice rests on, get them all.
    """
    survey.run(product(filter(survey.is_worth_running, farms), settings[:2]), "today's settings")
    running = [farm for farm in farms if survey.works(farm)]
    shortlist = _Shortlist(subject, settings)
    while True:
        survey.run(product(running, shortlist.settings), "other settings", seeds=1)
        evidence = survey.evidence(farms, shortlist.settings)
        if survey.run(_harmed(evidence), "more seeds where a farm is harmed"):
            continue
        if shortlist.add_remedies(evidence):
            continue
        advice = recommend(subject, evidence)
        if evidence.tested and shortlist.add_around(advice.choice or settings[1]):
            continue
        if not survey.run(product(running, advice.rests_on), "more seeds for the advice"):
            return evidence, advice


def _harmed(evidence: Evidence) -> Iterator[tuple[Farm, Setting]]:
    for one in evidence.tested:
        yield from ((one.farm, key) for key, found in one.shortfalls.items() if found.verdict)


class _Shortlist:
    """It begins with no new barrier, and with the game's hoppers for any other change."""

    def __init__(self, subject: Subject, settings: Sequence[Setting]) -> None:
        self._subject, self._all, self._today = subject, list(settings), settings[1]
        self._rules = {one: Rules(one.rules) for one in settings[1:]}
        self._changed = {one: self._between(self._today, one) for one in self._rules}
        self._waits = {name for names in self._changed.values() for name in names} & {*HOPPER_WAITS}
        self._listed = {settings[0]} | {
            one
            for one, names in self._changed.items()
            if names.isdisjoint(BARRIERS) and not self._keeps_slow_hoppers(one)
        }

    @property
    def settings(self) -> list[Setting]:
        return [one for one in self._all if one in self._listed]

    def add_remedies(self, evidence: Evidence) -> bool:
        """A barrier only costs entities where nothing is harmed, and slow hoppers that break a
        farm do so beside any other change. Returns whether a setting was added."""
        harmed = {harm.farm.name for harm in evidence.harms(self._today)}
        faster = (one for one in self.settings[2:] if self._changed[one] == self._waits)
        hoppers_harm = any(not evidence.harm_to(name, one) for one in faster for name in harmed)
        harmful = [one for one in self.settings[1:] if evidence.harms(one)]

        def may_help(setting: Setting) -> bool:
            if hoppers_harm and self._keeps_slow_hoppers(setting):
                return False
            barriers = self._changed[setting] & {*BARRIERS}
            return not barriers or any(self._between(one, setting) == barriers for one in harmful)

        return self._add([one for one in self._rules if may_help(one)])

    def add_around(self, choice: Setting) -> bool:
        """Those that show what each change gains, and what a wider radius would break."""
        own = self._rules[choice]

        def tells(setting: Setting) -> bool:
            rules, names = self._rules[setting], self._between(choice, setting)
            is_wider = names == {"merge_radius"} and rules["merge_radius"] > own["merge_radius"]
            return is_wider or (len(names) == 1 and names.isdisjoint(self._changed[setting]))

        if beyond := step_beyond(self._subject, choice, self._all):
            self._all.append(beyond)
            self._rules[beyond] = Rules(beyond.rules)
            self._changed[beyond] = self._between(self._today, beyond)
        return self._add(list(filter(tells, self._rules)))

    def _keeps_slow_hoppers(self, setting: Setting) -> bool:
        """While it changes something else."""
        names = self._changed[setting]
        return bool(names - self._waits and self._waits - names)

    def _between(self, before: Setting, after: Setting) -> set[str]:
        return set(changes(self._rules[before], self._rules[after]))

    def _add(self, settings: Sequence[Setting]) -> bool:
        known = len(self._listed)
        self._listed.update(settings)
        return len(self._listed) > known
