/** What each tool would place at a click, and the command that does it. */

import { Box3, Vector3 } from "three";
import { withoutNamespace } from "../art/colours";
import type { BlockHit, BlockStates } from "../mirror/rays";
import { type Box, ITEM_SIZE } from "../net/protocol";
import { freeCellAt, headroom, widened } from "./room";
import { boxOfCell, COLOURS, spellPlace } from "./things";

export type Tool = "burst" | "drop" | "feed" | "counter" | "gauge";

export const TOOLS: Record<Tool, { name: string; colour: number; target: string }> = {
  burst: { name: "Drop", colour: COLOURS.drop, target: "where a burst should fall" },
  drop: { name: "Drop box", colour: COLOURS.drop, target: "where a farm's items should fall" },
  feed: { name: "Feed", colour: COLOURS.feed, target: "the hopper or container to feed" },
  counter: { name: "Counter", colour: 0xffffff, target: "the hopper or container to count at" },
  gauge: { name: "Gauge", colour: COLOURS.gauge, target: "a block that items pass over" },
};

export interface Settings {
  /** As the tool's command takes them. */
  items: string;
  /** The entities of a burst, or the items an hour; NaN if what was typed is no such number. */
  amount: number;
  /** In blocks. */
  width: number;
}

export type Plan = { box: Box; command: string } | { refusal: string };

const BURST = { reach: 2.5, height: 6, speed: 0.08 };
const DROP_BOX_HEIGHT = 0.5;
const NUDGE = 0.001;

/** `point` is where the click ends if it hits no block. */
export function planFor(
  tool: Tool,
  settings: Settings,
  blocks: BlockStates,
  hit: BlockHit | null,
  point: Vector3 | null,
): Plan {
  if (tool === "drop" || tool === "feed") {
    if (!settings.items) return { refusal: "Name an item first, such as bone." };
    if (!(settings.amount > 0)) return { refusal: "The rate is a number above 0, such as 9,000." };
  }
  if (tool === "feed" || tool === "counter") return onContainer(tool, settings, hit);
  const before = hit ? new Vector3(...hit.face).multiplyScalar(NUDGE).add(hit.point) : point;
  if (!before) return { refusal: "There is only sky there." };
  const foot = freeCellAt(blocks, before);
  if (!foot)
    return { refusal: "There is no room there: a block is in the way, perhaps above the cut." };
  if (tool === "burst") return burst(settings, blocks, before, foot);
  const room = widened(blocks, foot, 1, (settings.width - 1) / 2);
  if (tool === "gauge") {
    room.min.y = Math.floor(before.y); // on a slab or a hopper, items move within its own cell
    return withBox(room, (corners) => `gauge add ${corners}`);
  }
  keepOffWalls(room).max.y = foot.y + DROP_BOX_HEIGHT;
  return withBox(room, (corners) => `drop add ${settings.items} ${settings.amount} ${corners}`);
}

/** Such as `oak planks`. */
export function nameOf({ state }: BlockHit): string {
  return withoutNamespace(state.block).replaceAll("_", " ");
}

function onContainer(tool: "feed" | "counter", settings: Settings, hit: BlockHit | null): Plan {
  if (!hit?.state.slots) {
    const found = hit ? `that is ${nameOf(hit)}` : "there is no block there";
    return { refusal: `A ${tool} needs a hopper or another container, and ${found}.` };
  }
  const box = boxOfCell(hit.cell);
  const offer = tool === "feed" ? `${settings.items} ${settings.amount} ` : "";
  return { box, command: `${tool} add ${offer}${spellPlace(box)}` };
}

/** It falls from the upper half of the free space, and stays within the walls. */
function burst(settings: Settings, blocks: BlockStates, point: Vector3, foot: Vector3): Plan {
  const height = headroom(blocks, foot, BURST.height);
  const lift = Math.floor(height / 2);
  const start = foot.clone().setY(foot.y + lift);
  const room = keepOffWalls(widened(blocks, start, height - lift, Math.ceil(BURST.reach)));
  const around = new Box3(point.clone(), point.clone());
  room.intersect(around.expandByVector(new Vector3(BURST.reach, 2 * BURST.height, BURST.reach)));
  const { items, amount } = settings;
  return withBox(room, (corners) => `scatter ${items} ${amount} ${corners} speed=${BURST.speed}`);
}

/** Leaves the positions at which a whole item is inside. */
function keepOffWalls(room: Box3): Box3 {
  room.expandByVector(new Vector3(-ITEM_SIZE / 2, 0, -ITEM_SIZE / 2)).max.y -= ITEM_SIZE;
  return room;
}

function withBox({ min, max }: Box3, command: (corners: string) => string): Plan {
  const box = [...min.toArray(), ...max.toArray()].map((part) => Number(part.toFixed(3))) as Box;
  return { box, command: command(box.join(" ")) };
}
