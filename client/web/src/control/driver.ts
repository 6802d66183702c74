import { MathUtils } from "three";
import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import type { Player } from "../net/protocol";
import type { Players } from "../scene/players";
import type { Rig } from "../scene/rig";
import { Signal } from "../signal";
import { isOrbiting, isTaken, leaveControl, STEPS, type Step } from "./keys";

const NEW_NAME = "Walker";
const YAW_STEP = 3;
const JUMP_EVERY_MS = 150;

/** Walks a player by keys or by touch, with the commands that anyone could type. */
export class Driver {
  name: string | null = null;
  readonly changed = new Signal();
  readonly droppedNothing = new Signal();
  /** The step that each key, and the stick, is asking for. */
  private readonly steps = new Map<string, Step>();
  private jumping = false;
  /** The yaw at which it was last told to walk; null if to stand. */
  private heading: number | null = null;
  private jumpedAt = Number.NEGATIVE_INFINITY;
  private awaited: string | null = null;

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
    private readonly rig: Rig,
    private readonly players: Players,
  ) {
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", ({ code }) => {
      if (code === "Space") this.keepJumping(false);
      else this.push(code, null);
    });
    addEventListener("blur", () => this.letGo());
    addEventListener("pagehide", () => this.release());
    // The server stops a player whose page is cut off.
    connection.changed.listen(() => {
      if (!connection.canChange) this.release();
    });
  }

  get player(): Player | undefined {
    return this.mirror.status.players.find(({ name }) => name === this.name);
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
    this.letGo();
    this.name = null;
    this.rig.follow(null);
    this.changed.send();
  }

  /** Walks that way for as long as this key or stick asks for it. Null ends that. */
  push(source: string, step: Step | null): void {
    if (this.name === null) return;
    if (step) this.steps.set(source, step);
    else this.steps.delete(source);
    this.steer();
  }

  keepJumping(on: boolean): void {
    this.jumping = on && this.name !== null;
    if (this.jumping) this.jump();
  }

  jump(): void {
    if (performance.now() - this.jumpedAt < JUMP_EVERY_MS) return;
    this.jumpedAt = performance.now();
    this.order("jump");
  }

  async drop(): Promise<void> {
    const { ok, data } = await this.connection.act(`player ${this.name} drop stack`);
    if (ok && (data as { items: number }).items === 0) this.droppedNothing.send();
  }

  throwEye(): void {
    this.connection.act(`player ${this.name} use ender_eye`);
  }

  toggleMagnet(): void {
    this.connection.act(`player ${this.name} magnet ${this.player?.magnet ? "off" : "on"}`);
  }

  update(): void {
    if (this.awaited && this.players.placeOf(this.awaited)) {
      this.take(this.awaited);
      this.awaited = null;
    }
    if (this.name === null) return;
    // The camera stops following when the player is gone, or when it is sent elsewhere.
    if (this.rig.followTarget) this.steer();
    else this.release();
    if (this.jumping) this.jump();
  }

  private press(event: KeyboardEvent): void {
    // macOS reports no release of a key while Command is down.
    if (event.metaKey) this.letGo();
    if (this.name === null || isTaken(event) || isOrbiting(event)) return;
    const { code, repeat } = event;
    if (code in STEPS) this.push(code, STEPS[code]);
    else if (code === "Space") this.keepJumping(true);
    else if (code === "KeyQ" && !repeat) this.drop();
    else if (code === "KeyE" && !repeat) this.throwEye();
    else if (code === "KeyM" && !repeat) this.toggleMagnet();
    else return;
    event.preventDefault();
  }

  private letGo(): void {
    this.steps.clear();
    this.jumping = false;
    this.steer();
  }

  private steer(): void {
    const heading = this.wantedHeading();
    if (heading === this.heading) return;
    if (heading === null) {
      this.order("stop");
    } else {
      this.order(`look ${heading} 0`);
      // The server may have ended the walk while the connection stalled.
      if (this.heading === null || !this.player?.walking)
        this.order("move forward while_connected");
    }
    this.heading = heading;
  }

  /** Ahead is the way that the camera faces. */
  private wantedHeading(): number | null {
    const steps = [...this.steps.values()];
    const [right, ahead] = [0, 1].map((axis) => steps.reduce((sum, step) => sum + step[axis], 0));
    if (!right && !ahead) return null;
    const yaw = this.rig.yaw + MathUtils.radToDeg(Math.atan2(right, ahead));
    return YAW_STEP * Math.round(yaw / YAW_STEP);
  }

  private order(words: string): void {
    this.connection.command(`player ${this.name} ${words}`);
  }
}
