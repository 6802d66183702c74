import { Vector3 } from "three";
import type { Triple } from "../net/protocol";

/** Spreads a frame's moves over the time until the next frame. */
export class Glide {
  /** How much of the way is still to go, from 1 down to 0. */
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

/** Anything that goes further in one frame has been put there, and is not seen to travel. */
export const LEAP = 24;

/** One gliding point, such as a player's feet. */
export class Glider {
  readonly shown = new Vector3();
  readonly goal = new Vector3();
  private readonly from = new Vector3();
  private readonly glide = new Glide();

  constructor(place: Triple) {
    this.shown.copy(this.goal.set(...place));
  }

  moveTo(place: Triple, now: number, durationMs: number): void {
    const goal = new Vector3(...place);
    if (goal.equals(this.goal)) return;
    this.glide.advance(now);
    this.from.lerpVectors(this.goal, this.from, this.glide.remaining);
    if (this.from.distanceTo(goal) >= LEAP) this.from.copy(goal);
    this.goal.copy(goal);
    this.glide.begin(now, durationMs);
  }

  advance(now: number): boolean {
    if (!this.glide.advance(now)) return false;
    this.shown.lerpVectors(this.goal, this.from, this.glide.remaining);
    return true;
  }
}
