import { Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import { UP } from "../directions";
import { builtNear } from "../mirror/extent";
import { uncut } from "../mirror/rays";
import { FLOOR_Y } from "../net/protocol";
import { Signal } from "../signal";
import type { Viewer } from "../viewer";
import { areCovered, lookDownOn } from "./sight";

const NO_CUT = Number.POSITIVE_INFINITY;
const SAMPLES_MAX = 40;
const SLIDER_REACH = 32;
const FLOATING_HEIGHT = 3; // the camera's target is in mid-air from this height above the blocks

/** Leaves out the blocks from some height up, to show a farm that has a roof or is underground. */
export class Cutaway {
  readonly changed = new Signal();

  constructor(private readonly viewer: Viewer) {}

  /** The height of the lowest blocks that are left out. */
  get ceiling(): number {
    return this.viewer.mirror.blocks.ceiling;
  }

  get on(): boolean {
    return this.ceiling !== NO_CUT;
  }

  toggle(): void {
    this.cutAt(this.on ? NO_CUT : this.ceilingInView());
  }

  cutAt(ceiling: number): void {
    if (ceiling === this.ceiling) return;
    this.viewer.terrain.rebuild(Math.min(ceiling, this.ceiling), Math.max(ceiling, this.ceiling));
    this.viewer.mirror.blocks.ceiling = ceiling;
    this.changed.send();
  }

  /** From the cut that leaves one layer of the blocks in view to the one that leaves them all. */
  range(): [number, number] {
    const { mirror, rig } = this.viewer;
    const { min, max } = builtNear(mirror.blocks, rig.target, SLIDER_REACH);
    const bottom = mirror.blocks.floor === null ? min.y : Math.min(min.y, FLOOR_Y);
    return [Math.min(bottom + 1, this.ceiling), Math.max(max.y, this.ceiling)];
  }

  /** Shows the items that the camera is on. */
  uncoverItems(): void {
    const places = this.itemsInView();
    if (places.length) this.uncover(places);
  }

  /** Cuts at `ceiling` if most of these places are covered, and ends a cut that lies below them. */
  uncover(places: Vector3[], ceiling = this.ceilingOver(places)): void {
    const { mirror, rig } = this.viewer;
    const isCutAway = places.filter(({ y }) => y >= this.ceiling).length > places.length / 2;
    const blocks = isCutAway ? uncut(mirror.blocks) : mirror.blocks;
    if (areCovered(places, blocks, rig)) this.cutAt(ceiling);
    else if (isCutAway) this.cutAt(NO_CUT);
    if (!rig.touched) lookDownOn(places, mirror.blocks, rig);
  }

  /** Just above the selected block, the hidden items or the camera's target. */
  private ceilingInView(): number {
    const { aim, mirror, rig, selection } = this.viewer;
    const [choice] = selection.choices;
    if (choice?.type === "block" && this.isInView(new Vector3(...choice.cell))) {
      return choice.cell[1] + 1;
    }
    const places = this.itemsInView();
    if (areCovered(places, mirror.blocks, rig)) return this.ceilingOver(places);
    const ahead = aim.blockOn(rig.ray(0, 0));
    if (!ahead || rig.target.y - ahead.point.y < FLOATING_HEIGHT) {
      return Math.floor(rig.target.y + 0.01) + 1;
    }
    const isFloor = mirror.blocks.floor !== null && ahead.cell[1] === FLOOR_Y;
    return ahead.cell[1] + Number(isFloor);
  }

  /** It leaves one layer above the middle place, unless that layer is what covers it. */
  private ceilingOver(places: Vector3[]): number {
    const middle = places.toSorted((one, other) => one.y - other.y)[places.length >> 1];
    const { x, y, z } = middle.clone().floor();
    const above = uncut(this.viewer.mirror.blocks).stateAt(x, y + 1, z);
    return y + (appearanceOf(above).opaque ? 1 : 2);
  }

  private isInView(place: Vector3): boolean {
    const { target, distance } = this.viewer.rig;
    return place.distanceTo(target) < 0.6 * distance;
  }

  /** The middles of some of the items around the camera's target. */
  private itemsInView(): Vector3[] {
    const { items } = this.viewer.mirror;
    const place = new Vector3();
    const rows: number[] = [];
    for (let row = 0; row < items.length; row++) {
      if (this.isInView(items.shownAt(row, place))) rows.push(row);
    }
    const length = Math.min(rows.length, SAMPLES_MAX);
    return Array.from({ length }, (_, index) =>
      items.shownAt(rows[Math.floor((index * rows.length) / length)]).addScaledVector(UP, 0.125),
    );
  }
}
