import { Group, Mesh, Vector3 } from "three";
import { type Blocks, SIDE } from "../mirror/blocks";
import type { Changes, Mirror } from "../mirror/mirror";
import type { Triple } from "../net/protocol";
import type { Rig } from "../scene/rig";
import { type Layer, Order } from "../scene/stage";
import { addFluid } from "./fluids";
import { glassMaterial, groundMaterial } from "./ground";
import { Quads } from "./quads";
import { addBlock } from "./solids";
import { Surroundings } from "./surroundings";
import { waterMaterial } from "./water";

const BUDGET_MS_MIN = 6;
const BUDGET_MS_MAX = 250;

/** Up to three meshes for each section, rebuilt when its blocks change, nearest first. */
export class Terrain implements Layer {
  readonly object = new Group();
  /** How many times a section has been meshed. */
  builds = 0;
  private readonly built = new Map<number, Group>();
  private readonly stale = new Map<number, Triple>();
  private finishedAt = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly rig: Rig,
  ) {}

  get complete(): boolean {
    return !this.stale.size;
  }

  take({ fresh, sections }: Changes): void {
    if (fresh) {
      for (const key of this.built.keys()) this.drop(key);
      this.stale.clear();
    }
    for (const [key, at] of sections) {
      if (this.mirror.blocks.sections.has(key) || this.built.has(key)) this.stale.set(key, at);
    }
  }

  /** For the sections that reach these heights, or touch them. */
  rebuild(low: number, high: number): void {
    for (const [key, { at }] of this.mirror.blocks.sections) {
      if (SIDE * (at[1] + 1) >= low && SIDE * at[1] <= high) this.stale.set(key, at);
    }
  }

  update(now: number): boolean {
    const changed = !this.complete;
    // Where drawing is slow, a few sections a frame would take minutes.
    const budgetMs = Math.min(Math.max((now - this.finishedAt) / 2, BUDGET_MS_MIN), BUDGET_MS_MAX);
    for (const { key, at } of this.nearestFirst()) {
      this.drop(key);
      this.stale.delete(key);
      if (this.mirror.blocks.sections.has(key)) {
        const group = meshSection(this.mirror.blocks, at);
        this.built.set(key, group);
        if (group.children.length) this.object.add(group);
        this.builds++;
      }
      if (performance.now() - now > budgetMs) break;
    }
    this.finishedAt = performance.now();
    return changed;
  }

  private nearestFirst() {
    const middle = this.rig.target.clone().divideScalar(SIDE).subScalar(0.5);
    const place = new Vector3();
    return Array.from(this.stale, ([key, at]) => ({
      key,
      at,
      distance: place.set(...at).distanceToSquared(middle),
    })).sort((one, other) => one.distance - other.distance);
  }

  private drop(key: number): void {
    const group = this.built.get(key);
    if (group) disposeMeshes(group.removeFromParent());
    this.built.delete(key);
  }
}

export function disposeMeshes(group: Group): void {
  for (const child of group.children) if (child instanceof Mesh) child.geometry.dispose();
  group.clear();
}

function meshSection(blocks: Blocks, at: Triple): Group {
  const around = new Surroundings(blocks, at);
  const [solid, glass, fluid] = [new Quads(), new Quads(), new Quads()];
  for (let y = 0; y < SIDE; y++) {
    for (let z = 0; z < SIDE; z++) {
      for (let x = 0; x < SIDE; x++) {
        const { parts, state } = around.at(x, y, z);
        if (parts.length) addBlock(around, [x, y, z], solid, glass);
        if (state.fluid) addFluid(around, [x, y, z], fluid);
      }
    }
  }
  const group = new Group();
  group.position.set(...around.corner);
  for (const [mesh, order] of [
    [solid.toMesh(groundMaterial), Order.solid],
    [fluid.toMesh(waterMaterial), Order.fluid],
    [glass.toMesh(glassMaterial), Order.glass],
  ] as const) {
    if (!mesh) continue;
    mesh.renderOrder = order;
    mesh.castShadow = order === Order.solid;
    group.add(mesh);
  }
  return group;
}
