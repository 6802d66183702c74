import { Euler, Group, MathUtils, Matrix4, type Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import { trackOf } from "../art/blocks/rails";
import { type Facet, facetsOf } from "../art/facets";
import { minecartModel } from "../art/minecart-models";
import { InterpolatedPoint } from "../mirror/interpolation";
import type { Changes, Mirror } from "../mirror/mirror";
import type { Triple } from "../net/protocol";
import { Instances } from "./instances";
import type { Layer } from "./stage";

const TURNING_PER_SECOND = 20;
// A piston's stroke is over in two ticks, so it cannot lag behind as far as other moves do.
const STROKE_LAG = 0.75;
const FROM_BOTTOM_MIDDLE = new Matrix4().makeTranslation(-0.5, 0, -0.5);

interface Body {
  model: Instances;
  point: InterpolatedPoint;
  /** Only a minecart turns. `yaw` is its heading for when it is off the rails. */
  steering?: { turn: Euler; yaw: number };
}

/** Minecarts, falling blocks and what pistons move. All of one model are one draw call. */
export class Bodies implements Layer {
  readonly object = new Group();
  /** By id, or for a moving block by its state and the cell that it moves to. */
  bodies = new Map<number | string, Body>();
  private readonly models = new Map<string, Instances>();
  private readonly pose = new Matrix4();
  private listed: unknown[] = [];
  private stale = false;
  private ceiling = Number.POSITIVE_INFINITY;
  private before = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly origin: Vector3,
  ) {}

  take({ now, interpolationMs, rewound }: Changes): void {
    const { status } = this.mirror;
    const lists = [
      status.minecarts_in_view,
      status.falling_blocks_in_view,
      status.moving_blocks_in_view,
    ] as const;
    if (lists.every((list, index) => list === this.listed[index])) return;
    const [minecarts, falling, moving] = lists;
    const known: typeof this.bodies = rewound ? new Map() : this.bodies;
    [this.listed, this.bodies, this.stale] = [[...lists], new Map(), true];
    const show = (key: number | string, model: Instances, start: Triple, pos: Triple, lag = 1) => {
      const body = known.get(key) ?? { model, point: new InterpolatedPoint(start) };
      body.point.moveTo(pos, now, lag * interpolationMs);
      this.bodies.set(key, body);
      return body;
    };
    for (const { id, type, pos, yaw } of minecarts) {
      const model = this.modelOf(type, () => facetsOf(minecartModel(type)));
      const body = show(id, model, pos, pos);
      body.steering = { turn: body.steering?.turn ?? this.turnAt(body.point.shown, yaw), yaw };
    }
    for (const { id, pos, block } of falling) show(id, this.blockModel(block), pos, pos);
    for (const { pos, from, to, block } of moving) {
      const key = `${block} ${Math.floor(to[0])} ${to[1]} ${Math.floor(to[2])}`;
      show(key, this.blockModel(block), rewound ? pos : from, pos, STROKE_LAG);
    }
  }

  update(now: number): boolean {
    const share = 1 - Math.exp((-TURNING_PER_SECOND * (now - this.before)) / 1000);
    const { ceiling } = this.mirror.blocks;
    let changed = this.stale || !this.object.position.equals(this.origin);
    changed ||= ceiling !== this.ceiling;
    [this.before, this.stale, this.ceiling] = [now, false, ceiling];
    for (const { point, steering } of this.bodies.values()) {
      changed = point.advance(now) || changed;
      if (!steering) continue;
      changed = steer(steering.turn, this.turnAt(point.shown, steering.yaw), share) || changed;
    }
    if (changed) this.place();
    return changed;
  }

  private place(): void {
    const { origin, pose } = this;
    this.object.position.copy(origin);
    for (const model of this.models.values()) model.clear();
    for (const { model, point, steering } of this.bodies.values()) {
      const { x, y, z } = point.shown;
      if (y >= this.ceiling) continue;
      if (steering) pose.makeRotationFromEuler(steering.turn);
      else pose.identity();
      pose.setPosition(x - origin.x, y - origin.y, z - origin.z);
      model.add(pose.multiply(FROM_BOTTOM_MIDDLE));
    }
    for (const model of this.models.values()) model.upload();
  }

  /** Along the rail at a place, if there is one. */
  private turnAt(place: Vector3, yaw: number): Euler {
    const [x, y, z] = [Math.floor(place.x), Math.floor(place.y), Math.floor(place.z)];
    const { blocks } = this.mirror;
    const track = trackOf(blocks.stateAt(x, y - 1, z)) ?? trackOf(blocks.stateAt(x, y, z));
    if (!track) return new Euler(0, -MathUtils.degToRad(yaw), 0);
    const { from, to, rises } = track;
    return new Euler(0, -Math.atan2(to[1] - from[1], to[0] - from[0]), rises ? Math.PI / 4 : 0);
  }

  private blockModel(entry: number): Instances {
    const state = this.mirror.blocks.palette[entry];
    return this.modelOf(state.name, () => appearanceOf(state).facets);
  }

  private modelOf(name: string, facets: () => Facet[]): Instances {
    const model = this.models.get(name) ?? new Instances(facets(), this.object);
    this.models.set(name, model);
    return model;
  }
}

/** Turns a cart by a share of the way. True if it had to. */
function steer(turn: Euler, wanted: Euler, share: number): boolean {
  // A cart looks the same from both ends, so it never needs more than a quarter turn.
  const halfTurns = Math.round((wanted.y - turn.y) / Math.PI);
  const swing = wanted.y - turn.y - halfTurns * Math.PI;
  const tilt = (halfTurns % 2 ? -wanted.z : wanted.z) - turn.z;
  if (Math.abs(swing) + Math.abs(tilt) < 0.002) return false;
  turn.set(0, turn.y + share * swing, turn.z + share * tilt);
  return true;
}
