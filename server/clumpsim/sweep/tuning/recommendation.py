"""What to change on a server, what that gains, and what a bolder step would break."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from clumpsim.core.text import counted, list_names
from clumpsim.idle_rules import effect_of
from clumpsim.measuring.old_piles import SETTLED_TICKS
from clumpsim.rules import Rules, Value
from clumpsim.sweep import mod
from clumpsim.sweep.advice import NEARLY_ALL, Tone, is_worthwhile
from clumpsim.sweep.comparison import TOLERANCE, Verdict
from clumpsim.sweep.plan import PLAIN_GAME, Setting
from clumpsim.sweep.results import amount
from clumpsim.sweep.tuning.candidates import BEYOND, changes
from clumpsim.sweep.tuning.edits import in_own_terms, key_name, key_value, lines_to_apply
from clumpsim.sweep.tuning.evidence import Evidence, Harm
from clumpsim.sweep.tuning.subject import MOD, Subject

_FARMS_NAMED_MAX = 3
_WITHOUT_THE_MOD = (
    "Without the mod, every farm that was tested works. With it, a hopper takes one item at a "
    "time, even if clumping is off."
)
_STANDARD_FARMS = "A standard farm is our own design, and stands for what players may yet build."


@dataclass(frozen=True)
class Recommendation:
    tone: Tone
    headline: str
    reasons: Sequence[str] = ()  # a paragraph each
    next_options: str = ""  # to add to the next command
    choice: Setting | None = None
    changes: Mapping[str, Value] = field(default_factory=dict)  # from today's rules
    lines: Sequence[str] = ()
    effects: Sequence[str] = ()  # of each change, and then of the next step
    rests_on: Sequence[Setting] = ()  # it is said of these that farms work under them


def recommend(
    subject: Subject, evidence: Evidence, repaired_elsewhere: Collection[str] = ()
) -> Recommendation:
    """Some farms, by name, may be repaired by lines for their own world."""
    if not evidence.tested:
        return nothing_tested(evidence)
    adviser = _Adviser(subject, evidence, repaired_elsewhere)
    advice = adviser.recommend()
    start = advice.choice or evidence.settings[1]
    return replace(advice, rests_on=[start, *adviser.wider_than(start)[:1]])


def nothing_tested(evidence: Evidence) -> Recommendation:
    problem = next(one.problem for one in evidence.untested if one.problem)
    return Recommendation("bad", problem.title, [problem.text], problem.options)


def objection(subject: Subject, setting: Setting) -> str:
    """Why a setting is never recommended, or nothing if it can be."""
    if setting.name == BEYOND:
        return "it only shows what a wider radius would do"
    rules = Rules(setting.rules)
    clumps = rules["server"] == MOD and rules["enable_clumping"]
    if clumps and rules["max_clump_size"] > mod.CLUMP_SIZE_MAX:
        return f"the game cannot save a clump above {mod.CLUMP_SIZE_MAX}"
    unset = [name for name in changes(subject.today, rules) if name not in subject.keys]
    if unset := [name for name in unset if name != "server"]:
        return f"no single line sets {' or '.join(unset)} on this server"
    return ""


def describe_harms(harms: Sequence[Harm], *, just_named: bool = True) -> str:
    """A single farm that was just named is not named again."""
    named = just_named and len(harms) == 1
    texts = (f"{harm.farm.name}: " * (not named) + harm.describe() for harm in _told(harms))
    return " ".join(f"{text[0].upper()}{text[1:]}." for text in texts)


def _told(harms: Sequence[Harm]) -> Sequence[Harm]:
    """Of many, only the first few. The tables have them all."""
    return harms if len(harms) <= _FARMS_NAMED_MAX + 1 else harms[:_FARMS_NAMED_MAX]


def _farms(harms: Sequence[Harm]) -> str:
    """The server's own by their places. Beside those, several standard ones are only counted."""
    own = [harm for harm in harms if harm.farm.site]
    places = [harm.farm.site.where for harm in _told(own) if harm.farm.site]
    others = [harm.farm.name for harm in harms if not harm.farm.site]
    if not own:
        return list_names(others)
    if len(own) > len(places):
        places.append(f"{len(own) - len(places):,} other places")
    yours = f"your farm{'s' * (len(own) > 1)} at {list_names(places)}"
    rest = counted(len(others), "standard farm") if len(others) > 1 else "".join(others)
    return f"{',' * (len(own) > 1)} and ".join(filter(None, (yours, rest)))


