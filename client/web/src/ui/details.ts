/** The pieces that the inspector's cards are made of. */

import { css } from "../art/colours";
import { itemShapeOf } from "../art/item-shapes";
import { element } from "./dom";

export function swatch(item: string): HTMLElement {
  const made = element("i", "swatch");
  made.style.background = css(itemShapeOf(item).colour);
  return made;
}

export function heading(title: string, aside: string, ...before: HTMLElement[]): HTMLElement {
  return element("h2", {}, ...before, element("span", {}, title), element("small", {}, aside));
}

export function facts(entries: Record<string, string | undefined>): HTMLElement {
  const rows = Object.entries(entries).flatMap(([name, value]) =>
    value === undefined ? [] : [element("dt", {}, name), element("dd", {}, value)],
  );
  return element("dl", {}, ...rows);
}
