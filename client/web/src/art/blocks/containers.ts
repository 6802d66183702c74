/** Blocks that hold things. */

import { shade } from "../colours";
import { type BlockMaterial, blockMaterial } from "../materials";
import {
  CUBE,
  facing,
  type Model,
  type ModelTable,
  onSides,
  type Part,
  part,
  post,
  upright,
  WALL_SIDES,
  walls,
} from "../parts";
import { LOCKED } from "./wiring";

const SPOUT = 0xf0b43c;
const COMPOST_READY = 8;
const CAULDRON_FILLINGS: Record<string, BlockMaterial> = {
  water_cauldron: blockMaterial("plain", 0x35a5e8),
  lava_cauldron: { ...blockMaterial("leaves", 0xff8420), glows: true },
  powder_snow_cauldron: blockMaterial("soft", 0xf3f7fb),
};

/** Its spout is yellow, and so is the rim above it. Arrows show the way, and a locked one is violet. */
const hopper: Model = ({ facing: side, enabled }, material) => {
  const rim = enabled === "true" ? { ...material, top: 0xaab2bf } : blockMaterial("plain", LOCKED);
  const down = side === "down";
  const [front, back, ...flanks] = walls(2, 10, 16, rim);
  const sideways = {
    emblems: { west: "spoutAhead", east: "spoutAhead" },
    lengthwise: true,
  } as const;
  const bowl = down
    ? [front, back, ...flanks].map((wall, index) => ({
        ...wall,
        emblems: { [WALL_SIDES[index]]: "spoutBelow" },
      }))
    : [{ ...front, top: SPOUT }, back, ...flanks.map((wall) => ({ ...wall, ...sideways }))];
  return facing(down ? "north" : side, [
    ...bowl,
    part(post(12, 10, 11), 0x2c3038, {
      emblems: { up: down ? "roundMouth" : "arrow" },
      covered: WALL_SIDES,
    }),
    part(post(8, 4, 10), material, { covered: ["up"] }),
    part(down ? post(4, 0, 4) : [6, 4, 0, 10, 8, 4], SPOUT, { covered: [down ? "up" : "south"] }),
  ]);
};

/** The halves of a double chest meet, and share one latch. */
const chest: Model = ({ facing: side, type }, material, name) => {
  const [west, east] = [type === "right" ? 0 : 1, type === "left" ? 16 : 15];
  const latchAt = type === "left" ? 16 : type === "right" ? 0 : 8;
  const latch = name === "trapped_chest" ? 0xe0402f : name === "ender_chest" ? 0x58e0b0 : 0xe8ebf0;
  const covered: Part["covered"] = type === "left" ? ["east"] : type === "right" ? ["west"] : [];
  const lid = { ...material, top: shade(material.top, 1.1), side: shade(material.top, 1.04) };
  return facing(side, [
    part([west, 0, 1, east, 9, 15], material, { covered: [...covered, "up"] }),
    part([west, 9, 1, east, 10, 15], shade(material.side, 0.4), {
      covered: [...covered, "up", "down"],
    }),
    part([west, 10, 1, east, 14, 15], lid, { covered: [...covered, "down"] }),
    part([Math.max(latchAt - 1.5, 0), 7, 0, Math.min(latchAt + 1.5, 16), 12, 1], latch, {
      covered: [...covered, "south"],
    }),
  ]);
};

const barrel: Model = ({ facing: side, open }, material) =>
  upright(side, [
    part(CUBE, material, {
      emblems: { ...onSides("hoops"), up: open === "true" ? "lidOpen" : "lid", down: "rim" },
    }),
  ]);

const shulkerBox: Model = ({ facing: side }, material) =>
  upright(side, [
    part(CUBE, material, { emblems: { ...onSides("shell"), up: "panel", down: "rim" } }),
  ]);

/** Its level shows as the height of the compost, a number on that, and a gauge on each wall. */
const composter: Model = (properties, material) => {
  const level = Number(properties.level);
  const ready = level === COMPOST_READY;
  const height = 2 + (13 * Math.min(level, COMPOST_READY - 1)) / (COMPOST_READY - 1);
  const gauges = [
    part([6.5, 1, -0.2, 9.5, height, 16.2], ready ? 0xf7f3e4 : 0x7fc24a),
    part([-0.2, 1, 6.5, 16.2, height, 9.5], ready ? 0xf7f3e4 : 0x7fc24a),
  ];
  return [
    ...walls(2, 0, 16, material),
    part(post(12, 0, height + 0.4), ready ? 0xa9b88c : level ? 0x4f6128 : 0x4a3320, {
      emblems: { up: level || "none" },
      covered: WALL_SIDES,
    }),
    ...(level ? gauges : []),
  ];
};

const cauldron: Model = ({ level = "3" }, material, name) => {
  const filling = CAULDRON_FILLINGS[name];
  return [
    ...walls(2, 3, 16, material),
    part(post(12, 3, filling ? 6 + 3 * Number(level) : 4), filling ?? 0x2c3038, {
      covered: WALL_SIDES,
    }),
    ...[1.5, 14.5].flatMap((x) =>
      [1.5, 14.5].map((z) => part(post(3, 0, 3, x, z), material, { covered: ["up"] })),
    ),
  ];
};

const brewingStand: Model = (properties) => [
  part(post(14, 0, 2), 0x6d7480),
  part(post(2, 2, 14), 0xffb62e),
  ...[
    [12.5, 8],
    [4.5, 4],
    [4.5, 12],
  ].map(([x, z], slot) =>
    properties[`has_bottle_${slot}`] === "true"
      ? part(post(3.5, 2, 9, x, z), 0xd05fb8)
      : part(post(3.5, 2, 3, x, z), 0x2c3038),
  ),
];

export const CONTAINERS: ModelTable = [
  [/^hopper$/, hopper],
  [/(^|_)chest$/, chest],
  [/^barrel$/, barrel],
  [/shulker_box$/, shulkerBox],
  [/^composter$/, composter],
  [/cauldron$/, cauldron],
  [/^brewing_stand$/, brewingStand],
];
