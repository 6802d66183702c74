import { MathUtils, Spherical, Vector3 } from "three";
import { UP } from "../directions";
import type { Viewer } from "../viewer";
import { isOrbiting, isTaken, STEPS } from "./keys";

// One step pans by this share of the camera's distance, turns by this angle, or zooms by this factor.
const PAN_SHARE = 1 / 24;
const TURN = MathUtils.degToRad(5);
const ZOOM = 1.1;
// A short press makes exactly one step, so that a block can be aimed at.
const GLIDE_AFTER_MS = 200;
const GLIDE_STEP_MS = 50;
const FRAME_MS_MAX = 100;

const ZOOMS: Record<string, number> = { "+": -1, "=": -1, "-": 1, _: 1 };
const LIFTS: Record<string, number> = { PageUp: 1, PageDown: -1 };

type Move = (steps: number) => void;

/** Pans, orbits and zooms the camera by the keyboard. */
export class CameraKeys {
  private readonly held = new Map<string, { move: Move; movedUntil: number }>();
  private frame = 0;

  constructor(private readonly viewer: Viewer) {
    Object.assign(viewer.stage.canvas, {
      tabIndex: 0,
      role: "application",
      ariaLabel: "The world. Arrows pan, Shift and arrows orbit, plus and minus zoom.",
    });
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("keyup", ({ code }) => this.held.delete(code));
    addEventListener("blur", () => this.held.clear());
  }

  private press(event: KeyboardEvent): void {
    // macOS reports no release of a key while Command is down.
    if (event.metaKey) this.held.clear();
    const move = isTaken(event) ? null : this.moveFor(event);
    if (!move) return;
    event.preventDefault();
    if (event.repeat) return;
    move(1);
    this.held.set(event.code, { move, movedUntil: performance.now() + GLIDE_AFTER_MS });
    this.glide();
  }

  private moveFor(event: KeyboardEvent): Move | null {
    const { code, key } = event;
    if (key in ZOOMS) return (steps) => this.orbit(0, 0, ZOOMS[key] * steps);
    const [right, ahead] = STEPS[code] ?? [0, 0];
    if (isOrbiting(event)) return (steps) => this.orbit(right * steps, ahead * steps, 0);
    if (this.viewer.driver.name !== null || !(code in STEPS || key in LIFTS)) return null;
    return (steps) => this.pan(new Vector3(right, LIFTS[key] ?? 0, -ahead).multiplyScalar(steps));
  }

  private glide(): void {
    const now = performance.now();
    for (const key of this.held.values()) {
      if (now <= key.movedUntil) continue;
      key.move(Math.min(now - key.movedUntil, FRAME_MS_MAX) / GLIDE_STEP_MS);
      key.movedUntil = now;
    }
    cancelAnimationFrame(this.frame);
    if (this.held.size) this.frame = requestAnimationFrame(() => this.glide());
  }

  /** `steps` is as the camera sees it: x is to the right, and z is backwards over the ground. */
  private pan(steps: Vector3): void {
    const { rig, driver } = this.viewer;
    if (driver.name !== null) return;
    if (rig.followTarget) rig.follow(null);
    const offset = this.offset();
    const shift = steps.applyAxisAngle(UP, offset.theta).multiplyScalar(PAN_SHARE * offset.radius);
    this.place(shift.add(rig.target), offset);
  }

  private orbit(right: number, up: number, out: number): void {
    const offset = this.offset();
    offset.theta -= right * TURN;
    offset.phi = Math.max(offset.phi - up * TURN, TURN / 10);
    offset.radius *= ZOOM ** out;
    this.place(this.viewer.rig.target.clone(), offset);
  }

  private offset(): Spherical {
    const { camera, target } = this.viewer.rig;
    return new Spherical().setFromVector3(camera.position.clone().sub(target));
  }

  private place(target: Vector3, offset: Spherical): void {
    this.viewer.rig.place(target, new Vector3().setFromSpherical(offset));
    this.viewer.rig.touched = true;
  }
}
