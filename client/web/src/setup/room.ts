/** Finds the free space at a click, also above the cut, where blocks are hidden but still there. */

import { Box3, Vector3 } from "three";
import type { BlockStates } from "../mirror/rays";

/** The cell without a collision box at a point or just above it, unless a cube is in the way. */
export function freeCellAt(blocks: BlockStates, point: Vector3): Vector3 | null {
  const cell = point.clone().floor();
  for (let tries = 0; tries < 2; tries++, cell.y++) {
    const state = blocks.stateAt(cell.x, cell.y, cell.z);
    if (!state.boxes.length) return cell;
    if (state.cube) break;
  }
  return null;
}

/** How many free cells stand on each other from this one up, but no more than `most`. */
export function headroom(blocks: BlockStates, { x, y, z }: Vector3, most: number): number {
  let height = 1;
  while (height < most && !blocks.stateAt(x, y + height, z).boxes.length) height++;
  return height;
}

/** A free column of cells, widened by up to `reach` on each side for as long as it stays free. */
export function widened(blocks: BlockStates, foot: Vector3, height: number, reach: number): Box3 {
  let room = new Box3(foot.clone(), foot.clone().add(new Vector3(1, height, 1)));
  for (let step = 0; step < reach; step++) {
    for (const axis of ["x", "z"] as const) {
      for (const side of ["min", "max"] as const) {
        const wider = room.clone();
        wider[side][axis] += side === "min" ? -1 : 1;
        if (isFree(blocks, wider)) room = wider;
      }
    }
  }
  return room;
}

function isFree(blocks: BlockStates, { min, max }: Box3): boolean {
  for (let x = min.x; x < max.x; x++) {
    for (let y = min.y; y < max.y; y++) {
      for (let z = min.z; z < max.z; z++) if (blocks.stateAt(x, y, z).boxes.length) return false;
    }
  }
  return true;
}
