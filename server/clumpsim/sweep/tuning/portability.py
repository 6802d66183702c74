"""On which servers a build works."""

from collections.abc import Sequence

from clumpsim.core.text import list_names
from clumpsim.sweep.advice import Tone
from clumpsim.sweep.guide import GUIDE, GUIDE_RULES
from clumpsim.sweep.plan import PLAIN_GAME, Setting
from clumpsim.sweep.tuning.candidates import describe
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.recommendation import (
    Recommendation,
    describe_harms,
    nothing_tested,
)


def column_title(setting: Setting) -> str:
    return str(setting.rules["server"]) if setting is PLAIN_GAME else setting.name


def where_it_works(evidence: Evidence) -> Recommendation:
    if not evidence.tested:
        return nothing_tested(evidence)
    harms = {setting: evidence.harms(setting) for setting in evidence.settings}
    works = [setting for setting, found in harms.items() if not found]
    breaks = [setting for setting, found in harms.items() if found and found[0].is_certain]
    doubts = [setting for setting in harms if setting not in works and setting not in breaks]
    is_one = len({one.farm.name for one in evidence.tested}) == 1
    parts = [
        f"{'It works' if is_one else 'All farms work'} {_on(works)}",
        f"{'it' if is_one else 'at least one'} breaks {_on(breaks)}" if breaks else "",
        f"these runs cannot tell {_on(doubts)}" if doubts else "",
    ]
    details = [
        f"{one.name}: {describe_harms(harms[one], just_named=is_one)}" for one in (*breaks, *doubts)
    ]
    reason = (
        "A farm works if it keeps up with the plain game. The most copied tuning guide has "
        f"{describe(GUIDE_RULES)}."
    )
    tone: Tone = "bad" if breaks else "neutral" if doubts else "good"
    return Recommendation(tone, "; ".join(filter(None, parts)), [reason], effects=details)


def where_it_breaks(evidence: Evidence, name: str) -> tuple[str, list[str]]:
    """One farm's worst status, and a sentence for each server on which it is harmed."""
    found = {setting: evidence.harm_to(name, setting) for setting in evidence.settings}
    harms = {setting: harm for setting, harm in found.items() if harm}
    if not harms:
        return "works", ["It works on every server that was tried."]
    worst = max(harms, key=lambda setting: harms[setting].found.verdict)
    texts = (f"{_on([setting])}, {harm.describe()}." for setting, harm in harms.items())
    return evidence.status(name, worst), [text[0].upper() + text[1:] for text in texts]


def _on(settings: Sequence[Setting]) -> str:
    servers = [column_title(one) for one in settings if one.name != GUIDE]
    places = [f"on {list_names(servers)}"] if servers else []
    places += ["with the tuning guide's settings"] * (len(servers) < len(settings))
    return ", and ".join(places)
