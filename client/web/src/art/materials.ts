import { byPattern, byPrefix, type Colour, DYES, shade, WOODS } from "./colours";
import type { Pattern } from "./patterns";

/** A block's colours and texture pattern. */
export interface BlockMaterial {
  top: Colour;
  side: Colour;
  pattern: Pattern;
}

export const LEAF = 0x55a845;
const SOIL = 0x96694a;

// The first match counts. Sides are a darker top unless given.
const MATERIALS: [names: RegExp, pattern: Pattern, top: Colour, side?: Colour][] = [
  [/^grass_block/, "soft", 0x7dbd4e, SOIL],
  [/^dirt_path/, "soft", 0xd2b075, SOIL],
  [/^farmland/, "planks", 0x6e4a31, SOIL],
  [/^(podzol|mycelium)/, "rough", 0x7b6252, SOIL],
  [/dirt|^mud/, "rough", SOIL],
  [/^soul_s/, "rough", 0x5f4a3d],
  [/red_sand/, "soft", 0xcf7a3c],
  [/sand|end_stone|bone_block|sponge/, "soft", 0xeddca6],
  [/^moss|azalea|^cactus$|lily_pad|dripleaf/, "leaves", 0x6ba33f],
  [/^cherry_leaves/, "leaves", 0xf0b5cf],
  [/^spruce_leaves/, "leaves", 0x3d7a52],
  [/leaves/, "leaves", 0x64b84a, LEAF],
  [/^blue_ice/, "ice", 0x86c0f2],
  [/(^|_)ice$/, "ice", 0xaed6f7],
  [/snow/, "soft", 0xf3f7fb, 0xe2ebf5],
  [/quartz|diorite|calcite|^iron_/, "tile", 0xe3e1dd],
  [/^(hopper|cauldron|.*anvil)$/, "plain", 0x6d7480, 0x555b66],
  [/^(dropper|dispenser|observer|furnace|.*piston.*)$/, "tile", 0x8b8f96],
  [/chest|barrel|composter|crafting|bookshelf|ladder/, "planks", 0xbd8840],
  [/^melon$/, "stripes", 0x8cbf3f],
  [/pumpkin$|jack_o/, "stripes", 0xf0922b],
  [/^hay/, "stripes", 0xe6c04a],
  [/^slime/, "tile", 0x8ada6e],
  [/^honey/, "tile", 0xf5b336],
  [/magma/, "leaves", 0xc4532a],
  [/glowstone|lantern|lamp|shroomlight|froglight/, "tile", 0xffdc8a],
  [/nether_?(rack|brick|wart)|nylium/, "rough", 0x823c3c],
  [/obsidian|^coal_block|netherite|sculk/, "rough", 0x2f2940],
  [/deepslate|blackstone|basalt|bedrock/, "rough", 0x53555e],
  [/^brick/, "bricks", 0xb5624c],
  [/prismarine|oxidized|weathered/, "rough", 0x62b3a2],
  [/copper|granite|^terracotta/, "rough", 0xbd7a5c],
  [/purpur|amethyst/, "tile", 0xa981d1],
  [/^gold_block/, "tile", 0xf9d248],
  [/^diamond_block/, "tile", 0x67e3dc],
  [/^emerald_block/, "tile", 0x3ecf72],
  [/^lapis_block/, "tile", 0x3057b8],
  [/^redstone_(block|wire)|^tnt/, "tile", 0xd6352b],
  [/bricks?(_|$)/, "bricks", 0xa9abae],
  [/cobble|gravel|_ore$|andesite|tuff|clay/, "rough", 0x93959a],
  [/stone/, "tile", 0xa4a7ad],
];

/** Undefined for a block that we have no art for. */
export function materialOf(name: string): BlockMaterial | undefined {
  const dye = byPrefix(DYES, name);
  if (/glass|^barrier/.test(name)) return blockMaterial("glass", dye ?? 0xe6f6ff);
  if (dye && /wool|concrete|terracotta|carpet|bed$|shulker|candle|banner/.test(name)) {
    return blockMaterial("soft", dye);
  }
  const wood = byPrefix(WOODS, name.replace("stripped_", ""));
  if (wood && !/leaves|nylium/.test(name)) {
    const barked = /^(?!stripped).*_(log|wood|stem|hyphae)$/.test(name);
    return barked ? blockMaterial("bark", ...wood) : blockMaterial("planks", wood[0]);
  }
  const row = byPattern(MATERIALS, name);
  return row && blockMaterial(row[1], row[2], row[3]);
}

export function blockMaterial(
  pattern: Pattern,
  top: Colour,
  side = shade(top, 0.92),
): BlockMaterial {
  return { top, side, pattern };
}
