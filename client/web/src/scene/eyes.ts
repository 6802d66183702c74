import {
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  OctahedronGeometry,
  SphereGeometry,
  Vector3,
} from "three";
import { scatter } from "../art/colours";
import { InterpolatedPoint, LEAP } from "../mirror/interpolation";
import type { Changes, Mirror } from "../mirror/mirror";
import { Particles } from "./particles";
import type { Layer } from "./stage";

const TRAIL_TICKS = 120;
const SPARKS_PER_BLOCK = 9;
const SPARKS_MAX = 2048;
const SPARK_COLOURS = [0xb45cff, 0xe3a6ff, 0x8a3df0];

const ball = new SphereGeometry(0.22, 16, 12);
const ballMaterial = new MeshLambertMaterial({ color: 0x2fd6a3, emissive: 0x0c6b52 });
const pupil = new SphereGeometry(0.225, 12, 4, 0, 2 * Math.PI, 0, 0.5).rotateX(Math.PI / 2);
const pupilMaterial = new MeshBasicMaterial({ color: 0x0b2420 });

/** Eyes of ender in flight. Their trails fade by the world's ticks, so freezing keeps them. */
export class Eyes implements Layer {
  readonly trail = new Particles(new OctahedronGeometry(), new MeshBasicMaterial(), SPARKS_MAX);
  readonly object = new Group().add(this.trail.mesh);
  private readonly flying = new Map<number, { mesh: Mesh; point: InterpolatedPoint }>();
  private sparks = 0;
  private stale = false;
  private tick = 0;

  constructor(private readonly mirror: Mirror) {}

  take({ now, interpolationMs, rewound }: Changes): void {
    const { eyes, tick } = this.mirror.status;
    const before = this.flying.size;
    const ids = new Set(eyes.map((eye) => eye.id));
    if (rewound) this.trail.clear();
    for (const [id, { mesh }] of this.flying) {
      if (ids.has(id) && !rewound) continue;
      mesh.removeFromParent();
      this.flying.delete(id);
    }
    for (const { id, pos } of eyes) {
      const eye = this.flying.get(id) ?? {
        mesh: this.makeEye(),
        point: new InterpolatedPoint(pos),
      };
      this.flying.set(id, eye);
      this.strew(eye.point.goal.clone(), new Vector3(...pos), tick);
      eye.point.moveTo(pos, now, interpolationMs);
    }
    const fading = tick !== this.tick && this.trail.mesh.count > 0;
    this.stale ||=
      rewound || fading || before !== eyes.length || (eyes.length > 0 && tick !== this.tick);
    this.tick = tick;
  }

  update(now: number): boolean {
    let changed = this.stale;
    if (this.stale) this.trail.update(this.tick);
    this.stale = false;
    for (const { mesh, point } of this.flying.values()) {
      changed = point.advance(now) || changed;
      const way = point.goal.clone().sub(point.shown);
      if (way.x || way.z) mesh.rotation.y = Math.atan2(way.x, way.z);
      mesh.position.copy(point.shown);
    }
    return changed;
  }

  private makeEye(): Mesh {
    const mesh = new Mesh(ball, ballMaterial).add(new Mesh(pupil, pupilMaterial));
    this.object.add(mesh);
    return mesh;
  }

  private strew(from: Vector3, to: Vector3, start: number): void {
    const distance = from.distanceTo(to);
    const sparks = distance < LEAP ? Math.ceil(distance * SPARKS_PER_BLOCK) : 0;
    for (let index = 0; index < sparks; index++) {
      const number = this.sparks++;
      const place = from.clone().lerp(to, index / sparks);
      const drift = new Vector3(...[0, 1, 2].map((axis) => scatter(number, axis) - 0.5));
      this.trail.add({
        colour: SPARK_COLOURS[number % SPARK_COLOURS.length],
        start,
        duration: TRAIL_TICKS,
        pose(body, share) {
          body.position.copy(place).addScaledVector(drift, 0.15 + 1.2 * share);
          body.scale.setScalar((0.09 + 0.06 * drift.x) * (1 - share));
        },
      });
    }
  }
}
