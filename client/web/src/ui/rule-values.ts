/** Rules' values as people type and read them. */

import type { Rule, RuleValue } from "../net/protocol";
import { readNumber } from "./typed-numbers";

// A comma that no item's name follows is part of a number.
const BETWEEN_ENTRIES = /,(?=[^,]*[:=])/;

export function spell(value: RuleValue): string {
  if (typeof value !== "object") return String(value);
  const entries = Object.entries(value).map(([item, number]) => `${item}:${number}`);
  return entries.join(",").replaceAll("minecraft:", "");
}

/** What was typed, as `gamerule` takes it. */
export function readValue(rule: Rule, typed: string): string {
  if (rule.type !== "table") return readNumber(typed.trim(), rule.type === "int");
  const entries = typed.replace(/[{}]|[,\s}]+$/g, "").split(BETWEEN_ENTRIES);
  const read = (entry: string) =>
    entry.replace(/([:=])\s*(\d[\d,._'’\s]*)$/, (_, sign, number) => {
      return sign + readNumber(number.trim(), true);
    });
  return `{${entries.map(read).join(",")}}`;
}
