import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  Euler,
  Float32BufferAttribute,
  Group,
  InstancedMesh,
  MathUtils,
  MeshLambertMaterial,
  Object3D,
  type Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { appearanceOf } from "../art/appearance";
import { minecartModel } from "../art/minecart-models";
import type { Part } from "../art/models";
import { trackOf } from "../art/rails";
import { InterpolatedPoint } from "../mirror/interpolation";
import type { Changes, Mirror } from "../mirror/mirror";
import { BODIES_MAX, type Minecart } from "../net/bodies";
import type { Triple } from "../net/protocol";
import type { Layer } from "./stage";

const TURNING_PER_SECOND = 16;
const material = new MeshLambertMaterial({ vertexColors: true });

interface Body {
  mesh: InstancedMesh;
  point: InterpolatedPoint;
  turn: Euler;
  wantedTurn: Euler;
}

function geometryOf(parts: Part[]): BufferGeometry {
  const boxes = parts.map(({ box: [x, y, z, highX, highY, highZ], top, side }) => {
    const geometry = new BoxGeometry(highX - x, highY - y, highZ - z);
    const { normal } = geometry.attributes;
    const colours = Array.from({ length: normal.count }, (_, vertex) =>
      new Color(normal.getY(vertex) > 0 ? top : side).toArray(),
    );
    geometry.setAttribute("color", new Float32BufferAttribute(colours.flat(), 3));
    return geometry.translate((x + highX) / 2, (y + highY) / 2, (z + highZ) / 2);
  });
  return mergeGeometries(boxes);
}

/** Minecarts and falling blocks. All of one model are one draw call. */
export class Bodies implements Layer {
  readonly object = new Group();
  bodies = new Map<number, Body>();
  private readonly meshes = new Map<string, InstancedMesh>();
  private readonly pose = new Object3D();
  private listed: unknown[] = [];
  private stale = false;
  private before = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly origin: Vector3,
  ) {}

  take({ now, interpolationMs, rewound, sections }: Changes): void {
    const { minecarts_in_view: minecarts, falling_blocks_in_view: falling } = this.mirror.status;
    const same = this.listed[0] === minecarts && this.listed[1] === falling;
    if (same && !(sections.size && minecarts.length)) return;
    const known = rewound ? new Map<number, Body>() : this.bodies;
    [this.listed, this.bodies, this.stale] = [[minecarts, falling], new Map(), true];
    const show = (id: number, pos: Triple, mesh: InstancedMesh, wantedTurn: Euler) => {
      const { point, turn } = known.get(id) ?? {
        point: new InterpolatedPoint(pos),
        turn: wantedTurn.clone(),
      };
      point.moveTo(pos, now, interpolationMs);
      this.bodies.set(id, { mesh, point, turn, wantedTurn });
    };
    for (const cart of minecarts) {
      const mesh = this.meshOf(cart.type, () => geometryOf(minecartModel(cart.type)));
      show(cart.id, cart.pos, mesh, this.turnOf(cart));
    }
    for (const { id, pos, block } of falling) {
      const state = this.mirror.blocks.palette[block];
      const make = () => geometryOf(appearanceOf(state).parts).translate(-0.5, 0, -0.5);
      show(id, pos, this.meshOf(state.name, make), new Euler());
    }
  }

  update(now: number): boolean {
    const share = 1 - Math.exp((-TURNING_PER_SECOND * (now - this.before)) / 1000);
    let changed = this.stale || !this.object.position.equals(this.origin);
    [this.before, this.stale] = [now, false];
    for (const { point, turn, wantedTurn } of this.bodies.values()) {
      changed = point.advance(now) || changed;
      // A cart looks the same from both ends, so it never needs more than a quarter turn.
      const halfTurns = Math.round((wantedTurn.y - turn.y) / Math.PI);
      const swing = wantedTurn.y - turn.y - halfTurns * Math.PI;
      const tilt = (halfTurns % 2 ? -wantedTurn.z : wantedTurn.z) - turn.z;
      if (Math.abs(swing) + Math.abs(tilt) < 0.002) continue;
      turn.set(0, turn.y + share * swing, turn.z + share * tilt);
      changed = true;
    }
    if (changed) this.place();
    return changed;
  }

  private place(): void {
    this.object.position.copy(this.origin);
    for (const mesh of this.meshes.values()) mesh.count = 0;
    for (const { mesh, point, turn } of this.bodies.values()) {
      this.pose.position.subVectors(point.shown, this.origin);
      this.pose.rotation.copy(turn);
      this.pose.updateMatrix();
      mesh.setMatrixAt(mesh.count++, this.pose.matrix);
    }
    for (const mesh of this.meshes.values()) {
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.needsUpdate = true;
    }
  }

  /** Along its rail, if it is on one. */
  private turnOf({ pos, yaw }: Minecart): Euler {
    const [x, y, z] = pos.map(Math.floor);
    const { blocks } = this.mirror;
    const track = trackOf(blocks.stateAt(x, y - 1, z)) ?? trackOf(blocks.stateAt(x, y, z));
    if (!track) return new Euler(0, -MathUtils.degToRad(yaw), 0);
    const { from, to, rises } = track;
    return new Euler(0, -Math.atan2(to[1] - from[1], to[0] - from[0]), rises ? Math.PI / 4 : 0);
  }

  private meshOf(name: string, makeGeometry: () => BufferGeometry): InstancedMesh {
    let mesh = this.meshes.get(name);
    if (!mesh) {
      mesh = new InstancedMesh(makeGeometry(), material, BODIES_MAX);
      [mesh.castShadow, mesh.receiveShadow, mesh.frustumCulled] = [true, true, false];
      this.meshes.set(name, mesh);
      this.object.add(mesh);
    }
    return mesh;
  }
}
