/** How far the blocks reach that were built, which are all but air and the endless floor. */

import { Box3, Vector3 } from "three";
import { FLOOR_Y } from "../net/protocol";
import { AIR, type Blocks, type Section, SIDE, sectionKey } from "./blocks";

// Sections belong to one structure if there is at most one between them.
const STEPS = [-2, -1, 0, 1, 2];

interface Built {
  box: Box3;
  blocks: number;
}

const known = new WeakMap<Section, Built>();

/** A box around the structure with the most blocks. It is empty if nothing was built. */
export function largestStructure(blocks: Blocks): Box3 {
  const columns = new Map<number, Built & { x: number; z: number }>();
  for (const section of blocks.sections.values()) {
    const [x, , z] = section.at;
    const built = builtIn(section, blocks.floor);
    if (!built.blocks) continue;
    const column = columns.get(sectionKey(x, 0, z)) ?? { x, z, box: new Box3(), blocks: 0 };
    columns.set(sectionKey(x, 0, z), add(column, built));
  }
  let largest: Built = { box: new Box3(), blocks: 0 };
  for (const [firstKey, first] of columns) {
    const structure = { box: new Box3(), blocks: 0 };
    const joined = [first];
    columns.delete(firstKey);
    for (const column of joined) {
      add(structure, column);
      const keys = STEPS.flatMap((x) =>
        STEPS.map((z) => sectionKey(column.x + x, 0, column.z + z)),
      );
      for (const key of keys) {
        const neighbour = columns.get(key);
        if (neighbour) joined.push(neighbour);
        columns.delete(key);
      }
    }
    if (structure.blocks > largest.blocks) largest = structure;
  }
  return largest.box;
}

/** A box around what was built in the sections that lie within `reach` of a place, sideways. */
export function builtNear(blocks: Blocks, { x, z }: Vector3, reach: number): Box3 {
  const box = new Box3();
  for (const section of blocks.sections.values()) {
    const [east, south] = [SIDE * (section.at[0] + 0.5) - x, SIDE * (section.at[2] + 0.5) - z];
    const isNear = Math.max(Math.abs(east), Math.abs(south)) <= reach + SIDE / 2;
    if (isNear) box.union(builtIn(section, blocks.floor).box);
  }
  return box;
}

function add<Sum extends Built>(sum: Sum, { box, blocks }: Built): Sum {
  sum.box.union(box);
  sum.blocks += blocks;
  return sum;
}

function builtIn(section: Section, floor: number | null): Built {
  let built = known.get(section);
  if (!built) {
    built = measure(section, floor);
    known.set(section, built);
  }
  return built;
}

function measure({ at, cells }: Section, floor: number | null): Built {
  const floorLayer = FLOOR_Y - SIDE * at[1];
  let [xs, ys, zs, blocks] = [0, 0, 0, 0]; // a bit for each coordinate that has a block
  for (let index = 0; index < cells.length; index++) {
    if (cells[index] === AIR || (cells[index] === floor && index >> 8 === floorLayer)) continue;
    xs |= 1 << (index & 15);
    ys |= 1 << (index >> 8);
    zs |= 1 << ((index >> 4) & 15);
    blocks++;
  }
  if (!blocks) return { box: new Box3(), blocks };
  const low = [xs, ys, zs].map((bits) => 31 - Math.clz32(bits & -bits));
  const high = [xs, ys, zs].map((bits) => 32 - Math.clz32(bits));
  const corner = new Vector3(...at).multiplyScalar(SIDE);
  return { box: new Box3().setFromArray([...low, ...high]).translate(corner), blocks };
}
