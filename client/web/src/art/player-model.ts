import {
  Bone,
  BoxGeometry,
  type BufferGeometry,
  Color,
  Float32BufferAttribute,
  MathUtils,
  MeshLambertMaterial,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Triple } from "../net/protocol";
import { type Colour, scatterText } from "./colours";

// Each joint's parent, and its place in a model that stands at the origin and faces +z.
const JOINTS = {
  hips: [null, 0, 0.76, 0],
  chest: ["hips", 0, 1, 0],
  head: ["chest", 0, 1.34, 0],
  leftArm: ["chest", 0.32, 1.26, 0],
  leftForearm: ["leftArm", 0.32, 1, 0],
  rightArm: ["chest", -0.32, 1.26, 0],
  rightForearm: ["rightArm", -0.32, 1, 0],
  leftLeg: ["hips", 0.125, 0.74, 0],
  leftShin: ["leftLeg", 0.125, 0.4, 0],
  rightLeg: ["hips", -0.125, 0.74, 0],
  rightShin: ["rightLeg", -0.125, 0.4, 0],
} as const;
type Joint = keyof typeof JOINTS;

const NAMES = Object.keys(JOINTS) as Joint[];
const SIDES = [
  ["left", 1],
  ["right", -1],
] as const;
const BEND_HEIGHT = 0.09;
const JACKETS = [0xf0563f, 0x2f8fe0, 0xf5b12e, 0x9a62e0, 0xef6fa7];
const SKINS = [0xf6cfa8, 0xe0a97c, 0xb57a50, 0x84553a];
const HAIRS = [0x3a2a22, 0x7a4524, 0xd9a441, 0x22222b];
const material = new MeshLambertMaterial({ vertexColors: true });

/** A box on one bone, or across the joint between an upper and a lower one. */
function limb(size: Triple, middle: Triple, colour: Colour, upper: Joint, lower = upper) {
  const geometry = new BoxGeometry(...size, 1, upper === lower ? 1 : 6, 1).translate(...middle);
  const jointY = Math.min(...[upper, lower].map((joint) => JOINTS[joint][2]));
  const bendY = lower === "hips" ? JOINTS.chest[2] : jointY;
  const [colours, bones, weights]: number[][] = [[], [], []];
  const { position } = geometry.attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const share = MathUtils.smoothstep(position.getY(vertex) - bendY, -BEND_HEIGHT, BEND_HEIGHT);
    colours.push(...new Color(colour).toArray());
    bones.push(NAMES.indexOf(upper), NAMES.indexOf(lower), 0, 0);
    weights.push(share, 1 - share, 0, 0);
  }
  geometry.setAttribute("color", new Float32BufferAttribute(colours, 3));
  geometry.setAttribute("skinIndex", new Uint16BufferAttribute(bones, 4));
  return geometry.setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));
}

/** A field researcher in a sun hat, dressed by name. */
function body(name: string): BufferGeometry {
  const [jacket, skin, hair] = [JACKETS, SKINS, HAIRS].map(
    (choices, salt) => choices[Math.floor(scatterText(name, salt) * choices.length)],
  );
  return mergeGeometries([
    limb([0.48, 0.6, 0.28], [0, 1.04, 0], jacket, "chest", "hips"),
    limb([0.5, 0.07, 0.3], [0, 0.76, 0], 0x4a3526, "hips"),
    limb([0.36, 0.4, 0.18], [0, 1.08, -0.23], 0x9a6b3f, "chest"),
    limb([0.4, 0.38, 0.38], [0, 1.53, 0], skin, "head"),
    limb([0.43, 0.26, 0.26], [0, 1.59, -0.08], hair, "head"),
    limb([0.66, 0.04, 0.66], [0, 1.72, 0], 0xf3dc9a, "head"),
    limb([0.38, 0.04, 0.38], [0, 1.76, 0], jacket, "head"),
    limb([0.37, 0.08, 0.37], [0, 1.82, 0], 0xf3dc9a, "head"),
    ...SIDES.flatMap(([side, sign]) => [
      limb([0.055, 0.08, 0.02], [0.09 * sign, 1.54, 0.19], 0x26262e, "head"),
      limb([0.15, 0.5, 0.17], [0.32 * sign, 1.08, 0], jacket, `${side}Arm`, `${side}Forearm`),
      limb([0.13, 0.13, 0.14], [0.32 * sign, 0.77, 0], skin, `${side}Forearm`),
      limb([0.21, 0.62, 0.23], [0.125 * sign, 0.45, 0], 0x37476b, `${side}Leg`, `${side}Shin`),
      limb([0.225, 0.15, 0.31], [0.125 * sign, 0.075, 0.035], 0x4a3526, `${side}Shin`),
    ]),
  ]);
}

export class PlayerModel {
  readonly mesh: SkinnedMesh;
  private readonly bones = {} as Record<Joint, Bone>;

  constructor(name: string) {
    this.mesh = new SkinnedMesh(body(name), material);
    this.mesh.castShadow = this.mesh.receiveShadow = true;
    this.mesh.frustumCulled = false;
    const placeOf = (joint: Joint) => new Vector3().fromArray(JOINTS[joint].slice(1) as number[]);
    for (const joint of NAMES) {
      const [parent] = JOINTS[joint];
      const bone = new Bone();
      bone.position.copy(placeOf(joint)).sub(parent ? placeOf(parent) : new Vector3());
      (parent ? this.bones[parent] : this.mesh).add(bone);
      this.bones[joint] = bone;
    }
    this.mesh.updateMatrixWorld(true);
    this.mesh.bind(new Skeleton(Object.values(this.bones)));
  }

  /** `phase` runs through 2π for two steps; `stride` is 0 when standing and 1 at a full walk. */
  pose(phase: number, stride: number, pitch: number): void {
    const { bones } = this;
    bones.hips.position.y = JOINTS.hips[2] - 0.06 * stride * Math.sin(phase) ** 2;
    bones.chest.rotation.set(0.1 * stride, 0.15 * stride * Math.sin(phase), 0);
    bones.head.rotation.set(0.7 * pitch, -bones.chest.rotation.y, 0);
    for (const [side, sign] of SIDES) {
      const swing = sign * stride * Math.sin(phase);
      bones[`${side}Leg`].rotation.x = -0.75 * swing - 0.12 * stride;
      bones[`${side}Shin`].rotation.x = stride * (0.15 + Math.max(0, sign * Math.cos(phase)));
      bones[`${side}Arm`].rotation.set(0.8 * swing, 0, 0.07 * sign);
      bones[`${side}Forearm`].rotation.x = -0.15 - 0.5 * stride + 0.3 * swing;
    }
  }

  dispose(): void {
    this.mesh.removeFromParent();
    this.mesh.geometry.dispose();
    this.mesh.skeleton.dispose();
  }
}
