import {
  type Box2,
  Box3,
  MathUtils,
  PerspectiveCamera,
  Plane,
  Ray,
  Spherical,
  Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Box } from "../net/protocol";
import { Signal } from "../signal";
import { DISTANCE_MAX, framing, openingDirection } from "./framing";

const REGION_STEP = 32;
const REGION_MARGIN = 48;
const REGION_HALF_HEIGHT = 384;
const EASING_PER_SECOND = 7;

/** The position of what the camera follows, or null once that is gone. */
export type FollowTarget = () => Vector3 | null;

/** The camera, in world coordinates: it orbits, pans, follows and flies. */
export class Rig {
  readonly camera = new PerspectiveCamera(46);
  readonly target: Vector3;
  /** Whether the user has placed the camera. */
  touched = false;
  followTarget: FollowTarget | null = null;
  readonly changed = new Signal();
  private readonly controls: OrbitControls;
  private goal: Vector3 | null = null;
  private goalDistance: number | null = null;
  private goalTilt: number | null = null;
  private readonly drawnFrom = new Vector3();

  constructor(canvas: HTMLCanvasElement) {
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.screenSpacePanning = false;
    this.controls.minDistance = 2;
    this.controls.maxDistance = DISTANCE_MAX;
    this.controls.maxPolarAngle = 0.49 * Math.PI;
    this.target = this.controls.target;
    this.controls.addEventListener("start", () => {
      this.touched = true;
      this.goal = this.goalDistance = this.goalTilt = null;
    });
    this.place(new Vector3(0, 64, 0), new Vector3(0, 10, 20));
  }

  get distance(): number {
    return this.camera.position.distanceTo(this.target);
  }

  /** The view distance, at which the fog is opaque. */
  get viewDistance(): number {
    return 110 + 3 * this.distance;
  }

  get flying(): boolean {
    return this.goal !== null || this.goalDistance !== null || this.goalTilt !== null;
  }

  /** The way that the camera faces, as a player's yaw in degrees. */
  get yaw(): number {
    return 180 - MathUtils.radToDeg(this.controls.getAzimuthalAngle());
  }

  /** Shows the whole box within an area of the window. To a far place it jumps. */
  frame(box: Box3, area: Box2, smoothly: boolean): void {
    const glides = smoothly && box.distanceToPoint(this.target) < this.viewDistance;
    const backwards = glides
      ? this.camera.position.clone().sub(this.target).normalize()
      : openingDirection(box);
    const { target, distance } = framing(box, area, backwards, this.camera.fov);
    this.follow(null);
    this.touched = false;
    if (glides) [this.goal, this.goalDistance] = [target, distance];
    else this.place(target, backwards.multiplyScalar(distance));
  }

  place(target: Vector3, offset: Vector3): void {
    this.goal = this.goalDistance = this.goalTilt = null;
    this.camera.position.copy(target).add(offset);
    this.target.copy(target);
    this.controls.update();
  }

  panTo(point: Vector3): void {
    this.follow(null);
    this.touched = true;
    this.goal = point;
  }

  flyTo(point: Vector3): void {
    this.panTo(point);
    this.goalDistance = Math.min(this.distance, 16);
  }

  /** To this angle from straight down, in radians. */
  tiltTo(angle: number): void {
    this.goalTilt = angle;
  }

  follow(followTarget: FollowTarget | null): void {
    this.followTarget = followTarget;
    this.controls.enablePan = !followTarget;
    if (followTarget) [this.goal, this.goalDistance] = [null, Math.min(this.distance, 14)];
    this.changed.send();
  }

  /** True if the camera moved. */
  update(seconds: number): boolean {
    this.ease(1 - Math.exp(-EASING_PER_SECOND * seconds));
    const { camera } = this;
    camera.aspect = innerWidth / innerHeight;
    camera.near = Math.max(0.1, this.distance / 40);
    camera.far = this.viewDistance;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    if (this.drawnFrom.distanceTo(camera.position) < 1e-4) return false;
    this.drawnFrom.copy(camera.position);
    return true;
  }

  /** Where a place is in the window, or null if it is outside. */
  pixelOf(place: Vector3): Vector2 | null {
    const { x, y, z } = place.clone().project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return null;
    return new Vector2(((x + 1) * innerWidth) / 2, ((1 - y) * innerHeight) / 2);
  }

  /** The ray through a point of the window, from -1 to 1 each way. */
  ray(x: number, y: number): Ray {
    const { position, projectionMatrixInverse, quaternion } = this.camera;
    const direction = new Vector3(x, y, 1).applyMatrix4(projectionMatrixInverse);
    return new Ray(position.clone(), direction.applyQuaternion(quaternion).normalize());
  }

  /** A box around all that the camera sees, in steps so that it seldom changes. */
  region(): Box {
    const ground = new Plane(new Vector3(0, 1, 0), REGION_MARGIN / 2 - this.target.y);
    const seen = new Box3().setFromPoints([this.camera.position, this.target]);
    seen.expandByScalar(REGION_MARGIN);
    for (const x of [-1, 0, 1]) {
      for (const y of [-1, 1]) {
        const ray = this.ray(x, y);
        const reach = Math.min(ray.distanceToPlane(ground) ?? this.viewDistance, this.viewDistance);
        seen.expandByPoint(ray.at(reach, new Vector3()));
      }
    }
    seen.min.y = this.target.y - REGION_HALF_HEIGHT;
    seen.max.y = this.target.y + REGION_HALF_HEIGHT;
    seen.min.divideScalar(REGION_STEP).floor().multiplyScalar(REGION_STEP);
    seen.max.divideScalar(REGION_STEP).ceil().multiplyScalar(REGION_STEP);
    return [...seen.min.toArray(), ...seen.max.toArray()];
  }

  private ease(share: number): void {
    const isTilting = this.goalTilt !== null;
    const goal = this.followTarget?.() ?? this.goal;
    if (this.followTarget && !goal) this.follow(null);
    const offset = this.camera.position.clone().sub(this.target);
    if (this.goalDistance !== null) {
      offset.setLength(MathUtils.lerp(offset.length(), this.goalDistance, share));
      if (Math.abs(offset.length() - this.goalDistance) < 0.02) this.goalDistance = null;
    }
    if (this.goalTilt !== null) {
      const view = new Spherical().setFromVector3(offset);
      view.phi = MathUtils.lerp(view.phi, this.goalTilt, share);
      offset.setFromSpherical(view);
      if (Math.abs(view.phi - this.goalTilt) < 0.002) this.goalTilt = null;
    }
    if (goal) this.target.lerp(goal, share);
    if (this.goal && this.target.distanceTo(this.goal) < 0.02) this.goal = null;
    this.camera.position.copy(this.target).add(offset);
    if (isTilting) this.controls.update();
  }
}
