/** Plants and fire, which have no collision boxes. */

import type { BlockState } from "../../net/protocol";
import { byPattern, byPrefix, type Colour, DYES } from "../colours";
import { type BlockMaterial, blockMaterial, coralColour, LEAF } from "../materials";
import { type Part, part, post, upright } from "../parts";

const STEM = 0x58a23a;
const QUARTERS = [
  [4.3, 4.3],
  [11.7, 4.8],
  [4.8, 11.7],
  [11.5, 11.4],
];
// Leaves and fruit, and the height when ripe.
const CROPS: [names: RegExp, leaves: Colour, fruit: Colour, height: number][] = [
  [/^wheat$/, 0xc9b04a, 0xf0cf62, 13],
  [/^carrots$/, 0x4fae3d, 0xf58a24, 8],
  [/^potatoes$/, 0x5ca845, 0xd9b466, 7],
  [/^beetroots$/, 0x45963f, 0xb52f52, 7],
  [/^nether_wart$/, 0x8c2530, 0xb8323c, 7],
];
const BLOSSOMS: [names: RegExp, colour: Colour][] = [
  [/poppy|rose|torchflower/, 0xe8453c],
  [/dandelion|sunflower/, 0xffd83d],
  [/cornflower|orchid/, 0x5b8ff0],
  [/allium|lilac|peony|blossom/, 0xd18ae8],
  [/tulip|mushroom|fungus|daisy|bluet|lily_of/, 0xf5f1e6],
];
const GREENERY = /grass|fern|bush|sapling|kelp|cane|roots|sprouts|vine|stem|plant|crop|propagule/;

/** Whether the model is a plant that may stand a little off the middle of its cell. */
export function growsWild(name: string, state: BlockState): boolean {
  const plant = GREENERY.test(name) || Boolean(byPattern(BLOSSOMS, name));
  return plant && !state.boxes.length && !/^vine$|mushroom_/.test(name);
}

export function plantModel(name: string, { properties }: BlockState): Part[] | undefined {
  const crop = byPattern(CROPS, name);
  if (crop) {
    const [, leaves, fruit, ripeHeight] = crop;
    const ripeness = Number(properties.age) / (/beet|wart/.test(name) ? 3 : 7);
    return QUARTERS.flatMap(([x, z], index) => {
      const top = (0.25 + 0.75 * ripeness) * ripeHeight * (1 - 0.07 * index);
      const [lower, upper] = name === "wheat" ? [leaves, fruit] : [fruit, leaves];
      return [
        part(post(name === "wheat" ? 1.1 : 3.2, -1, 0.45 * top, x, z), lower),
        part(post(name === "wheat" ? 2.7 : 2.1, 0.45 * top, top, x, z), upper),
      ];
    });
  }
  const blossom = byPattern(BLOSSOMS, name);
  if (blossom) {
    const colour = byPrefix(DYES, name) ?? blossom[1];
    return [part(post(0.8, 0, 5.6), STEM), part(post(3.2, 5.6, 8), colour)];
  }
  if (/(^|_)fire$/.test(name)) {
    const flame = blockMaterial("plain", name === "fire" ? 0xff8a2b : 0x5fd8ef);
    return tufts({ ...flame, glows: true }, 4.4, 14);
  }
  const coral = coralColour(name);
  if (coral) return upright(properties.facing ?? "up", tufts(coral, 2.4, 7));
  if (/dead|dry/.test(name)) return tufts(0xa8854f, 1, 7);
  if (!GREENERY.test(name)) return undefined;
  return tufts(
    /grass/.test(name) ? 0x74b847 : LEAF,
    1.3,
    /kelp|cane|tall|vine/.test(name) ? 16 : 6.7,
  );
}

function tufts(look: Colour | BlockMaterial, width: number, height: number): Part[] {
  return QUARTERS.map(([x, z], index) =>
    part(post(width, 0, height * (1 - 0.16 * index), 3.2 + 0.6 * x, 3.2 + 0.6 * z), look),
  );
}
