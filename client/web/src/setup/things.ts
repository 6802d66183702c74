import { DYES } from "../art/colours";
import type { Box, Triple } from "../net/protocol";
import { inWords, whole } from "../ui/dom";
import type { Rate, SetUp, SetUpStatus } from "./status";

export const COLOURS = { drop: 0xffc94d, feed: 0x55e0cb, gauge: 0xb3a4ff, backedUp: 0xff3b2e };

/** One part of a set-up, as the scene and the panel show it. */
export interface Thing {
  type: "drop" | "feed" | "counter" | "gauge";
  name: string;
  colour: number;
  box: Box;
  /** The command that removes it. */
  removal: string;
  /** Whether it is a counter by wool, which is removed by changing that block. */
  byWool?: boolean;
  /** What a drop box or a feed brings an hour. */
  perHour?: number;
  /** What a counter or a gauge measures. */
  rate?: (status: SetUpStatus) => Rate | undefined;
  /** Its totals so far, in words. */
  totals?: (status: SetUpStatus) => string;
}

export function boxOfCell([x, y, z]: Triple): Box {
  return [x, y, z, x + 1, y + 1, z + 1];
}

export function middleCell(box: Box): Triple {
  return [0, 1, 2].map((axis) => Math.floor((box[axis] + box[axis + 3]) / 2)) as Triple;
}

/** The block in the middle of a box, such as `8 64 -2`. */
export function spellPlace(box: Box): string {
  return middleCell(box).join(" ");
}

export function thingsOf(setUp: SetUp | null): Thing[] {
  if (!setUp) return [];
  const drops = setUp.drops.map<Thing>(({ item, per_hour, box }, index) => ({
    type: "drop",
    name: `Drop box of ${item}`,
    colour: COLOURS.drop,
    box,
    removal: `drop remove ${index + 1}`,
    perHour: per_hour,
  }));
  const feeds = setUp.feeds.map<Thing>(({ item, per_hour, pos }, index) => ({
    type: "feed",
    name: `Feed of ${item}`,
    colour: COLOURS.feed,
    box: boxOfCell(pos),
    removal: `feed remove ${index + 1}`,
    perHour: per_hour,
    totals: ({ feeds }) => {
      const { offered = 0, accepted = 0 } = feeds?.[index] ?? {};
      return offered > accepted ? `${whole(offered - accepted)} refused` : "";
    },
  }));
  const counters = setUp.counters.map<Thing>(({ colour, pos, wool }) => ({
    type: "counter",
    name: `${inWords(colour)} counter`,
    colour: DYES[colour] ?? 0,
    box: boxOfCell(pos),
    // Concrete looks alike, and is as solid to redstone.
    removal: wool ? `setblock ${wool.join(" ")} ${colour}_concrete` : `counter ${colour} remove`,
    byWool: wool !== null,
    rate: ({ rates }) => rates?.flow?.counters[colour],
    totals: ({ counters }) => `${whole(counters[colour]?.items ?? 0)} counted`,
  }));
  const gauges = setUp.gauges.map<Thing>(({ box }, index) => ({
    type: "gauge",
    name: `Gauge ${index + 1}`,
    colour: COLOURS.gauge,
    box,
    removal: `gauge remove ${index + 1}`,
    rate: ({ rates }) => rates?.flow?.gauges[index],
    totals: ({ gauges }) => `${whole(gauges?.[index]?.items ?? 0)} counted`,
  }));
  return [...counters, ...gauges, ...feeds, ...drops];
}
