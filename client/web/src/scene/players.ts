import { Group, MathUtils, Vector3 } from "three";
import { PlayerModel } from "../art/player-model";
import { InterpolatedPoint } from "../mirror/interpolation";
import type { Changes, Mirror } from "../mirror/mirror";
import type { Player } from "../net/protocol";
import type { Layer } from "./stage";

export const PLAYER_HEIGHT = 1.8;
export const PLAYER_WIDTH = 0.6;
const WALK_BLOCKS_PER_SECOND = 4.3;
const RADIANS_PER_BLOCK = 2.4;
const EASING_PER_SECOND = 12;

/** One player's model. Its legs keep time with the ground that it covers. */
class Walker {
  readonly model: PlayerModel;
  readonly feet: InterpolatedPoint;
  private phase = 0;
  private stride = 0;
  private heading: number;
  private posed = "";

  constructor(public player: Player) {
    this.model = new PlayerModel(player.name);
    this.feet = new InterpolatedPoint(player.pos);
    this.heading = -MathUtils.degToRad(player.yaw);
  }

  /** True if it looks different. A frozen world leaves it in mid-stride. */
  update(now: number, seconds: number, frozen: boolean): boolean {
    const { shown } = this.feet;
    const before = shown.clone();
    const moved = this.feet.advance(now);
    const covered = Math.hypot(shown.x - before.x, shown.z - before.z);
    const share = 1 - Math.exp(-EASING_PER_SECOND * seconds);
    const pace = Math.min(1, covered / (WALK_BLOCKS_PER_SECOND * seconds || 1));
    if (covered || !frozen) this.stride += share * (pace - this.stride);
    if (this.player.on_ground) this.phase += RADIANS_PER_BLOCK * covered;
    const turn = -MathUtils.degToRad(this.player.yaw) - this.heading;
    this.heading += share * Math.atan2(Math.sin(turn), Math.cos(turn));

    const pitch = MathUtils.degToRad(this.player.pitch);
    const posed = [this.stride, this.heading, pitch].map((part) => part.toFixed(2)).join();
    if (!moved && posed === this.posed) return false;
    this.posed = posed;
    this.model.pose(this.phase, this.stride, pitch);
    this.model.mesh.position.copy(shown);
    this.model.mesh.rotation.y = this.heading;
    return true;
  }
}

export class Players implements Layer {
  readonly object = new Group();
  private readonly walkers = new Map<string, Walker>();
  private before = 0;
  private someoneLeft = false;

  constructor(private readonly mirror: Mirror) {}

  /** Where a player is drawn, at a given height above its feet. */
  placeOf(name: string, height = 0): Vector3 | null {
    const feet = this.walkers.get(name)?.feet.shown;
    return feet ? new Vector3(feet.x, feet.y + height, feet.z) : null;
  }

  take({ now, interpolationMs }: Changes): void {
    const { players } = this.mirror.status;
    const names = new Set(players.map((player) => player.name));
    for (const [name, walker] of this.walkers) {
      if (names.has(name)) continue;
      walker.model.dispose();
      this.walkers.delete(name);
      this.someoneLeft = true;
    }
    for (const player of players) {
      const walker = this.walkers.get(player.name) ?? new Walker(player);
      if (!this.walkers.has(player.name)) this.object.add(walker.model.mesh);
      this.walkers.set(player.name, walker);
      walker.player = player;
      walker.feet.moveTo(player.pos, now, interpolationMs);
    }
  }

  update(now: number): boolean {
    const seconds = (now - this.before) / 1000;
    let changed = this.someoneLeft;
    [this.before, this.someoneLeft] = [now, false];
    for (const walker of this.walkers.values()) {
      changed = walker.update(now, seconds, this.mirror.status.pace.frozen) || changed;
    }
    return changed;
  }
}
