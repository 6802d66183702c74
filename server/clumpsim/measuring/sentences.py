"""A flow in words."""

from collections.abc import Sequence

from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import spell_place
from clumpsim.measuring.model import TOTAL, Backup, Flow, FullStorage, Rate


def headline(flow: Flow) -> str:
    """The one thing to know: where the line backs up, or else its rate, or why it has none."""
    if flow["backups"] and not flow["only_spills"]:
        text = f"The line backs up: {' and '.join(map(_describe_backup, flow['backups']))}."
        if flow["rates"][TOTAL]["incomplete"]:
            text += " That may be only because a part of it is not simulated."
        return text
    return describe_rate(flow)


def describe_rate(flow: Flow, where: str = TOTAL) -> str:
    """A rate beside the inflow, with its caveat; or why there is none."""
    rate, inflow = flow["rates"][where], flow["inflow_per_hour"]
    only_loaded = where == TOTAL and "loaded" in flow and not rate["per_hour"]
    rate = flow["loaded"] if only_loaded else rate
    if rate["per_hour"] is None:
        subject = "No rate" if where == TOTAL else f"No rate at the {where} counter"
        beside = f" (the inflow is {_about(inflow)} an hour)" if inflow else ""
        text = f"{subject}{beside}. {rate['why_none']}"
    else:
        subject = "Delivered" if where == TOTAL else f"At the {where} counter"
        subject = "Loaded into boxes" if only_loaded else subject
        items = f"{_about(rate['per_hour'])} items an hour"
        if "margin" in rate:
            items += f", give or take {_about(rate['margin'], digits=1)}"
        supply = (
            "under full feed" if "full_feed" in flow else f"of an inflow of {_about(inflow or 0)}"
        )
        text = f"{subject}: {items}, {supply}."
    return text + _caveat(rate)


def warnings_about(flow: Flow) -> list[str]:
    """What qualifies the rates, beside the headline."""
    sentences = []
    if flow["only_spills"]:
        sentences.append(f"{_describe_backup(flow['backups'][0])}.")
    if "loaded" in flow and flow["loaded"]["per_hour"]:
        sentences.append("No filled box reaches storage.")
    if flow["destroyed_per_hour"]:
        sentences.append(f"{_about(flow['destroyed_per_hour'])} items an hour are destroyed.")
    if flow["full_storage"]:
        sentences.append(_describe_storage(flow["full_storage"], flow["window"][1]))
    return sentences


def describe_gauge_rates(rates: Sequence[Rate]) -> list[str]:
    return [
        f"No rate through gauge {number}. {rate['why_none']}"
        if rate["per_hour"] is None
        else f"Through gauge {number}: {_about(rate['per_hour'])} items an hour.{_caveat(rate)}"
        for number, rate in enumerate(rates, 1)
    ]


def describe_flow(flow: Flow) -> list[str]:
    """All of it, a sentence or two in each line, with the headline first."""
    lines, total = [headline(flow), describe_rate(flow)], flow["rates"][TOTAL]
    for where, rate in flow["rates"].items():
        if not total["why_none"] or rate["why_none"] != total["why_none"]:
            lines.append(describe_rate(flow, where))
    return list(dict.fromkeys(lines + warnings_about(flow)))


def _caveat(rate: Rate) -> str:
    reason = rate["incomplete"]
    return f" This is incomplete, and the game may differ: {reason}." if reason else ""


def _describe_backup(backup: Backup) -> str:
    items, place = f"{_about(backup['per_hour'])} items an hour", spell_place(backup["pos"])
    if backup["place"] == "ground":
        return f"{items} are left on the ground (most at {place})"
    return f"{items} build up on the way to storage (most in the {backup['block']} at {place})"


def _describe_storage(storage: FullStorage, now: int) -> str:
    name, tick = f"The {storage['block']} at {spell_place(storage['pos'])}", storage["tick"]
    remedy = f"--counter {spell_place(storage['pos'])} keeps it from filling."
    if "player" in storage:
        name, remedy = f"{storage['player']}'s inventory", "Collect with hoppers instead."
    if tick <= now:
        return f"{name} has been full since about tick {tick:,}. {remedy}"
    minutes = 60 * tick / TICKS_PER_HOUR
    return (
        f"{name} will be full at about tick {_about(tick)} (minute {minutes:,.0f}), "
        f"and a rate through it lasts only until then. {remedy}"
    )


def _about(number: float, digits: int = 3) -> str:
    """Rounded, as further digits would change with the seed."""
    return f"{float(f'{number:.{digits}g}'):,.0f}"
