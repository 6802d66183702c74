import {
  BackSide,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  type PerspectiveCamera,
  type Scene,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import { COMMON, NOISE, seconds } from "./shading";

const HAZE = 0xcfe9f5;
const TO_SUN = new Vector3(-0.62, 0.68, 0.39).normalize();
const SHADOW_TEXELS = 2048;

const domeMaterial = new ShaderMaterial({
  side: BackSide,
  depthWrite: false,
  uniforms: {
    seconds,
    haze: { value: new Color(HAZE).convertLinearToSRGB() },
    toSun: { value: TO_SUN },
  },
  vertexShader: `
    varying vec3 vDirection;
    void main() {
      vDirection = position;
      gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
    }`,
  fragmentShader: `
    ${COMMON}
    ${NOISE}
    uniform vec3 haze, toSun;
    varying vec3 vDirection;
    void main() {
      vec3 direction = normalize(vDirection);
      float height = direction.y + 0.06;
      vec3 colour = mix(haze, vec3(0.33, 0.62, 0.93), 1.0 - exp(-5.0 * max(height, 0.0)));
      colour = mix(colour, vec3(0.42, 0.58, 0.78), fade(-1.0, -0.25, height));
      vec2 at = direction.xz / (max(height, 0.0) + 0.16) * 1.6 + seconds * 0.012;
      float cloud = 0.6 * noise(at) + 0.28 * noise(2.3 * at) + 0.12 * noise(5.1 * at);
      colour = mix(colour, vec3(1.0), smoothstep(0.52, 0.7, cloud) * smoothstep(0.0, 0.07, height));
      float sun = max(dot(direction, toSun), 0.0);
      colour += vec3(1.0, 0.9, 0.7) * (0.25 * pow(sun, 24.0) + smoothstep(0.9988, 0.9992, sun));
      gl_FragColor = vec4(colour, 1.0);
    }`,
});

/** The sky, its haze, and the sun with its shadows. */
export class Sky {
  private readonly sun = new DirectionalLight(0xffeccb, 2.3);
  private readonly fog = new Fog(HAZE);

  constructor(scene: Scene) {
    const dome = new Mesh(new SphereGeometry(100, 24, 12), domeMaterial);
    dome.frustumCulled = false;
    dome.renderOrder = 100; // after the ground, so that only what shows of it is shaded
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.sun.shadow.radius = 1.6;
    scene.fog = this.fog;
    scene.add(dome, this.sun, this.sun.target, new HemisphereLight(0xc4dcff, 0xc9b79a, 1.8));
  }

  /** Fits the shadow map to what surrounds the camera's target. */
  surround(camera: PerspectiveCamera, target: Vector3, viewDistance: number): void {
    this.fog.near = 0.3 * viewDistance;
    this.fog.far = viewDistance;
    // In steps, and by whole texels, or the shadows' edges would crawl as the camera moves.
    const wanted = Math.max(1.35 * camera.position.distanceTo(target), 22);
    const reach = 1.25 ** Math.ceil(Math.log(wanted) / Math.log(1.25));
    const texel = (2 * reach) / SHADOW_TEXELS;
    const { shadow } = this.sun;
    const facing = shadow.camera.quaternion;
    const middle = target.clone().applyQuaternion(facing.clone().invert());
    middle.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(facing);
    this.sun.target.position.copy(middle);
    this.sun.position.copy(middle).addScaledVector(TO_SUN, 3 * reach);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach });
    shadow.camera.far = 6 * reach;
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 0.6 * texel;
  }
}
