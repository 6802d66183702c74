import type { Triple } from "../net/protocol";
import { byPattern, byPrefix, type Colour, DYES, hashedColour, withoutNamespace } from "./colours";
import { materialOf } from "./materials";

/** Each shape is a cube, with its scale on each axis and its largest tilt in radians. */
export const SHAPES = {
  block: [1, 1, 1, 0.25],
  lump: [0.92, 0.85, 0.92, 0.9],
  gem: [0.78, 1.15, 0.78, 1.1],
  bar: [1.4, 0.55, 0.72, 0.35],
  slice: [1.05, 0.62, 1.05, 0.8],
  rod: [1.35, 0.66, 0.66, 0.7],
} satisfies Record<string, [...Triple, number]>;

type Shape = keyof typeof SHAPES;

// The first match counts.
const ITEM_SHAPES: [names: RegExp, colour: Colour, shape: Shape][] = [
  [/^diamond(?!_block|_ore)/, 0x3ff0e0, "gem"],
  [/^emerald$/, 0x22d964, "gem"],
  [/^amethyst_shard|^chorus|shulker_shell/, 0xb671f7, "gem"],
  [/^lapis_lazuli|^heart_of/, 0x2f6df0, "gem"],
  [/^quartz$|ghast_tear|nether_star/, 0xfaf3ec, "gem"],
  [/^prismarine_(shard|crystals)/, 0x7fdcc6, "gem"],
  [/^(raw_)?gold(?!_block|_ore)|^totem/, 0xffcb2e, "bar"],
  [/^(raw_)?iron(?!_block|_ore)/, 0xdfe3ea, "bar"],
  [/^copper_ingot|^raw_copper$|^brick$/, 0xe6824f, "bar"],
  [/^netherite_(?!block)/, 0x574a52, "bar"],
  [/^redstone$|^apple|spider_eye|berries|^poppy/, 0xf0322e, "lump"],
  [/coal$|^flint|ink_sac/, 0x33343c, "lump"],
  [/^ender_(pearl|eye)/, 0x1fa88c, "lump"],
  [/^slime_ball/, 0x86e060, "lump"],
  [/^gunpowder/, 0x73777f, "lump"],
  [/^glowstone_dust|^blaze|magma_cream|honeycomb/, 0xffb62e, "rod"],
  [/^wheat$|^bread/, 0xf7cb45, "rod"],
  [/^carrot|tropical_fish/, 0xff7f1f, "rod"],
  [/potato|^egg$|nautilus/, 0xe8c483, "lump"],
  [/^beetroot$|^nether_wart$/, 0xcc2a62, "lump"],
  [/melon_slice/, 0xff5c57, "slice"],
  [/^rotten_flesh|^leather|rabbit_hide/, 0xb85f38, "slice"],
  [/beef|pork|mutton|chicken|^rabbit$|salmon|^cod$/, 0xf08d85, "slice"],
  [/^bone(?!_block)|^string|^feather|^sugar$|^paper|^snowball/, 0xf7f3e4, "rod"],
  [/^stick|^arrow|^bow$/, 0xa87a45, "rod"],
  [/seeds|sapling|^sugar_cane|^bamboo$|^kelp/, 0x7ccf48, "rod"],
];

export interface ItemShape {
  colour: Colour;
  /** An index into SHAPES. */
  shape: number;
}

/** How an item of this id is drawn. */
export function itemShapeOf(item: string): ItemShape {
  const name = withoutNamespace(item);
  const itemShape = (colour: Colour, shape: Shape) => ({
    colour,
    shape: Object.keys(SHAPES).indexOf(shape),
  });
  const row = byPattern(ITEM_SHAPES, name);
  if (row) return itemShape(row[1], row[2]);
  const material = materialOf(name);
  if (material)
    return itemShape(material.pattern === "bark" ? material.side : material.top, "block");
  return itemShape(byPrefix(DYES, name) ?? hashedColour(item, 0.72), "lump");
}

/** About half the width, and half the height, of the pile that is drawn for a count. */
export function pileRadius(count: number): number {
  return 0.17 + 0.06 * Math.log2(count);
}
