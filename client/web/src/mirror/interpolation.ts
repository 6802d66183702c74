import { Vector3 } from "three";
import type { Triple } from "../net/protocol";

/** Spreads a frame's moves over the time until the next frame. */
export class Interpolation {
  /** The share of the move that remains, from 1 down to 0. */
  remaining = 0;
  private start = 0;
  private durationMs = 1;

  begin(now: number, durationMs: number): void {
    this.start = now;
    this.durationMs = durationMs;
    this.remaining = 1;
  }

  /** True if that moved anything. */
  advance(now: number): boolean {
    if (this.remaining === 0) return false;
    this.remaining = Math.max(0, 1 - (now - this.start) / this.durationMs);
    return true;
  }
}

/** A longer move in one frame counts as a teleport, and is not interpolated. */
export const LEAP = 24;

/** One interpolated point, such as a player's feet. */
export class InterpolatedPoint {
  readonly shown = new Vector3();
  readonly goal = new Vector3();
  private readonly from = new Vector3();
  private readonly interpolation = new Interpolation();

  constructor(place: Triple) {
    this.shown.copy(this.goal.set(...place));
  }

  moveTo(place: Triple, now: number, durationMs: number): void {
    const goal = new Vector3(...place);
    if (goal.equals(this.goal)) return;
    this.interpolation.advance(now);
    this.from.lerpVectors(this.goal, this.from, this.interpolation.remaining);
    if (this.from.distanceTo(goal) >= LEAP) this.from.copy(goal);
    this.goal.copy(goal);
    this.interpolation.begin(now, durationMs);
  }

  advance(now: number): boolean {
    if (!this.interpolation.advance(now)) return false;
    this.shown.lerpVectors(this.goal, this.from, this.interpolation.remaining);
    return true;
  }
}
