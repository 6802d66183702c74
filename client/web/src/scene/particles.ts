import { type BufferGeometry, Color, InstancedMesh, type Material, Object3D } from "three";
import type { Colour } from "../art/colours";
import { Order } from "./stage";

export interface Particle {
  colour: Colour;
  /** If omitted, it starts when it is first drawn, so that a slow frame cannot skip it. */
  start?: number;
  duration: number;
  /** Places it, in world coordinates, for a `share` of its life from 0 to 1. */
  pose(body: Object3D, share: number, colour: Color): void;
}

/** Particles of one shape, in one mesh. When it is full, the oldest are replaced. */
export class Particles {
  readonly mesh: InstancedMesh;
  private alive: Particle[] = [];

  constructor(
    geometry: BufferGeometry,
    material: Material,
    private readonly capacity: number,
  ) {
    this.mesh = new InstancedMesh(geometry, material, capacity);
    this.mesh.setColorAt(0, new Color());
    this.mesh.count = 0;
    this.mesh.frustumCulled = false;
    this.mesh.renderOrder = Order.marks;
  }

  add(particle: Particle): void {
    if (this.alive.push(particle) > this.capacity) this.alive.shift();
  }

  clear(): void {
    this.alive = [];
  }

  /** True if there are any, or were until now. */
  update(time: number): boolean {
    this.alive = this.alive.filter(({ start = time, duration }) => time < start + duration);
    if (!this.alive.length && !this.mesh.count) return false;
    const [body, colour] = [new Object3D(), new Color()];
    for (const [index, particle] of this.alive.entries()) {
      particle.start ??= time;
      const share = Math.max(0, (time - particle.start) / particle.duration);
      particle.pose(body, share, colour.set(particle.colour));
      // Instances are floats, so they are kept near the mesh.
      if (index === 0) this.mesh.position.copy(body.position);
      body.position.sub(this.mesh.position);
      body.updateMatrix();
      this.mesh.setMatrixAt(index, body.matrix);
      this.mesh.setColorAt(index, colour);
    }
    this.mesh.count = this.alive.length;
    this.mesh.instanceMatrix.needsUpdate = true;
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
    return true;
  }
}
