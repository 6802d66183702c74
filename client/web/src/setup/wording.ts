/** Rates and times in the panel's words. */

import { TICKS_PER_SECOND } from "../net/protocol";
import { counted, whole } from "../ui/dom";
import type { Rate, SetUpStatus } from "./status";

/** To three digits, as further ones would change with the seed. */
export function perHour(rate: number): string {
  return `${rate < 10 ? Number(rate.toPrecision(2)) : whole(Number(rate.toPrecision(3)))}/h`;
}

export function spellRate(rate: Rate | undefined): string {
  if (rate?.per_hour == null) return "no rate yet";
  const margin = rate.margin ? ` ± ${whole(Number(rate.margin.toPrecision(1)))}` : "";
  return perHour(rate.per_hour).replace("/h", `${margin}/h`);
}

/** Why there is no rate, or why the game's may differ. */
export function caveatOf(rate: Rate | undefined): string {
  return rate?.why_none ?? (rate?.incomplete ? `The game may differ: ${rate.incomplete}.` : "");
}

/** Over what time the rates are measured, or how long it is until they can be. */
export function describeWindow({ rates }: SetUpStatus, tick: number, frozen: boolean): string {
  if (!rates) return "";
  if (rates.flow) {
    const [first, last] = rates.flow.window;
    const ticks = `ticks ${whole(first)} to ${whole(last)}`;
    return `Measured over ${spellTime(last - first)} of game time, ${ticks}.`;
  }
  const left = spellTime(Math.max(rates.first_at - tick, TICKS_PER_SECOND));
  const stopped = frozen ? ", and the clock is stopped" : "";
  return `Too short to tell: a rate needs ${left} more of game time${stopped}.`;
}

function spellTime(ticks: number): string {
  const seconds = Math.round(ticks / TICKS_PER_SECOND);
  return seconds < 120
    ? counted(seconds, "second")
    : `${Number((seconds / 60).toPrecision(2))} minutes`;
}
