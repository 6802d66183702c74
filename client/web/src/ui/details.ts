/** The inspector's contents, from the mirror and from the answers to queries. */

import { css, withoutNamespace } from "../art/colours";
import { itemShapeOf } from "../art/item-shapes";
import type { ItemChoice } from "../control/selection";
import type { Mirror } from "../mirror/mirror";
import type { Player, Triple } from "../net/protocol";
import { mergeBoxSize } from "../scene/highlights";
import { counted, element, inWords, whole } from "./dom";

export interface ItemRecord {
  age: number;
  pickup_delay: number;
  target: string | null;
  components: string;
}
interface Slot {
  slot: number;
  item: string;
  count: number;
  components: string;
}
export interface Contents {
  slots?: Slot[];
  inventory?: Slot[];
  cooldown?: number;
}
export interface Explanation {
  merges: boolean;
  reasons: string[];
}

const AGELESS = -32768;
const NO_PICKUP = 32767;
const SLOTS_SHOWN_EMPTY = 9;

export function swatch(item: string): HTMLElement {
  const made = element("i", "swatch");
  made.style.background = css(itemShapeOf(item).colour);
  return made;
}

function heading(title: string, aside: string, ...before: HTMLElement[]): HTMLElement {
  return element("h2", {}, ...before, element("span", {}, title), element("small", {}, aside));
}

function facts(entries: Record<string, string | undefined>): HTMLElement {
  const rows = Object.entries(entries).flatMap(([name, value]) =>
    value === undefined ? [] : [element("dt", {}, name), element("dd", {}, value)],
  );
  return element("dl", {}, ...rows);
}

function spelled(place: Iterable<number>): string {
  return Array.from(place, (part) => part.toFixed(2)).join("  ");
}

export function itemDetails(
  mirror: Mirror,
  choice: ItemChoice,
  record?: ItemRecord,
  brief = false,
) {
  const row = mirror.items.find(choice.id);
  if (row < 0) {
    const removalCause = choice.removalCause
      ? inWords(choice.removalCause)
      : "Gone, or out of view";
    return [heading(removalCause, `#${choice.id}`)];
  }
  const { kind, count, place } = mirror.items.columns;
  const { item, name } = mirror.kinds[kind[row]];
  const title = heading(brief ? mirror.title(row) : name, `#${choice.id}`, swatch(item));
  if (brief) return [title];
  const { despawn_ticks: lifetime } = mirror.status.rules;
  const age = (ticks: number) =>
    ticks === AGELESS ? "never ages" : `${whole(ticks)} of ${whole(Number(lifetime))} ticks`;
  const delay = (ticks: number) =>
    ticks === NO_PICKUP || ticks < 0 ? "for ever" : ticks ? counted(ticks, "tick") : "none";
  const details = facts({
    Count: whole(count[row]),
    Age: record && age(record.age),
    "Pickup delay": record && delay(record.pickup_delay),
    Target: record && (record.target ?? "anyone"),
    Components: record && (record.components || "none"),
    "Merge box": mergeBoxSize(mirror.status).toArray().join(" × "),
    Position: spelled(place.subarray(3 * row, 3 * row + 3)),
  });
  return [title, details];
}

export function verdict({ merges, reasons }: Explanation): HTMLElement {
  return element(
    "div",
    `verdict ${merges ? "yes" : "no"}`,
    element("b", {}, merges ? "These merge" : "These do not merge"),
    ...reasons.map((reason) => element("p", {}, reason.charAt(0).toUpperCase() + reason.slice(1))),
  );
}

export function blockDetails(mirror: Mirror, cell: Triple, contents?: Contents): HTMLElement[] {
  const state = mirror.blocks.stateAt(...cell);
  const properties = Object.entries(state.properties).map(([key, value]) => [inWords(key), value]);
  const cooldown = contents?.cooldown;
  return [
    heading(inWords(withoutNamespace(state.block)), cell.join(" ")),
    ...(contents?.slots ? [slotList(contents.slots, state.slots)] : []),
    facts({
      ...Object.fromEntries(properties),
      Cooldown: cooldown === undefined ? undefined : counted(Math.max(cooldown, 0), "tick"),
    }),
  ];
}

export function playerDetails(player: Player | undefined, contents?: Contents): HTMLElement[] {
  if (!player) return [heading("Gone", "player")];
  return [
    heading(player.name, "player"),
    facts({
      Holds: counted(player.items, "item"),
      Magnet: player.magnet ? "on" : "off",
      Position: spelled(player.pos),
    }),
    ...(contents?.inventory?.length ? [slotList(contents.inventory, 0)] : []),
  ];
}

/** A small container shows its empty slots too. */
function slotList(slots: Slot[], size: number): HTMLElement {
  const small = size > 0 && size <= SLOTS_SHOWN_EMPTY;
  const shown = small
    ? Array.from({ length: size }, (_, index) => slots.find(({ slot }) => slot === index))
    : slots;
  const rows = (shown.length ? shown : [undefined]).map((stack) =>
    stack
      ? element(
          "li",
          { title: stack.components },
          swatch(stack.item),
          element("span", {}, inWords(withoutNamespace(stack.item))),
          element("b", {}, whole(stack.count)),
        )
      : element("li", "empty", element("i", "swatch"), "empty"),
  );
  return element("ul", "slots", ...rows);
}
