import { Box3, type Ray, Vector3 } from "three";
import type { BlockState, Triple } from "../net/protocol";
import type { Blocks } from "./blocks";

export interface BlockHit {
  cell: Triple;
  state: BlockState;
  point: Vector3;
  distance: number;
}

/** The first collision box that a ray meets within `reach`, among the blocks that `stops` it. */
export function castRay(
  blocks: Blocks,
  ray: Ray,
  reach: number,
  stops: (state: BlockState) => boolean,
): BlockHit | null {
  if (!blocks.palette.length) return null;
  const start = ray.origin.toArray();
  const direction = ray.direction.toArray();
  const cell = start.map(Math.floor) as Triple;
  // How far along the ray it next crosses into another cell, on each axis.
  const crossings = direction.map((part, axis) =>
    part ? (cell[axis] + Number(part > 0) - start[axis]) / part : Number.POSITIVE_INFINITY,
  );
  for (let travelled = 0; travelled <= reach; ) {
    const state = blocks.stateAt(...cell);
    const point = state.boxes.length && stops(state) && entryPoint(ray, cell, state);
    if (point) {
      const distance = point.distanceTo(ray.origin);
      return distance <= reach ? { cell, state, point, distance } : null;
    }
    travelled = Math.min(...crossings);
    const axis = crossings.indexOf(travelled);
    cell[axis] += Math.sign(direction[axis]);
    crossings[axis] += 1 / Math.abs(direction[axis]);
  }
  return null;
}

function entryPoint(ray: Ray, cell: Triple, state: BlockState): Vector3 | undefined {
  const corner = new Vector3(...cell);
  return state.boxes
    .map((box) => new Box3().setFromArray(box).translate(corner))
    .flatMap((box) => ray.intersectBox(box, new Vector3()) ?? [])
    .sort((one, other) => one.distanceTo(ray.origin) - other.distanceTo(ray.origin))[0];
}
