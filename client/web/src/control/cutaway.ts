import { Ray, Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import type { Mirror } from "../mirror/mirror";
import { castRay } from "../mirror/rays";
import type { Rig } from "../scene/rig";
import { Signal } from "../signal";
import type { Terrain } from "../terrain/terrain";

const SAMPLES_MAX = 40;
const HIDDEN_SHARE = 0.7;
const RAY_REACH = 64;
const UP = new Vector3(0, 1, 0);

/** Leaves out the blocks from some height up, to show a farm that has a roof or is underground. */
export class Cutaway {
  readonly changed = new Signal();

  constructor(
    private readonly mirror: Mirror,
    private readonly rig: Rig,
    private readonly terrain: Terrain,
  ) {}

  get on(): boolean {
    return Number.isFinite(this.mirror.blocks.ceiling);
  }

  /** It starts one block above the middle item's. */
  toggle(): void {
    const heights = this.samples().map((place) => place.y);
    const middle = heights.sort((one, other) => one - other)[heights.length >> 1];
    this.cutAt(this.on ? Number.POSITIVE_INFINITY : Math.floor(middle ?? this.rig.target.y) + 2);
  }

  cutAt(ceiling: number): void {
    const { blocks } = this.mirror;
    this.terrain.rebuild(Math.min(ceiling, blocks.ceiling), Math.max(ceiling, blocks.ceiling));
    blocks.ceiling = ceiling;
    this.changed.send();
  }

  /** Switches on if most items are both under a roof and hidden from the camera. */
  uncover(): void {
    const isBlocked = (place: Vector3, direction: Vector3) =>
      castRay(
        this.mirror.blocks,
        new Ray(place, direction),
        RAY_REACH,
        (state) => appearanceOf(state).opaque,
      );
    const samples = this.samples();
    const hidden = samples.filter(
      (place) =>
        isBlocked(place, UP) &&
        isBlocked(place, this.rig.camera.position.clone().sub(place).normalize()),
    );
    if (!this.on && hidden.length > HIDDEN_SHARE * samples.length) this.toggle();
  }

  private samples(): Vector3[] {
    const { items } = this.mirror;
    const length = Math.min(items.length, SAMPLES_MAX);
    return Array.from({ length }, (_, index) =>
      items.shownAt(Math.floor((index * items.length) / length)).addScaledVector(UP, 0.125),
    );
  }
}
