"""Trying the server's farms in the plain game, to find the inflows under which each works."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.core.errors import InputError
from clumpsim.core.text import spell_place
from clumpsim.gamedata.traits import COLOURS
from clumpsim.measuring import TOTAL
from clumpsim.scenario import Run, Scenario
from clumpsim.sweep.comparison import Verdict
from clumpsim.sweep.defaults import DEFAULT_SEEDS, STANDARD_SEEDS
from clumpsim.sweep.plan import PLAIN_GAME, Setting, check_length
from clumpsim.sweep.results import amount
from clumpsim.sweep.save_source import SaveSource
from clumpsim.sweep.tuning.evidence import FarmResults
from clumpsim.sweep.tuning.farms import BESIDE, INFLOWS, Farm
from clumpsim.sweep.tuning.inflows import (
    HEAVY_MIN,
    Setup,
    drops_for,
    entries_for,
    first_setup,
    set_up,
    stocked_cells,
)
from clumpsim.sweep.tuning.own_settings import own_rules
from clumpsim.sweep.tuning.preparing import prepare_place
from clumpsim.sweep.tuning.sites import Selection, Site, neighbours
from clumpsim.sweep.tuning.strays import Strays, find_strays
from clumpsim.sweep.tuning.subject import Subject
from clumpsim.sweep.tuning.survey import Survey
from clumpsim.sweep.tuning.worlds import Worlds
from clumpsim.sweep.warnings import Finding

_AVOIDED_MAX = 3  # entries of one farm
_LOADING = "loading the farms"
_STAGE = "trying out the farms"


@dataclass
class _Candidate:
    site: Site
    blank: Farm  # with its place, and no inflow yet
    cases: list[Farm] = field(default_factory=list)  # the lightest first
    working: list[Setup] = field(default_factory=list)  # likewise


class TryOut:
    def __init__(
        self,
        source: SaveSource,
        worlds: Worlds,
        subject: Subject,
        today: Setting,
        survey: Survey,
        seeds: int | None,
    ) -> None:
        self._source, self._worlds, self._survey, self._seeds = source, worlds, survey, seeds
        self._subject, self._today = subject, today
        self._candidates: dict[Site, _Candidate] = {}

    def farms(self, selection: Selection, reach: float) -> tuple[list[Farm], Selection]:
        """Each under its inflows, and once more beside the neighbours within `reach`.

        A spare takes the place of each farm that fails. The selection is returned with those.
        """
        spares, waiting = selection.others[: selection.spares], selection.sites
        while waiting:
            self._try(waiting)
            failed = sum(not self._candidates[site].working for site in waiting)
            waiting, spares = spares[:failed], spares[failed:]
        candidates = self._candidates
        working = [site for site, one in candidates.items() if one.working]
        for site in working:
            own = candidates[site]
            alike = (other for other in working if _items(candidates[other]) & _items(own))
            if near := [candidates[other] for other in neighbours(site, alike, reach)]:
                own.cases += self._beside(own, near)
        others = [site for site in selection.others if site not in candidates]
        farms = [farm for one in candidates.values() for farm in one.cases]
        return farms, replace(selection, sites=list(candidates), others=others)

    def _try(self, sites: Sequence[Site]) -> None:
        for number, site in enumerate(sites):
            self._source.progress(_LOADING, number / len(sites))
            self._candidates[site] = self._load(site, f"own_{len(self._candidates) + 1}")
        self._source.progress(_LOADING, 1.0)
        loaded = [self._candidates[site] for site in sites if not self._candidates[site].cases]
        self._settle([(one, first_setup(one.site)) for one in loaded], "heavy")
        lighter = [
            (one, replace(heavy, per_hour=heavy.per_hour * INFLOWS["light"], longer=False))
            for one in loaded
            for heavy in one.working
            if heavy.per_hour
        ]
        self._settle(lighter, "light")

    def _load(self, site: Site, key: str) -> _Candidate:
        """A fault in what the options name is an error. Any other leaves one farm untested."""
        seeds = self._seeds or (DEFAULT_SEEDS if site.has_named_inflow else STANDARD_SEEDS)
        empty = Scenario(self._source.name, "import", "")
        rules = own_rules(self._subject, self._worlds.settings(site.world))
        blank = Farm(key, site.name, empty, seeds, place=site.place, site=site, own_rules=rules)
        try:
            place, litter, changes = prepare_place(self._worlds, [site], site.ends)
            place = place.gauging(site.gauges)
            Run(set_up(place, site, first_setup(site), self._source.ticks), threads=1)
        except InputError as error:
            if site.has_named_inflow or site.counters or site.gauges:
                raise
            cause = str(error).removeprefix(f"{self._source.name}: ")
            obstacle = Finding("It cannot be run", f"Here {cause}.")
            return _Candidate(site, blank, [replace(blank, obstacle=obstacle)])
        return _Candidate(site, replace(blank, scenario=place, litter=litter, assumed=changes))

    def _settle(self, trying: Sequence[tuple[_Candidate, Setup]], inflow: str) -> None:
        """Changes each setup until it works, or nothing is left to try."""
        while trying:
            farms = [self._farm(candidate, setup, inflow) for candidate, setup in trying]
            self._survey.run(((farm, PLAIN_GAME) for farm in farms), _STAGE)
            working = filter(self._survey.works, farms)
            self._survey.run(((farm, self._today) for farm in working), _STAGE)
            again = []
            for (candidate, setup), farm in zip(trying, farms, strict=True):
                problem, other = self._judge(candidate, setup, farm)
                if other:
                    again.append((candidate, other))
                    continue
                candidate.working[:0] = [] if problem else [setup]
                case = replace(farm, obstacle=problem) if self._survey.works(farm) else farm
                candidate.cases.insert(0, case if candidate.working else replace(case, inflow=None))
            trying = again

    def _judge(
        self, candidate: _Candidate, setup: Setup, farm: Farm
    ) -> tuple[Finding | None, Setup | None]:
        """What is wrong with a farm as it was run, and the setup to try next."""
        results = self._survey.results(farm, [self._today])
        if results.problem:
            return results.problem, self._remedy(candidate, setup, results)
        if setup.per_hour and (strays := find_strays(results.trials[PLAIN_GAME], farm.litter)):
            return strays.finding, _remedy_for_strays(strays, candidate, setup)
        is_unsettled = results.shortfalls[self._today].verdict == Verdict.NO_RATE
        if is_unsettled and not setup.longer and self._source.ticks is None:
            return None, replace(setup, longer=True)
        return None, None

    def _farm(self, candidate: _Candidate, setup: Setup, inflow: str) -> Farm:
        blank, site = candidate.blank, candidate.site
        scenario = set_up(blank.scenario, site, setup, self._source.ticks)
        check_length(scenario)
        said = list(blank.assumed)
        if setup.emptied:
            said.append("Its hoppers and storage are emptied first, as their stock hid its rate.")
        if setup.only_main_entry:
            said.append("Only its main entry and its likeliest item are used: with all, it failed.")
        for box in setup.avoided:
            place = spell_place(box[:3])
            said.append(f"The entry at {place} is not used, as drops there miss its hoppers.")
        first = first_setup(site).per_hour
        if inflow == "heavy" and first and setup.per_hour != first:
            said.append(f"In the plain game it did not work at {amount(first)} items an hour.")
        named = inflow if setup.per_hour else None
        return replace(blank, scenario=scenario, inflow=named, assumed=tuple(said))

    def _remedy(self, candidate: _Candidate, setup: Setup, results: FarmResults) -> Setup | None:
        site, plain = candidate.site, results.results[PLAIN_GAME]
        if plain.incomplete and plain.collects:
            return None
        if not setup.emptied and site.found and stocked_cells(candidate.blank.scenario, site.found):
            return replace(setup, emptied=True)
        flows = [outcome.flow for outcome in plain.outcomes]
        backs_up = any(flow["backups"] and not flow["only_spills"] for flow in flows)
        unsettled = any(flow["rates"][TOTAL]["per_hour"] is None for flow in flows)
        if unsettled and not (backs_up or setup.longer) and self._source.ticks is None:
            return replace(setup, longer=True)
        if setup.per_hour is None or candidate.working:  # its rate is given, or is the light one
            return None
        if plain.collects and setup.per_hour > HEAVY_MIN and (backs_up or not unsettled):
            return replace(setup, per_hour=setup.per_hour / 2)
        if len(drops_for(site, setup)) > 1:
            return replace(setup, per_hour=first_setup(site).per_hour, only_main_entry=True)
        return None

    def _beside(self, own: _Candidate, near: Sequence[_Candidate]) -> Iterator[Farm]:
        """Under its lightest inflow and their heaviest, since the larger stack survives a merge."""
        ends, sites = own.site.ends, [own.site, *(one.site for one in near)]
        theirs = [cell for one in near for cell in one.site.ends]
        for counters in ([*ends, *theirs][: len(COLOURS)], ends) if ends else ():
            try:
                scenario = prepare_place(self._worlds, sites, [*dict.fromkeys(counters)]).scenario
                for one in near:
                    scenario = set_up(scenario, one.site, one.working[-1], None)
                scenario = set_up(scenario, own.site, own.working[0], self._source.ticks)
                cells = counter_cells(Run(scenario, threads=1).world)
            except InputError:  # wool in the area has taken some of the colours
                continue
            colours = [colour for colour in cells if not set(ends).isdisjoint(cells[colour])]
            yield replace(
                own.blank,
                scenario=scenario,
                inflow=BESIDE,
                neighbours=tuple(sites[1:]),
                counters=dict.fromkeys(colours, ""),
            )
            return


def _remedy_for_strays(strays: Strays, candidate: _Candidate, setup: Setup) -> Setup | None:
    """Without the entry that is nearest to the pile, or else at half the rate."""
    assert candidate.site.found
    entries = entries_for(candidate.site.found, setup)
    if len(entries) > 1 and len(setup.avoided) < _AVOIDED_MAX:
        used = entries[:1] if setup.only_main_entry else entries
        return replace(setup, avoided=(*setup.avoided, strays.nearest(used)))
    if setup.per_hour and setup.per_hour > HEAVY_MIN and not candidate.working:
        return replace(setup, per_hour=setup.per_hour / 2)
    return None


def _items(candidate: _Candidate) -> set[str]:
    """Only farms that have one of these in common can take each other's items."""
    site = candidate.site
    fed = {kind.item for feed in site.feeds for kind, _ in feed.supply.mix}
    return fed | {drop.kind.item for drop in drops_for(site, candidate.working[0])}
