"""Worlds that set some of the server's keys for themselves."""

from collections.abc import Mapping
from dataclasses import replace

from clumpsim.importers.installation.detected import DetectedServer, Origin
from clumpsim.rules import Value
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.outputs import Presentation
from clumpsim.sweep.tuning.recommendation import Recommendation, recommend
from clumpsim.sweep.tuning.subject import Subject


def own_keys(subject: Subject, world: DetectedServer) -> dict[str, Origin]:
    """Those that a change to the main world's lines does not reach."""
    main = subject.own_files
    if main is None:
        return {}
    return {name: one for name, one in world.origins.items() if one != main.origins.get(name)}


def own_rules(subject: Subject, world: DetectedServer) -> dict[str, Value]:
    """The values that a world keeps under any setting of this server's, with that server."""
    main = subject.files
    if main is None or subject.own_files is None:
        return {}
    today, usual = replace(subject, files=world).today, subject.today
    keys = own_keys(subject, world)
    kept = {name: value for name, value in today.items() if name in keys or value != usual[name]}
    return {"server": main.name, **kept} if kept else {}


def subject_for_world(
    subject: Subject, changes: Mapping[str, Value], world: DetectedServer
) -> Subject:
    """As it stands once the lines that it shares with the main world are changed."""
    keys = frozenset(own_keys(subject, world))
    shared = {name: value for name, value in changes.items() if name not in keys}
    return Subject(subject.name, world, {**subject.named, **shared}, keys)


def joined(
    subject: Subject, evidence: Evidence, by_world: Mapping[str, Presentation]
) -> Recommendation:
    """The main world's advice, with the lines for the others."""
    changing = {title: view for title, view in by_world.items() if view.advice.choice}
    repaired = {
        name
        for view in changing.values()
        for name in view.evidence.by_name
        if not view.evidence.harm_to(name, view.outcome)
    }
    advice = recommend(subject, evidence, repaired)
    lines, effects = list(advice.lines), list(advice.effects)
    for title, view in by_world.items():
        lines += view.advice.lines
        effects += (f"In {title}, {_in_a_sentence(effect)}" for effect in view.advice.effects)
    if changing and advice.tone == "neutral":
        title, view = next(iter(changing.items()))
        reason = f"Only settings that apply to {' and '.join(changing)} alone are worth a change."
        headline = f"{view.advice.headline} in {title}"
        advice = replace(advice, tone="good", headline=headline, reasons=[reason])
    options = (view.advice.next_options for view in by_world.values())
    next_options = advice.next_options or next(filter(None, options), "")
    return replace(advice, lines=lines, effects=effects, next_options=next_options)


def _in_a_sentence(text: str) -> str:
    return text[0].lower() + text[1:]
