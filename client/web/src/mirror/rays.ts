import { Box3, type Ray, Vector3 } from "three";
import type { BlockState, Box, Triple } from "../net/protocol";
import { type Blocks, cellIndex } from "./blocks";

export interface BlockHit {
  cell: Triple;
  state: BlockState;
  point: Vector3;
  distance: number;
  /** The step out of the face that was hit, such as [0, 1, 0] for a top. */
  face: Triple;
}

export type BlockStates = Pick<Blocks, "palette" | "stateAt">;

/** The blocks as the world has them, also above the cut. */
export function uncut(blocks: Blocks): BlockStates {
  const { palette } = blocks;
  return {
    palette,
    stateAt: (x, y, z) => palette[blocks.cellsOf(x >> 4, y >> 4, z >> 4)[cellIndex(x, y, z)]],
  };
}

/** The first collision box that a ray meets within `reach`, among the blocks that `stops` it. */
export function castRay(
  blocks: BlockStates,
  ray: Ray,
  reach: number,
  stops: (state: BlockState) => boolean,
): BlockHit | null {
  const boxesOf = (state: BlockState) => (state.boxes.length && stops(state) ? state.boxes : []);
  const [hit] = hitsAlong(blocks, ray, reach, boxesOf);
  return hit ?? null;
}

/** Each block whose boxes a ray meets within `reach`, nearest first. */
export function* hitsAlong(
  blocks: BlockStates,
  ray: Ray,
  reach: number,
  boxesOf: (state: BlockState) => Box[],
): Generator<BlockHit> {
  if (!blocks.palette.length) return;
  const start = ray.origin.toArray();
  const direction = ray.direction.toArray();
  const cell = start.map(Math.floor) as Triple;
  // How far along the ray it next crosses into another cell, on each axis.
  const crossings = direction.map((part, axis) =>
    part ? (cell[axis] + Number(part > 0) - start[axis]) / part : Number.POSITIVE_INFINITY,
  );
  for (let travelled = 0; travelled <= reach; ) {
    const state = blocks.stateAt(...cell);
    const boxes = boxesOf(state);
    const entry = boxes.length ? entryInto(boxes, cell, ray) : undefined;
    if (entry && entry.distance <= reach) yield { cell: [...cell], state, ...entry };
    travelled = Math.min(...crossings);
    const axis = crossings.indexOf(travelled);
    cell[axis] += Math.sign(direction[axis]);
    crossings[axis] += 1 / Math.abs(direction[axis]);
  }
}

function entryInto(boxes: Box[], cell: Triple, ray: Ray) {
  const corner = new Vector3(...cell);
  return boxes
    .flatMap((corners) => {
      const box = new Box3().setFromArray(corners).translate(corner);
      const point = ray.intersectBox(box, new Vector3());
      if (!point) return [];
      return { point, distance: point.distanceTo(ray.origin), face: faceAt(point, box, ray) };
    })
    .sort((one, other) => one.distance - other.distance)
    .at(0);
}

/** Of the three faces that are turned to the ray, the one nearest to the point. */
function faceAt(point: Vector3, { min, max }: Box3, { direction }: Ray): Triple {
  const steps = direction.toArray().map((part) => (part > 0 ? -1 : 1));
  const gaps = steps.map((step, axis) =>
    Math.abs(point.getComponent(axis) - (step > 0 ? max : min).getComponent(axis)),
  );
  const nearest = gaps.indexOf(Math.min(...gaps));
  return steps.map((step, axis) => (axis === nearest ? step : 0)) as Triple;
}
