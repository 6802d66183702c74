"""A sweep of a server's settings, or of several servers, from the source to the outputs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from clumpsim.core.text import counted
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.kernels import start_compiler
from clumpsim.rules import Rules, Value
from clumpsim.scenario import Scenario
from clumpsim.sweep.defaults import DEFAULT_SEEDS, STANDARD_SEEDS
from clumpsim.sweep.plan import PLAIN_GAME, Axes, Log, MakeRuns, Setting, check_runs
from clumpsim.sweep.save_source import SaveSource
from clumpsim.sweep.sources import is_a_server
from clumpsim.sweep.table import Comparison
from clumpsim.sweep.tuning import candidates
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.farms import INFLOWS, Farm, own_farm, standard_farms
from clumpsim.sweep.tuning.narrowing import narrow_down
from clumpsim.sweep.tuning.outputs import Presentation
from clumpsim.sweep.tuning.own_settings import joined, own_keys, subject_for_world
from clumpsim.sweep.tuning.portability import where_it_works
from clumpsim.sweep.tuning.recommendation import Recommendation, recommend
from clumpsim.sweep.tuning.sites import Selection, select_sites
from clumpsim.sweep.tuning.subject import SERVERS_OF_THE_MOD, Subject
from clumpsim.sweep.tuning.survey import Survey
from clumpsim.sweep.tuning.trying_out import TryOut
from clumpsim.sweep.tuning.worlds import WorldName, open_worlds

_REACH_BEYOND_RADIUS = candidates.RADIUS_STEP + 2  # items are anywhere in or over their cells


class _Question:
    """The settings to compare: those that were asked for, or else the server's own keys."""

    def __init__(self, subject: Subject, axes: Axes, added: Sequence[Setting] = ()) -> None:
        self.compares_servers = len(axes.get("server", ())) > 1 or bool(added)
        if self.compares_servers:
            settings = [*candidates.settings_by_server(subject, axes), *added]
        else:
            subject, axes = candidates.sort_out(subject, axes)
        self.subject, self.asked = subject, axes
        self.axes = axes or candidates.default_axes(subject)
        if not self.compares_servers:
            settings = candidates.server_settings(subject, self.axes, all_combinations=bool(axes))
        self.settings = list(dict.fromkeys([PLAIN_GAME, *settings]))

    @property
    def reach(self) -> float:
        """How far apart two farms may be, and yet take each other's items."""
        radii = (Rules(setting.rules)["merge_radius"] for setting in self.settings)
        return float(max(radii) + _REACH_BEYOND_RADIUS)

    def check_size(self, cases: int, seeds: int) -> None:
        confirmed = len(self.settings) if self.asked else 4  # two at the start, and two at the end
        check_runs(cases * (len(self.settings) + (seeds - 1) * confirmed))

    def answer(self, survey: Survey, farms: Sequence[Farm]) -> tuple[Evidence, Recommendation]:
        if not self.asked:
            return narrow_down(self.subject, survey, farms, self.settings)
        stage = "all settings" * any(farm.site for farm in farms)  # or else it is the only round
        survey.run(product(filter(survey.is_worth_running, farms), self.settings), stage)
        evidence = survey.evidence(farms, self.settings)
        if self.compares_servers:
            return evidence, where_it_works(evidence)
        return evidence, recommend(self.subject, evidence)


