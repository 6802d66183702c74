/** The inspector's contents for a block. The mirror has its states; the rest takes a query. */

import { withoutNamespace } from "../art/colours";
import type { Mirror } from "../mirror/mirror";
import { uncut } from "../mirror/rays";
import type { BlockState, Triple } from "../net/protocol";
import { facts, heading } from "./details";
import { counted, element, inWords } from "./dom";
import { type Slot, slotList, totalOf } from "./slot-list";

/** The answer to `data get block`. */
export interface BlockRecord {
  block: string;
  signal: { gives?: number; receives?: number; receives_above?: number; conducts?: number };
  scheduled_ticks: { delay: number; priority: number; fluid: boolean }[];
  usable?: boolean;
  slots?: Slot[];
  item_names?: Record<string, string>;
  other_half?: { pos: Triple; slots: Slot[]; first: boolean };
  cooldown?: number;
  frames?: { pos: Triple; name: string | null; reading: number; usable: boolean }[];
}

/** Something that the command `use` takes. */
export interface Use {
  verb: string;
  cell: Triple;
}

const VERBS: [blocks: RegExp, verb: string][] = [
  [/:lever$/, "Flip"],
  [/_button$/, "Press"],
  [/:note_block$/, "Tune"],
  [/:repeater$/, "Change delay"],
  [/:comparator$/, "Change mode"],
  [/:(?!iron_).*(door|fence_gate)$/, "Open or shut"],
];

/** Undefined if the cell lies outside the part of the world that the page has. */
function stateOf({ blocks, status: { region } }: Mirror, cell: Triple): BlockState | undefined {
  const isOutside = region && cell.some((at, axis) => at < region[axis] || at >= region[axis + 3]);
  return isOutside ? undefined : uncut(blocks).stateAt(...cell);
}

/** Just after a block was replaced, the last answer is still about the old one. */
function about(state: BlockState, record?: BlockRecord): BlockRecord | undefined {
  return record?.block.split("[")[0] === state.block ? record : undefined;
}

export function blockDetails(mirror: Mirror, cell: Triple, answer?: BlockRecord): HTMLElement[] {
  const state = stateOf(mirror, cell);
  if (!state) return [heading("Out of view", cell.join(" "))];
  const record = about(state, answer);
  const name = inWords(withoutNamespace(state.block));
  const isCutAway = cell[1] >= mirror.blocks.ceiling;
  const properties = Object.entries(state.properties).map(([key, value]) => [inWords(key), value]);
  return [
    heading(record?.other_half ? `Double ${name.toLowerCase()}` : name, cell.join(" ")),
    ...(isCutAway ? [element("p", "advice", "It lies above the cut, so it is not drawn.")] : []),
    ...(record ? contents(record, cell, state.slots) : []),
    facts({ ...(record && activity(record)), ...Object.fromEntries(properties) }),
  ];
}

/** The block's own use first, and then those of the item frames on it. */
export function usesOf(mirror: Mirror, cell: Triple, answer?: BlockRecord): Use[] {
  const state = stateOf(mirror, cell);
  if (!state) return [];
  const record = about(state, answer);
  const verb = VERBS.find(([blocks]) => blocks.test(state.block))?.[1] ?? (record?.usable && "Use");
  const frames = record?.frames?.filter((frame) => frame.usable) ?? [];
  return [
    ...(verb ? [{ verb, cell }] : []),
    ...frames.map(({ name, pos }) => ({ verb: `Turn ${name}`, cell: pos })),
  ];
}

function contents(record: BlockRecord, cell: Triple, size: number): HTMLElement[] {
  const { slots, item_names: names, other_half: other } = record;
  if (!slots) return [];
  if (!other) return [element("p", "total", totalOf(slots, size)), slotList(slots, size, names)];
  const own = { pos: cell, slots };
  return [
    element("p", "total", totalOf([...slots, ...other.slots], 2 * size)),
    ...(other.first ? [other, own] : [own, other]).flatMap((half, index) => [
      element("h3", {}, `${index ? "Second" : "First"} half, at ${half.pos.join(" ")}`),
      slotList(half.slots, size, names),
    ]),
  ];
}

function activity({ signal, scheduled_ticks: ticks, cooldown, frames }: BlockRecord) {
  const pending = ticks.map(({ delay, priority, fluid }) => {
    const kind = fluid ? ", of its fluid" : priority ? `, priority ${priority}` : "";
    return `in ${counted(delay, "tick")}${kind}`;
  });
  const shown = frames?.map(({ name, reading }) => `${name ?? "empty"}, signal ${reading}`);
  return {
    "Signal out": signal.gives?.toString(),
    "Signal in": signal.receives?.toString(),
    "Signal in, one up": signal.receives_above?.toString(),
    "Signal passed on": signal.conducts?.toString(),
    "Pending tick": pending.join("\n") || "none",
    Cooldown: cooldown === undefined ? undefined : counted(Math.max(cooldown, 0), "tick"),
    "Item frame": shown?.join("\n"),
  };
}
