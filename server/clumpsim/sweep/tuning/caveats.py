"""What qualifies the advice for a server: what was not tested, and what was left out."""

from collections.abc import Iterator, Mapping

from clumpsim.core.text import counted, spell_place
from clumpsim.sweep.defaults import FARMS_MAX
from clumpsim.sweep.tuning.cards import FarmCard
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.sites import Selection
from clumpsim.sweep.warnings import Finding, find_warnings

_LITTER_MIN = 100  # entities that are worth a warning
_DROP_OPTION = "--drop ITEM PER_HOUR X Y Z X Y Z"


def caveats_on_runs(evidence: Evidence, cards: Mapping[str, FarmCard]) -> Iterator[Finding]:
    """A farm of a save has its reason on its card."""
    for one in evidence.untested if evidence.tested else ():
        if (problem := one.problem) and not one.farm.site:
            text = f"{problem.title}. {problem.text}"
            yield Finding(f"Not tested: {one.farm.label}", text, problem.options)
    for one in evidence.own:
        if not one.farm.site:
            yield from find_warnings(list(one.results.values())[-1], None)
    for name, card in cards.items():
        if (litter := len(card.cases[0].farm.litter)) >= _LITTER_MIN:
            text = (
                f"{litter:,} item entities lay around {name}, and are not in these figures. "
                "A wide radius merges those too, but piles beside a stream may then swallow "
                "its items. To test that, make the save the source of a scenario."
            )
            yield Finding("Old piles are left out", text)
        runs = (run for one in card.cases for t in one.trials.values() for run in t.outcomes)
        if any(run.figures["reached_edge"] for run in runs):
            text = f"Some items of {name} reached the edge of what is loaded, and stayed there."
            yield Finding("Items at the edge", text)


def caveats_on_coverage(
    evidence: Evidence, cards: Mapping[str, FarmCard], selection: Selection | None, lead_in: str
) -> Iterator[Finding]:
    if not (selection or any(one.farm.is_standard for one in evidence.farms)):
        return
    found = sum(1 for site in selection.sites if site.found) if selection else 0
    if selection and selection.total > found:
        title = f"{found:,} of the {counted(selection.total, 'farm')} that were found "
        title += f"{'is' if found == 1 else 'are'} tried"
        text = (
            "The advice says nothing of the others, which the report lists. Raise --max-farms, "
            f"up to {FARMS_MAX}, search one part with --area, or choose farms by their places:"
        )
        options = (f"--farm {spell_place(site.place)}" for site in selection.others[:1])
        yield Finding(title, text, "".join(options))
    if untested := [card for card in cards.values() if card.status == "untested"]:
        title = f"{len(untested):,} of your farms {'is' if len(untested) == 1 else 'are'}"
        text = "Such a farm fails in the plain game as it is run here, so the advice says "
        yield Finding(f"{title} not tested", text + "nothing of it.")
    if all(one.problem for one in evidence.own):
        text = "They are our own designs, not this server's."
        if selection and selection.searched and not selection.total:
            text += " No farm was found in its save."
        text += " To test one of yours, name the item, the rate and the box in which it falls:"
        drop = f"{lead_in} {_DROP_OPTION}".lstrip()
        yield Finding("Only the standard farms are tested", text, drop)
    elif not selection:
        text = "With --run or a scenario, only the farms that a drop names are tested."
        yield Finding("Your other farms are not tested", text)
