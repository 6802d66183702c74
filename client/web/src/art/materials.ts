import { Color } from "three";
import { byPattern, byPrefix, type Colour, DYES, shade, WOODS } from "./colours";
import type { Pattern } from "./patterns";

/** A block's colours and texture pattern. */
export interface BlockMaterial {
  top: Colour;
  side: Colour;
  pattern: Pattern;
  /** It gives light, and so is as bright in the shade. */
  glows?: boolean;
}

export const LEAF = 0x55a845;
const SOIL = 0x96694a;

// The first match counts. Sides are a darker top unless given.
const MATERIALS: [names: RegExp, pattern: Pattern, top: Colour, side?: Colour][] = [
  [/^grass_block/, "soft", 0x7dbd4e, SOIL],
  [/^dirt_path/, "soft", 0xd2b075, SOIL],
  [/^farmland/, "planks", 0x6e4a31, SOIL],
  [/^(podzol|mycelium)/, "rough", 0x7b6252, SOIL],
  [/^mud$/, "soft", 0x4a4448],
  [/dirt|^mud|_mud$/, "rough", SOIL],
  [/^soul_s/, "rough", 0x5f4a3d],
  [/red_sand/, "soft", 0xcf7a3c],
  [/sand|end_stone|bone_block|sponge/, "soft", 0xeddca6],
  [/^moss_|_moss|^vine$|azalea|^cactus$|lily_pad|dripleaf/, "leaves", 0x6ba33f],
  [/^cherry_leaves/, "leaves", 0xf0b5cf],
  [/^spruce_leaves/, "leaves", 0x3d7a52],
  [/leaves/, "leaves", 0x64b84a, LEAF],
  [/^blue_ice/, "ice", 0x86c0f2],
  [/(^|_)ice$/, "ice", 0xaed6f7],
  [/snow/, "soft", 0xf3f7fb, 0xe2ebf5],
  [/^heavy_weighted|^iron_(?!ore|chain)|^raw_iron/, "tile", 0xd9dce1],
  [/quartz(?!_ore)|diorite|calcite|mushroom_stem|^skeleton|^cake|_cake$|_egg$/, "tile", 0xece7df],
  [/^(hopper|.*cauldron|.*anvil|(iron_)?chain|heavy_core)$/, "plain", 0x6d7480, 0x555b66],
  [/^dropper$/, "plain", 0x7f8896],
  [/^dispenser$/, "plain", 0x8f8471],
  [/^observer$/, "plain", 0x454b58],
  [/^crafter$/, "plain", 0x7e9a94],
  [/^(blast_furnace|.*spawner|vault)$/, "tile", 0x666c78],
  [/^smoker$/, "tile", 0x74604c],
  [/^(furnace|.*piston.*)$/, "rough", 0x777a80],
  [/command_block|^structure_block|^jigsaw/, "plain", 0xb9805a],
  [/^(note_block|jukebox)$/, "planks", 0x70452f],
  [/^target$/, "plain", 0xf0e4d2],
  [/^ender_chest|^enchanting|^end_portal_frame|^dried_kelp/, "tile", 0x2f4540],
  [/^shulker_box$/, "plain", 0x9a6fa8],
  [/^scaffolding$/, "plain", 0xd9bd6a],
  [/^(barrel|composter)$/, "bark", 0x9c6f3e],
  [/^(trapped_)?chest|_table$|bookshelf|ladder|^bee|^loom|^lectern/, "planks", 0xbd8840],
  [/^melon$/, "stripes", 0x8cbf3f],
  [/pumpkin$|jack_o/, "stripes", 0xf0922b],
  [/^hay/, "stripes", 0xe6c04a],
  [/^slime/, "jelly", 0x7fd862],
  [/^honey_block/, "jelly", 0xf5a623],
  [/^honeycomb|^resin/, "tile", 0xe8922c],
  [/magma/, "leaves", 0xc4532a],
  [/^(sea_lantern|beacon|conduit|soul_lantern)$/, "tile", 0xc4f0ea],
  [/^pearlescent|^end_rod/, "tile", 0xf5e0f0],
  [/^verdant|^glow_lichen|^sea_pickle/, "tile", 0xb9e0b4],
  [/^shroomlight/, "leaves", 0xffa554],
  [/glowstone|lantern|lamp|froglight/, "tile", 0xffdc8a],
  [/^nether_portal/, "jelly", 0x9a3df0],
  [/^warped_(nylium|wart)/, "rough", 0x23857f],
  [/nether_?(rack|brick|wart)|nylium|^nether_.*_ore|^red_mushroom_block/, "rough", 0x823c3c],
  [
    /obsidian|^coal_block|netherite|sculk|^end_(portal|gateway)|^wither|^respawn/,
    "rough",
    0x2f2940,
  ],
  [/deepslate_(brick|tile)|blackstone_brick/, "bricks", 0x53555e],
  [/deepslate|blackstone|basalt|bedrock/, "rough", 0x53555e],
  [/^brick/, "bricks", 0xb5624c],
  [/prismarine|oxidized|weathered/, "rough", 0x62b3a2],
  [/^exposed|_exposed|dripstone|^ancient|^brown_mushroom_block|_head$/, "rough", 0x9c7f68],
  [/copper(?!_ore)|granite|^terracotta|_pot$|^potted|lightning_rod/, "rough", 0xbd7a5c],
  [/purpur|amethyst|^chorus/, "tile", 0xa981d1],
  [/gold_block|^light_weighted|^bell$/, "tile", 0xf9d248],
  [/^diamond_block/, "tile", 0x67e3dc],
  [/^emerald_block/, "tile", 0x3ecf72],
  [/^lapis_block/, "tile", 0x3057b8],
  [/^redstone_(block|wire)|^tnt/, "tile", 0xd6352b],
  [/^mossy/, "rough", 0x84977a],
  [/sulfur/, "rough", 0xd8cc62],
  [/cinnabar/, "rough", 0xa8483c],
  [/^(bamboo|cocoa)$/, "bark", 0x8ca03f],
  [/^candle$/, "plain", 0xeddca6],
  [/bricks?(_|$)/, "bricks", 0xa9abae],
  [/cobble|gravel|_ore$|andesite|tuff|clay/, "rough", 0x93959a],
  [/stone/, "tile", 0xa4a7ad],
];
const LIGHTS =
  /glowstone|(?<!o_)lantern|shroomlight|froglight|^(beacon|end_rod|glow_lichen|nether_portal)$/;