class _Adviser:
    def __init__(self, subject: Subject, evidence: Evidence, repaired: Collection[str]) -> None:
        self._subject, self._evidence, self._repaired = subject, evidence, repaired
        _, self._today, *_ = tried = evidence.settings
        self._rules = {setting: Rules(setting.rules) for setting in tried[1:]}
        self._by_effect = {effect_of(rules): one for one, rules in self._rules.items()}
        self._possible = [one for one in self._rules if not objection(subject, one)]
        self._has_own = any(not one.farm.is_standard for one in evidence.tested)
        self._safe = list(filter(self._is_safe, self._possible))

    def recommend(self) -> Recommendation:
        harms = self._evidence.harms(self._today)
        broken = [harm for harm in harms if harm.is_certain]
        unsavable = objection(self._subject, self._today)
        if harms and not (broken or unsavable):
            return self._undecided(harms)
        choice = self._choose()
        reasons = [describe_harms(harms, just_named=bool(broken))] if harms else []
        tone: Tone = "bad"
        if broken:
            headline = f"Today's settings break {_farms(broken)}"
            if all(harm.farm.is_standard for harm in harms):
                headline += ", but none of yours" * self._has_own
            if any(harm.farm.is_standard for harm in harms):
                reasons[0] += f" {_STANDARD_FARMS}"
        elif unsavable:
            headline = "Today's max_clump_size can lose items when the server restarts"
        elif choice is self._today:
            has_keys = self._subject.server == self._subject.advised_server
            tone, headline = "neutral", "Keep today's settings" if has_keys else "Leave the mod off"
        else:
            tone, headline = "good", self._name_the_change(choice or self._today)
        if self._subject.server == MOD and broken and self._left(choice or self._today):
            reasons.append(_WITHOUT_THE_MOD)
        if choice is None:
            reasons.append("No setting that was tried does better without harming a farm.")
            if not unsavable:
                return Recommendation(tone, headline, reasons)
            reasons.append(f"In any case, lower max_clump_size: {unsavable}.")
            cap = {"max_clump_size": mod.CLUMP_SIZE_MAX}
            lines = [mod.gamerule_line(*pair) for pair in cap.items()]
            return Recommendation(tone, headline, reasons, changes=cap, lines=lines)
        if choice is self._today:
            reasons.append(self._why_keep(bool(broken)))
            step, options = self._next_step(choice)
            return Recommendation(tone, headline, reasons, options, effects=step)
        reasons.append(self._sum_up(choice))
        after = self._rules[choice]
        changed = changes(self._subject.today, after)
        lines = lines_to_apply(self._subject, changed, after)
        step, options = self._next_step(choice)
        effects = [*self._effects(choice, changed), *step]
        return Recommendation(tone, headline, reasons, options, choice, changed, lines, effects)

    def _is_safe(self, setting: Setting) -> bool:
        """A broken farm that no setting is shown to repair must fare no worse than today."""
        for farm in self._evidence.tested:
            found, today = farm.shortfalls[setting], farm.shortfalls[self._today]
            harmed = (farm.shortfalls[one].verdict for one in self._possible)
            is_beyond_repair = today.verdict == Verdict.WORSE and all(harmed)
            if found.verdict and not (is_beyond_repair and found.share <= today.share + TOLERANCE):
                return False
        return True

    def _choose(self) -> Setting | None:
        """The least bold setting with nearly all of the gain, or else the nearest to today's."""
        if not self._safe:
            return None
        entities = self._evidence.entities
        nearest = min(self._safe, key=self._distance)
        best_gain = entities(nearest) - min(map(entities, self._safe))
        if not is_worthwhile(best_gain, entities(nearest)):
            return nearest
        limit = entities(nearest) - NEARLY_ALL * best_gain
        enough = [one for one in self._safe if entities(one) <= limit]
        return min(enough, key=lambda one: (self._radius(one), self._distance(one), entities(one)))

    def _radius(self, setting: Setting) -> float:
        return float(self._rules[setting]["merge_radius"])

    def _distance(self, setting: Setting) -> tuple[int, float]:
        changed = changes(self._subject.today, self._rules[setting])
        return len(changed), abs(self._radius(setting) - self._radius(self._today))

    def _undecided(self, harms: Sequence[Harm]) -> Recommendation:
        return Recommendation(
            "bad",
            f"These runs cannot tell whether today's settings harm {_farms(harms)}",
            [f"{describe_harms(harms)} Sweep again with:"],
            self._to_settle(self._today, harms[0]),
        )

    def _to_settle(self, setting: Setting, harm: Harm) -> str:
        farm = next(one for one in self._evidence.tested if one.farm is harm.farm)
        if harm.found.verdict == Verdict.UNSURE:
            return f"--seeds {4 * farm.farm.seeds}"
        ticks = SETTLED_TICKS if farm.trials[setting].old_pile else 2 * harm.farm.scenario.ticks
        return f"--ticks {ticks}"

    def _name_the_change(self, choice: Setting) -> str:
        rules = self._rules[choice]
        if self._subject.server != rules["server"]:
            return f"The Item Clumps mod would help, with merge_radius {rules['merge_radius']}"
        return f"Use {in_own_terms(self._subject, changes(self._subject.today, rules))}"

    def _why_keep(self, is_broken: bool) -> str:
        entities = self._evidence.entities
        now, best = entities(self._today), min(map(entities, self._safe))
        if is_broken and self._repaired:
            left = self._left(self._today)
            rest = f" No setting that was tried repairs {_farms(left)}." if left else ""
            return f"The cause lies in a world's own settings, which the lines below change.{rest}"
        if is_broken:
            return "No setting that was tried repairs that, so nothing is recommended."
        gain = f"the best leaves {amount(best)}, which is too small a gain"
        if amount(best) == amount(now):
            gain = "none leaves fewer"
        harmless = "the settings that harm no farm"
        if any(one.name == BEYOND for one in self._rules):
            harmless += f", up to {self._name_radius(max(self._possible, key=self._radius))}"
        return (
            "Every farm that was tested works today, and nothing is gained by a change. They hold "
            f"{amount(now)} entities on average; of {harmless}, {gain}."
        )

    def _left(self, setting: Setting) -> list[Harm]:
        return [one for one in self._evidence.harms(setting) if one.farm.name not in self._repaired]

    def _sum_up(self, choice: Setting) -> str:
        after, now, plain = map(self._evidence.entities, (choice, self._today, PLAIN_GAME))
        result = "every farm that was tested keeps up with the plain game"
        if left := self._left(choice):
            result = f"no farm fares worse, but no setting that was tried repairs {_farms(left)}"
        return (
            f"With the lines below, {result}. The farms then hold {amount(after)} entities on "
            f"average, against {amount(now)} today and {amount(plain)} in the plain game."
        )

    def _effects(self, choice: Setting, changed: Mapping[str, Value]) -> Iterator[str]:
        """Each change is judged against the same setting without it, or else by itself."""
        subject, rules = self._subject, self._rules[choice]
        for name, value in changed.items() if "server" not in changed else ():
            old = subject.today[name]
            without = self._by_effect.get(effect_of(rules.with_rule(name, old)))
            alone = self._by_effect.get(effect_of(subject.today.with_rule(name, value)))
            if name == "max_clump_size" and subject.server == MOD and old > mod.CLUMP_SIZE_MAX:
                gain = "lets every clump be saved"
            elif without:
                gain = self._compare(without, choice)
            elif alone:
                gain = self._compare(self._today, alone)
            else:
                continue
            values = (key_value(subject, name, one) for one in (old, value))
            yield "{} from {} to {} {}.".format(key_name(subject, name), *values, gain)

    def _compare(self, before: Setting, after: Setting) -> str:
        still = {harm.farm.name for harm in self._evidence.harms(after)}
        saved = [harm for harm in self._evidence.harms(before) if harm.farm.name not in still]
        old, new = map(self._evidence.entities, (before, after))
        sure = [harm for harm in saved if harm.is_certain]
        verb = "keeps" if sure else "may keep"
        parts = [f"{verb} {_farms(sure or saved)} working"] if saved else []
        if round(share := abs(new - old) / max(old, 1), 2) or not saved:
            more = "more" if new > old else "fewer"
            parts.append(f"leaves {share:.0%} {more} entities ({amount(new)}, not {amount(old)})")
        return ", and ".join(parts)

    def wider_than(self, start: Setting) -> list[Setting]:
        """The same with each wider radius; for the plain game, each radius of the mod."""
        rules = self._rules[start]
        if rules["server"] == MOD and not rules["enable_clumping"]:
            return []
        if rules["server"] != self._subject.advised_server:
            return sorted((one for one in self._possible if one is not start), key=self._radius)
        radii = sorted({one["merge_radius"] for one in self._rules.values()})
        wider = (rules.with_rule("merge_radius", r) for r in radii if r > self._radius(start))
        found = (self._by_effect.get(effect_of(one)) for one in wider)
        return [setting for setting in found if setting and setting is not start]

    def _next_step(self, start: Setting) -> tuple[list[str], str]:
        """The first wider radius that harms a farm, and the first that harms one of the server's.

        With them come the options that would settle a doubt.
        """
        rules, ladder = self._rules[start], self.wider_than(start)
        if rules["server"] == MOD and not rules["enable_clumping"]:
            return [], ""
        if not ladder:
            return ["No wider radius was tried."] * ("merge_radius" in self._subject.keys), ""
        known = {harm.farm.name for harm in self._evidence.harms(start)}
        texts: list[str] = []
        for steps, setting in enumerate(ladder):
            harms = [one for one in self._evidence.harms(setting) if one.farm.name not in known]
            harms = [one for one in harms if not (texts and one.farm.is_standard)]
            if not harms:
                continue
            step = f"{'A later' if steps else 'The next'} step, {self._name_radius(setting)}"
            step += " with the mod" * (rules["server"] != self._rules[setting]["server"])
            if not (broken := [harm for harm in harms if harm.is_certain]):
                text = f"{step}, may harm {_farms(harms)}. {describe_harms(harms)} To tell, add:"
                return [*texts, text], self._to_settle(setting, harms[0])
            texts.append(f"{step}, would break {_farms(broken)}. {describe_harms(broken)}")
            if not (self._has_own and broken[0].farm.is_standard):
                return texts, ""
        which = "a farm of yours" if texts else "another farm" if known else "a farm"
        widest = self._name_radius(ladder[-1])
        return [*texts, f"No wider radius that was tried, up to {widest}, breaks {which}."], ""

    def _name_radius(self, setting: Setting) -> str:
        return in_own_terms(self._subject, {"merge_radius": self._rules[setting]["merge_radius"]})
