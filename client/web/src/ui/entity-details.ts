/** The inspector's contents for items, minecarts and players. */

import { withoutNamespace } from "../art/colours";
import type { ItemChoice } from "../control/selection";
import type { Mirror } from "../mirror/mirror";
import type { Minecart } from "../net/bodies";
import type { Player, Triple } from "../net/protocol";
import { mergeBoxSize } from "../scene/highlights";
import { facts, heading, swatch } from "./details";
import { counted, element, inWords, whole } from "./dom";
import { type Slot, slotList, totalOf } from "./slot-list";

export interface ItemRecord {
  age: number;
  pickup_delay: number;
  target: string | null;
  components: string;
}
export interface MinecartRecord {
  motion: Triple;
  enabled?: boolean;
  slots?: Slot[];
  item_names?: Record<string, string>;
}
export interface PlayerRecord {
  inventory: Slot[];
}
export interface Explanation {
  merges: boolean;
  reasons: string[];
}

const AGELESS = -32768;
const NO_PICKUP = 32767;
const MINECART_SLOTS: Record<string, number | undefined> = {
  "minecraft:hopper_minecart": 5,
  "minecraft:chest_minecart": 27,
};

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

export function minecartDetails(
  cart: Minecart | undefined,
  record?: MinecartRecord,
): HTMLElement[] {
  if (!cart) return [heading("Gone, or out of view", "minecart")];
  const size = MINECART_SLOTS[cart.type];
  const slots = size && record?.slots;
  return [
    heading(inWords(withoutNamespace(cart.type)), `#${cart.id}`),
    ...(slots
      ? [element("p", "total", totalOf(slots, size)), slotList(slots, size, record.item_names)]
      : []),
    facts({
      Holds: size && !slots ? counted(cart.items, "item") : undefined,
      Enabled: record?.enabled?.toString(),
      Motion: record && spelled(record.motion),
      Position: spelled(cart.pos),
    }),
  ];
}

export function playerDetails(player: Player | undefined, record?: PlayerRecord): HTMLElement[] {
  if (!player) return [heading("Gone", "player")];
  return [
    heading(player.name, "player"),
    facts({
      Holds: counted(player.items, "item"),
      Magnet: player.magnet ? "on" : "off",
      Position: spelled(player.pos),
    }),
    ...(record?.inventory.length ? [slotList(record.inventory, 0)] : []),
  ];
}