const CORALS: Record<string, Colour> = {
  dead: 0x8d8782,
  tube: 0x4468de,
  brain: 0xe070b0,
  bubble: 0xb040c0,
  fire: 0xd63c44,
  horn: 0xe6cf45,
};
const CLAY = 0x8f6650;

export function coralColour(name: string): Colour | undefined {
  return name.includes("coral") ? byPrefix(CORALS, name) : undefined;
}

/** Undefined for a block that we have no art for. */
export function materialOf(name: string): BlockMaterial | undefined {
  const dye = byPrefix(DYES, name);
  if (/glass|^barrier/.test(name)) {
    const tint = name === "tinted_glass" ? DYES.black : dye;
    return tint ? blockMaterial("stained", tint) : blockMaterial("glass", 0xe6f6ff);
  }
  if (dye && /(?<!glazed)_terracotta/.test(name)) {
    return blockMaterial("soft", new Color(dye).lerp(new Color(CLAY), 0.6).getHex());
  }
  if (dye && /wool|concrete|terracotta|carpet|bed$|shulker|candle|banner/.test(name)) {
    return blockMaterial(/concrete$|glazed/.test(name) ? "tile" : "soft", dye);
  }
  const wood = byPrefix(WOODS, name.replace("stripped_", ""));
  if (wood && !/leaves|nylium|wart/.test(name)) {
    const barked = /^(?!stripped).*_(log|wood|stem|hyphae|roots)$/.test(name);
    return barked ? blockMaterial("bark", ...wood) : blockMaterial("planks", wood[0]);
  }
  const coral = coralColour(name);
  if (coral) return blockMaterial("leaves", coral);
  const row = byPattern(MATERIALS, name);
  return row && { ...blockMaterial(row[1], row[2], row[3]), glows: LIGHTS.test(name) };
}

export function blockMaterial(
  pattern: Pattern,
  top: Colour,
  side = shade(top, 0.92),
): BlockMaterial {
  return { top, side, pattern };
}
