/** What a container, a minecart or a player holds. */

import { withoutNamespace } from "../art/colours";
import { swatch } from "./details";
import { counted, element, inWords, whole } from "./dom";

export interface Slot {
  slot: number;
  item: string;
  count: number;
  components: string;
  name?: string;
}

/** Slots in a row that are all empty, or all hold equal stacks. */
interface Run {
  first: number;
  last: number;
  stack?: Slot;
}

// A container of this size has a line for each slot.
const SMALL_SLOTS = 9;
const COMPONENTS_LENGTH_MAX = 300;

/** `size` is how many slots there are, or 0 to leave out the empty ones. */
export function slotList(slots: Slot[], size: number, names: Record<string, string> = {}) {
  const lines = runsOf(slots, size).map(({ first, last, stack }) => {
    const numbers = element("small", {}, first === last ? `${first}` : `${first}–${last}`);
    if (!stack) return element("li", "empty", numbers, element("span", {}, "empty"));
    const { item, count, components } = stack;
    const name = stack.name ?? names[item] ?? inWords(withoutNamespace(item));
    const times = first === last ? "" : `${last - first + 1} × `;
    return element(
      "li",
      {},
      numbers,
      element("span", {}, swatch(item), name),
      element("b", {}, times + whole(count)),
      ...(components ? [element("code", {}, components.slice(0, COMPONENTS_LENGTH_MAX))] : []),
    );
  });
  return element("ul", { className: "slots", ariaLabel: "Slots" }, ...lines);
}

/** Such as `1,730 items in 28 of 54 slots`. */
export function totalOf(slots: Slot[], size: number): string {
  const items = slots.reduce((sum, { count }) => sum + count, 0);
  return `${counted(items, "item")} in ${slots.length} of ${counted(size, "slot")}`;
}

function runsOf(slots: Slot[], size: number): Run[] {
  const numbers = size
    ? Array.from({ length: size }, (_, at) => at)
    : slots.map(({ slot }) => slot);
  const contentOf = (stack?: Slot) => String([stack?.item, stack?.count, stack?.components]);
  const joins = size === 0 || size > SMALL_SLOTS;
  const runs: Run[] = [];
  for (const number of numbers) {
    const stack = slots.find(({ slot }) => slot === number);
    const run = runs.at(-1);
    if (joins && run?.last === number - 1 && contentOf(run.stack) === contentOf(stack)) run.last++;
    else runs.push({ first: number, last: number, stack });
  }
  return runs;
}
