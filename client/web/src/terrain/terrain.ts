import { Group, Vector3 } from "three";
import { SIDE } from "../mirror/blocks";
import type { Changes, Mirror } from "../mirror/mirror";
import type { Triple } from "../net/protocol";
import type { Rig } from "../scene/rig";
import type { Layer } from "../scene/stage";
import { SectionMesh } from "./section-mesh";
import { snapshotOf } from "./surroundings";

const BUDGET_MS_MIN = 6;
const BUDGET_MS_MAX = 250;

/** The meshes of all sections, kept up to date with their blocks, nearest first. */
export class Terrain implements Layer {
  readonly object = new Group();
  /** How many times a cell has been meshed. */
  cellsMeshed = 0;
  private readonly built = new Map<number, SectionMesh>();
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
      this.stale.delete(key);
      if (this.mirror.blocks.sections.has(key)) this.mesh(key, at);
      else this.drop(key);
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

  private mesh(key: number, at: Triple): void {
    const section = this.built.get(key) ?? new SectionMesh();
    this.built.set(key, section);
    this.cellsMeshed += section.show(snapshotOf(this.mirror.blocks, at));
    if (section.object.children.length && !section.object.parent) this.object.add(section.object);
  }

  private drop(key: number): void {
    this.built.get(key)?.dispose();
    this.built.delete(key);
  }
}
