import { Box3, Plane, type Ray, Vector3 } from "three";
import { appearanceOf, drawnBoxes } from "../art/appearance";
import type { Mirror } from "../mirror/mirror";
import { type BlockHit, hitsAlong } from "../mirror/rays";
import type { BlockState, Box } from "../net/protocol";
import type { Rig } from "../scene/rig";

export interface Pixel {
  x: number;
  y: number;
}

const CLEAR = /glass|_bars$|:barrier$/;
const FULL_FLUID = 9;

/** Whether a click passes through it: glass, a pane, bars or a fluid. */
export function isClear(state: BlockState): boolean {
  return CLEAR.test(state.block) || /:(water|lava|bubble_column)$/.test(state.block);
}

/** Whether it keeps a click from what is behind it, as a cobweb, a plant or a torch does not. */
export function isSolid(state: BlockState): boolean {
  return state.boxes.length > 0 && !isClear(state);
}

/** What lies in the world behind a pixel of the window. */
export class Aim {
  constructor(
    private readonly mirror: Mirror,
    private readonly rig: Rig,
  ) {}

  rayAt({ x, y }: Pixel): Ray {
    return this.rig.ray((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
  }

  /** The blocks that a ray meets, up to the first that hides what is behind it. */
  blocksOn(ray: Ray, reach = this.rig.viewDistance): BlockHit[] {
    const hits: BlockHit[] = [];
    // A camera under the ground sees out of the rock, whose inner faces are not drawn.
    let leftRockAt = ray.origin;
    for (const hit of hitsAlong(this.mirror.blocks, ray, reach, hitBoxesOf)) {
      const cube = new Box3().setFromArray([...hit.cell, ...hit.cell.map((part) => part + 1)]);
      if (appearanceOf(hit.state).opaque && cube.distanceToPoint(leftRockAt) < 1e-6) {
        leftRockAt = farSide(cube, ray);
        continue;
      }
      hits.push(hit);
      if (isSolid(hit.state)) break;
    }
    return hits;
  }

  /** The first block that is not clear. */
  blockOn(ray: Ray): BlockHit | null {
    return this.blocksOn(ray).find((hit) => !isClear(hit.state)) ?? null;
  }

  groundAt(pixel: Pixel): Vector3 | null {
    const { target, viewDistance } = this.rig;
    const ray = this.rayAt(pixel);
    const level = ray.distanceToPlane(new Plane(new Vector3(0, 1, 0), -target.y)) ?? viewDistance;
    return this.blockOn(ray)?.point ?? (level < viewDistance ? ray.at(level, new Vector3()) : null);
  }
}

/** Where a ray that meets a cube leaves it. */
function farSide(cube: Box3, ray: Ray): Vector3 {
  const backwards = ray.clone().recast(cube.max.distanceTo(ray.origin) + 2);
  backwards.direction.negate();
  return backwards.intersectBox(cube, new Vector3()) ?? ray.origin;
}

function hitBoxesOf(state: BlockState): Box[] {
  const drawn = drawnBoxes(state);
  return drawn.length || !state.fluid ? drawn : [[0, 0, 0, 1, state.amount / FULL_FLUID, 1]];
}

/** Where the keyboard aims. */
export function middleOfWindow(): Pixel {
  return { x: innerWidth / 2, y: innerHeight / 2 };
}
