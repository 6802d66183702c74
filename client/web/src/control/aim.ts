import { Plane, type Ray, Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import type { Mirror } from "../mirror/mirror";
import { type BlockHit, castRay } from "../mirror/rays";
import type { Rig } from "../scene/rig";

export interface Pixel {
  x: number;
  y: number;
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

  /** The first block that is not glass. */
  blockOn(ray: Ray): BlockHit | null {
    return castRay(
      this.mirror.blocks,
      ray,
      this.rig.viewDistance,
      (state) => !state.cube || appearanceOf(state).opaque,
    );
  }

  groundAt(pixel: Pixel): Vector3 | null {
    const { target, viewDistance } = this.rig;
    const ray = this.rayAt(pixel);
    const level = ray.distanceToPlane(new Plane(new Vector3(0, 1, 0), -target.y)) ?? viewDistance;
    return this.blockOn(ray)?.point ?? (level < viewDistance ? ray.at(level, new Vector3()) : null);
  }
}
