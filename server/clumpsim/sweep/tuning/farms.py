"""The farms that a server's settings are tested on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from clumpsim.core.geometry import Cell, Vector
from clumpsim.core.text import spell_place
from clumpsim.rules import Value
from clumpsim.scenario import Scenario, from_text
from clumpsim.scenario.rates import at_rate, choose_inflows, place_of_inflow, total_rate
from clumpsim.sweep.guide import GUIDE
from clumpsim.sweep.plan import Setting, check_length, without_server_files
from clumpsim.sweep.tuning.sites import Site
from clumpsim.sweep.warnings import Finding

INFLOWS = {"light": 0.25, "heavy": 1.0}  # as shares of the rate in a standard farm's file
BESIDE = "beside neighbours"
_PLACES_NAMED_MAX = 2

# By its file in standard/: what a farm is called, and what its counters stand for.
_STANDARD: Mapping[str, tuple[str, Mapping[str, str]]] = {
    "stream": ("stream into hoppers", {}),
    "ice_road": (
        "ice road over sorters",
        {"yellow": "at the first sorter", "red": "at the second sorter"},
    ),
    "hopper_floor": ("hopper floor", {}),
    "cart_collector": ("cart collector", {}),
    "two_floors": (
        "farm on two floors",
        {"lime": "on the lower floor", "blue": "on the upper floor"},
    ),
}


@dataclass(frozen=True, eq=False)
class Farm:
    """A collection system under one inflow. Its scenario sets no rule."""

    key: str  # a word of our own, for results.csv
    name: str  # as a sentence names it; the same under each inflow
    scenario: Scenario
    seeds: int
    is_standard: bool = False
    inflow: str | None = None  # a key of INFLOWS or BESIDE, unless it has the inflow that was given
    place: Cell | None = None  # in the server's world
    counters: Mapping[str, str] = field(default_factory=dict)  # where each colour counts, in words
    site: Site | None = None
    own_rules: Mapping[str, Value] = field(default_factory=dict)  # its world's, for any setting
    neighbours: tuple[Site, ...] = ()  # at work beside it; only its own `counters` are then judged
    obstacle: Finding | None = None  # why it is not run, or no further
    litter: Sequence[Vector] = ()  # where item entities lay in the save; they are left out
    assumed: tuple[str, ...] = ()  # what was done to make it work, in whole sentences

    @property
    def case(self) -> str:
        """What tells it from the same farm under other inflows."""
        return f"{self.inflow} inflow" if self.inflow in INFLOWS else self.inflow or ""

    @property
    def label(self) -> str:
        return ", ".join(filter(None, (self.name, self.case)))

    def as_run(self, setting: Setting) -> Setting:
        """The rules that its runs have under a setting of the server's."""
        rules = setting.rules
        is_the_servers = not setting.is_baseline and setting.name != GUIDE
        if is_the_servers and rules["server"] == self.own_rules.get("server"):
            rules |= self.own_rules
        return Setting(tuple(sorted(rules.items())), merge=setting.merge)


def standard_farms(seeds: int, ticks: int | None, seed: int | None) -> Iterator[Farm]:
    for key, (title, counters) in _STANDARD.items():
        text = (Path(__file__).parent / "standard" / f"{key}.toml").read_text("utf-8")
        scenario = from_text(text, name=title).override(ticks=ticks, seed=seed)
        check_length(scenario)
        farm = Farm(key, f"the standard {title}", scenario, seeds, True, counters=counters)
        yield from under_each_inflow(farm)


def under_each_inflow(farm: Farm) -> Iterator[Farm]:
    inflows = choose_inflows(farm.scenario, None)
    heavy = total_rate(farm.scenario, inflows)
    for inflow, share in INFLOWS.items():
        yield replace(farm, inflow=inflow, scenario=at_rate(farm.scenario, inflows, share * heavy))


def own_farm(scenario: Scenario, seeds: int) -> Farm:
    """All that the source and its options describe."""
    check_length(scenario)
    bare = replace(without_server_files(scenario), rules={}, pinned=frozenset(), expectations=())
    place = place_of_inflow(scenario)
    if scenario.imported is None or scenario.imported.is_build or place is None:
        return Farm("own", "your farm", bare, seeds, place=place)
    others = (place_of_inflow(replace(scenario, drops=(drop,))) for drop in scenario.drops)
    places = [spell_place(cell) for cell in dict.fromkeys([place, *others]) if cell]
    name = f"your farm at {' and '.join(places[:_PLACES_NAMED_MAX])}"
    name += " and elsewhere" * (len(places) > _PLACES_NAMED_MAX)
    return Farm("own", name, bare, seeds, place=place)