def compare_on_servers(
    source: Scenario | SaveSource,
    axes: Axes,
    seeds: int | None,
    make_runs: MakeRuns,
    log: Log,
    added: Sequence[Setting],
) -> Comparison:
    survey, selection = Survey(make_runs), None
    files: Mapping[WorldName, DetectedServer] = {}
    if isinstance(source, Scenario):
        question = _Question(Subject(source.name, source.server, source.rules), axes, added)
        farms = list(_farms_of_scenario(source, seeds))
        question.check_size(len(farms), max(farm.seeds for farm in farms))
    else:
        with open_worlds(source) as worlds:
            question = _Question(Subject(source.name, worlds.server), axes, added)
            like = (None, None) if source.names_an_inflow else (source.ticks, source.seed)
            standard = list(standard_farms(seeds or STANDARD_SEEDS, *like))
            selection = select_sites(source, worlds, question.reach)
            cases = len(standard) + len(INFLOWS) * len(selection.sites)
            question.check_size(cases, seeds or STANDARD_SEEDS)
            if selection.sites:
                log(_describe_selection(selection))
                start_compiler(log)
            trying = TryOut(source, worlds, question.subject, question.settings[1], survey, seeds)
            farms, selection = trying.farms(selection, question.reach)
            farms += standard
            files = {site.world: worlds.settings(site.world) for site in selection.sites}
            selection.notes.extend(_notes_of_other_worlds(worlds.server, files))
    names, settings = {farm.name for farm in farms}, counted(len(question.settings), "setting")
    log(f"{counted(len(names), 'farm')}, {'up to ' * (not question.asked)}{settings}")
    evidence, advice = question.answer(survey, farms)
    by_world = dict(_advise_other_worlds(question, advice, survey, farms, files))
    if by_world:
        advice = joined(question.subject, evidence, by_world)
    # Without a server's name, a --drop in a bare save asks about the mod's radius alone.
    is_bare = not is_a_server(Path(source.name)) and "server" not in axes
    server = question.subject.server
    lead_in = f"--server {server}" if is_bare and server in SERVERS_OF_THE_MOD else ""
    view = Presentation(
        question.subject,
        question.axes,
        evidence,
        advice,
        question.compares_servers,
        selection,
        lead_in,
        by_world,
    )
    failed = any(outcome.failures for outcome in evidence.outcomes)
    texts = list(view.paragraphs())
    return Comparison(view.rows(), view.data(), view.page(), texts, view.notes, failed)


def _farms_of_scenario(scenario: Scenario, seeds: int | None) -> Iterator[Farm]:
    """It is one farm, unless it is only a save. A server also gets the standard farms."""
    imported = scenario.imported if scenario.format == "import" else None
    of_a_save = imported is not None and not imported.is_build
    of_a_server = imported is not None and is_a_server(Path(scenario.name))
    has_inflow = bool(scenario.drops or scenario.feeds)
    if has_inflow or not (of_a_save or of_a_server):
        yield own_farm(scenario, seeds or DEFAULT_SEEDS)
    if of_a_server or (of_a_save and not has_inflow):
        like = (None, None) if has_inflow else (scenario.ticks, scenario.seed)
        yield from standard_farms(seeds or STANDARD_SEEDS, *like)


def _advise_other_worlds(
    question: _Question,
    advice: Recommendation,
    survey: Survey,
    farms: Sequence[Farm],
    files: Mapping[WorldName, DetectedServer],
) -> Iterator[tuple[str, Presentation]]:
    """Worlds that set a key for themselves get advice on it, from their own farms alone."""
    groups: dict[object, list[WorldName]] = {}
    for world, server in () if question.compares_servers else files.items():
        if keys := own_keys(question.subject, server):
            groups.setdefault(tuple(keys.items()), []).append(world)
    for worlds in groups.values():
        subject = subject_for_world(question.subject, advice.changes, files[worlds[0]])
        asked: dict[str, Sequence[Value]] = {
            name: values for name, values in question.asked.items() if name in subject.keys
        }
        own = [replace(one, own_rules={}) for one in farms if one.site and one.site.world in worlds]
        its = _Question(subject, asked)
        if its.axes and (asked or not question.asked) and any(map(survey.works, own)):
            title = " and ".join(world.title or "the Overworld" for world in worlds)
            yield title, Presentation(its.subject, its.axes, *its.answer(survey, own))


def _notes_of_other_worlds(
    main: DetectedServer, files: Mapping[WorldName, DetectedServer]
) -> Iterator[str]:
    for world, server in files.items():
        yield from (f"in {world.title}: {note}" for note in server.notes if note not in main.notes)


def _describe_selection(selection: Selection) -> str:
    found = f"found {counted(selection.total, 'farm')}"
    return f"{found}; loading the places of {len(selection.sites):,}"
