"""The settings side by side: a row for each in the report, and the terminal's tables."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from clumpsim.core.text import counted
from clumpsim.rules import Rules
from clumpsim.sweep.comparison import STATUS, Verdict
from clumpsim.sweep.plan import Axes, Setting
from clumpsim.sweep.results import amount
from clumpsim.sweep.terminal import align
from clumpsim.sweep.tuning.candidates import BEYOND, TODAY, changes
from clumpsim.sweep.tuning.edits import in_own_terms
from clumpsim.sweep.tuning.evidence import Evidence
from clumpsim.sweep.tuning.farms import Farm
from clumpsim.sweep.tuning.portability import column_title
from clumpsim.sweep.tuning.recommendation import objection
from clumpsim.sweep.tuning.subject import MOD, Subject

_NAMED_MAX = 3  # farms in a row of the terminal's table


class Standing(NamedTuple):
    """A setting's row in the tables."""

    setting: Setting
    label: str
    style: str
    remark: str = ""


def standing_of_server(evidence: Evidence, setting: Setting) -> Standing:
    return Standing(setting, column_title(setting), _style(evidence, setting))


def standing_of_setting(
    subject: Subject, axes: Axes, evidence: Evidence, setting: Setting, choice: Setting | None
) -> Standing:
    if setting.is_baseline:
        return Standing(setting, setting.name, "baseline")
    rules, today, label, remarks = Rules(setting.rules), subject.today, setting.name, []
    if setting.name == TODAY:
        shown = list(axes) if subject.server == subject.advised_server else []
        remarks.append(in_own_terms(subject, {name: today[name] for name in shown}, ", "))
    else:
        on_another = rules["server"] != today["server"]
        changed = {name: rules[name] for name in axes if on_another or rules[name] != today[name]}
        label = in_own_terms(subject, changed or changes(today, rules), ", ")
    if setting is choice:
        return Standing(setting, label, "chosen", "recommended")
    if reason := objection(subject, setting):
        remarks.append(f"never recommended, as {reason}")
    return Standing(setting, label, _style(evidence, setting), "; ".join(filter(None, remarks)))


def _style(evidence: Evidence, setting: Setting) -> str:
    worst = max((one.found.verdict for one in evidence.harms(setting)), default=0)
    return "baseline" if setting.is_baseline else "harmful" if worst >= Verdict.UNSURE else "plain"


def _short_name(farm: Farm) -> str:
    if farm.site:
        return farm.site.where
    return farm.key.replace("_", " ") if farm.is_standard else farm.name


def table_of_settings(
    subject: Subject, evidence: Evidence, standings: Sequence[Standing], choice: Setting | None
) -> str:
    """The settings that are one change from the choice. The report has them all."""
    if not evidence.tested:
        return "No setting is recommended."
    plain, today, *others = standings
    centre = next((row for row in standings if row.setting is choice), today)
    rows = {plain.label: plain, today.label: today} | ({"recommended": centre} if choice else {})
    start = Rules(centre.setting.rules)
    for row in others:
        rules = Rules(row.setting.rules)
        if rules["server"] != start["server"]:
            rows[f"the mod, {row.label}"] = row
        elif len(changed := changes(start, rules)) == 1:
            rows[f"  but {in_own_terms(subject, changed)}"] = row
        elif changed and not choice and subject.server == MOD:
            rows[row.label] = row
    entities = [amount(evidence.entities(row.setting)) for row in rows.values()]
    table = align([["", *rows], ["entities", *entities]]).splitlines()
    remarks = ["", *(_in_brief(subject, evidence, row.setting) for row in rows.values())]
    return "\n".join(f"{a}  {b}".rstrip() for a, b in zip(table, remarks, strict=True))


def _in_brief(subject: Subject, evidence: Evidence, setting: Setting) -> str:
    harmed: dict[str, list[str]] = {}
    for harm in evidence.harms(setting):
        harmed.setdefault(STATUS[harm.found.verdict], []).append(_short_name(harm.farm))
    parts = []
    for status, names in harmed.items():
        if len(names) > _NAMED_MAX + 1:
            names[_NAMED_MAX:] = [counted(len(names) - _NAMED_MAX, "other")]
        parts.append(f"{status}: {', '.join(names)}")
    if not setting.is_baseline and objection(subject, setting):
        parts.append("wider than we advise" if setting.name == BEYOND else "never recommended")
    return "; ".join(parts if harmed else ["all work", *parts])


def table_of_servers(evidence: Evidence) -> str:
    settings, rows = evidence.settings, []
    for one in evidence.farms:
        rows.append([one.farm.label, *map(one.status, settings)])
        if not (one.farm.is_standard or one.farm.site):
            trials = [one.trials[setting] for setting in settings]
            rates = (amount(fmean(t.rates())) if t.rates() else "-" for t in trials)
            rows.append(["delivered/h", *rates])
            rows.append(["entities", *(amount(t.mean("mean_entities")) for t in trials)])
    return align(list(zip(["", *map(column_title, settings)], *rows, strict=True)))
