import { MathUtils } from "three";
import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import type { Players } from "../scene/players";
import type { Rig } from "../scene/rig";
import { Signal } from "../signal";
import { isTaken, leaveControl, STEPS } from "./keys";

const NEW_NAME = "Walker";
const YAW_STEP = 3;
const JUMP_EVERY_MS = 150;

/** Walks a player by the keyboard, with the commands that anyone could type. */
export class Driver {
  name: string | null = null;
  readonly changed = new Signal();
  private readonly held = new Set<string>();
  /** The yaw at which it was last told to walk; null if to stand. */
  private heading: number | null = null;
  private jumpedAt = 0;
  private awaited: string | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
    private readonly rig: Rig,
    private readonly players: Players,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", ({ code }) => this.lift([code]));
    addEventListener("blur", () => this.lift(this.held));
    addEventListener("pagehide", () => this.release());
  }

  /** Takes over the player nearest to the camera's target, or a new one if there is none. */
  async takeAnyone(): Promise<void> {
    const { target } = this.rig;
    const distance = (name: string) => this.players.placeOf(name)?.distanceTo(target) ?? 0;
    const names = this.mirror.status.players.map((player) => player.name);
    const [nearest] = names.sort((one, other) => distance(one) - distance(other));
    if (nearest) return this.take(nearest);
    const place = target.toArray().map((part) => part.toFixed(2));
    const reply = await this.connection.act(`player ${NEW_NAME} spawn at ${place.join(" ")}`);
    if (reply.ok) this.awaited = NEW_NAME;
  }

  take(name: string): void {
    this.release();
    this.name = name;
    this.order("stop");
    this.rig.follow(() => this.players.placeOf(name, 1.3));
    // Otherwise the space bar would press the focused Walk button.
    leaveControl();
    this.changed.send();
  }

  release(): void {
    if (this.name === null) return;
    this.lift(this.held);
    this.name = null;
    this.rig.follow(null);
    this.changed.send();
  }

  update(): void {
    if (this.awaited && this.players.placeOf(this.awaited)) {
      this.take(this.awaited);
      this.awaited = null;
    }
    if (this.name === null) return;
    if (!this.connection.canChange || !this.players.placeOf(this.name)) this.release();
    else this.steer();
  }

  private press(event: KeyboardEvent): void {
    if (this.name === null || isTaken(event)) return;
    const magnet = this.mirror.status.players.find(({ name }) => name === this.name)?.magnet;
    const action = {
      KeyQ: "drop stack",
      KeyE: "use ender_eye",
      KeyM: `magnet ${magnet ? "off" : "on"}`,
    }[event.code];
    if (action) {
      if (!event.repeat) this.connection.act(`player ${this.name} ${action}`);
    } else if ((event.code in STEPS && !event.shiftKey) || event.code === "Space") {
      event.preventDefault();
      this.held.add(event.code);
      this.steer();
    }
  }

  private lift(codes: Iterable<string>): void {
    for (const code of codes) this.held.delete(code);
    if (this.name !== null) this.steer();
  }

  private steer(): void {
    const heading = this.wantedHeading();
    if (heading !== this.heading) {
      if (heading === null) this.order("stop");
      else this.order(`look ${heading} 0`);
      if (this.heading === null) this.order("move forward");
      this.heading = heading;
    }
    if (this.held.has("Space") && performance.now() - this.jumpedAt > JUMP_EVERY_MS) {
      this.jumpedAt = performance.now();
      this.order("jump");
    }
  }

  /** Ahead is the way that the camera faces. */
  private wantedHeading(): number | null {
    const steps = [...this.held].map((code) => STEPS[code] ?? [0, 0]);
    const [right, ahead] = [0, 1].map((axis) => steps.reduce((sum, step) => sum + step[axis], 0));
    if (!right && !ahead) return null;
    const yaw = this.rig.yaw + MathUtils.radToDeg(Math.atan2(right, ahead));
    return YAW_STEP * Math.round(yaw / YAW_STEP);
  }

  private order(words: string): void {
    this.connection.command(`player ${this.name} ${words}`);
  }
}
