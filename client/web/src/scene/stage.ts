import { Group, type Object3D, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import type { Changes } from "../mirror/mirror";
import type { Rig } from "./rig";
import { seconds } from "./shading";
import { Sky } from "./sky";

/** A part of the scene. Its objects stand at world coordinates. */
export interface Layer {
  readonly object?: Object3D;
  take?(changes: Changes): void;
  /** Called before each render. True if it looks different now. */
  update(now: number): boolean;
}

export const Order = { solid: 0, backdrop: 1, fluid: 2, glass: 3, marks: 4 };

const ORIGIN_STEP = 256;
const PIXEL_RATIO_MAX = 2;

/**
 * The renderer. A GPU's floats are a whole block apart at ten million, so the world is shifted, in
 * doubles, to put an origin near the camera at zero.
 */
export class Stage {
  readonly renderer = new WebGLRenderer({ antialias: true });
  readonly canvas = this.renderer.domElement;
  readonly origin = new Vector3();
  private readonly scene = new Scene();
  private readonly world = new Group();
  private readonly camera = new PerspectiveCamera();
  private readonly sky = new Sky(this.scene);
  private wiped = true;

  constructor() {
    this.renderer.shadowMap.enabled = true;
    this.scene.add(this.world);
    const wipe = () => {
      this.wiped = true;
    };
    addEventListener("resize", wipe);
    this.canvas.addEventListener("webglcontextrestored", wipe);
  }

  add(layers: Layer[]): void {
    this.world.add(...layers.flatMap((layer) => layer.object ?? []));
  }

  passTime(elapsed: number): void {
    // The clock wraps before a float becomes too coarse to tell two renders apart.
    seconds.value = (seconds.value + elapsed) % 3600;
  }

  /** Follows the window's size and the camera's place. True if that calls for a new render. */
  keepUpWith(rig: Rig): boolean {
    if (rig.target.distanceTo(this.origin) > 2 * ORIGIN_STEP) {
      this.origin.copy(rig.target).divideScalar(ORIGIN_STEP).round().multiplyScalar(ORIGIN_STEP);
      this.world.position.copy(this.origin).negate();
    }
    if (!this.wiped) return false;
    this.wiped = false;
    const ratio = Math.min(devicePixelRatio, PIXEL_RATIO_MAX);
    this.renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
    return true;
  }

  draw(rig: Rig): void {
    this.camera.copy(rig.camera).position.sub(this.origin);
    this.sky.surround(this.camera, rig.target.clone().sub(this.origin), rig.viewDistance);
    this.renderer.render(this.scene, this.camera);
  }
}
