import {
  AdditiveBlending,
  BoxGeometry,
  Color,
  Group,
  MeshBasicMaterial,
  MeshLambertMaterial,
  RingGeometry,
  type Vector3,
} from "three";
import type { Colour } from "../art/colours";
import { itemShapeOf, pileRadius } from "../art/item-shapes";
import type { ItemEvent } from "../mirror/events";
import type { Changes, Mirror } from "../mirror/mirror";
import { Particles } from "./particles";
import type { Layer } from "./stage";

const HOP_MS = 260;
const RING_MS = 700;
const FADE_MS = 350;
const CAPACITY = 256;
const WHITE = new Color(0xffffff);

/** A merge as it happens: the source hops into the survivor, and a ring spreads from that. */
export class Effects implements Layer {
  readonly ghosts = new Particles(new BoxGeometry(), new MeshLambertMaterial(), CAPACITY);
  readonly rings = new Particles(
    new RingGeometry(0.88, 1, 40).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({
      blending: AdditiveBlending,
      transparent: true,
      depthWrite: false,
      fog: false,
    }),
    CAPACITY,
  );
  readonly object = new Group().add(this.ghosts.mesh, this.rings.mesh);

  constructor(private readonly mirror: Mirror) {}

  take({ merges, removals }: Changes): void {
    for (const merge of merges.shown) this.showMerge(merge, merge.outcome);
    for (const removal of removals.shown) {
      const cause = this.mirror.welcome.causes[removal.outcome];
      if (cause !== "merged" && removal.kind >= 0) this.showRemoval(removal, cause);
    }
  }

  update(now: number): boolean {
    return [this.ghosts.update(now), this.rings.update(now)].includes(true);
  }

  private showMerge({ place }: ItemEvent, survivor: number): void {
    const { items } = this.mirror;
    const row = items.find(survivor);
    if (row < 0) return;
    const colour = this.colourOf(items.columns.kind[row]);
    const radius = pileRadius(items.columns.count[row]);
    const lastSeen = items.shownAt(row);
    const goal = (): Vector3 => {
      const row = items.find(survivor);
      return row < 0 ? lastSeen : items.shownAt(row, lastSeen);
    };
    this.ghosts.add({
      colour,
      duration: HOP_MS,
      pose(body, share) {
        body.position.lerpVectors(place, goal(), share);
        body.position.y += 0.15 + radius * share + 1.6 * share * (1 - share);
        body.rotation.set(3 * share, 2 * share, 0);
        body.scale.setScalar(0.27 * (1 - share ** 4));
      },
    });
    this.rings.add({
      colour,
      duration: RING_MS,
      pose(body, share, tint) {
        body.position.copy(goal()).y += 0.06;
        body.scale.setScalar(radius + 0.15 + 0.8 * (1 - (1 - share) ** 2));
        tint.lerp(WHITE, 0.25).multiplyScalar(0.7 * (1 - share) ** 2);
      },
    });
  }

  /** A hopper draws an item down; any other removal lifts it away. */
  private showRemoval({ place, kind }: ItemEvent, cause: string): void {
    const rise = cause === "collected" ? -0.4 : 0.9;
    this.ghosts.add({
      colour: cause === "destroyed" ? 0x44444a : this.colourOf(kind),
      duration: FADE_MS,
      pose(body, share) {
        body.position.copy(place).y += 0.15 + rise * share;
        body.rotation.set(0, 4 * share, 0);
        body.scale.setScalar(0.3 * (1 - share));
      },
    });
  }

  private colourOf(kind: number): Colour {
    return itemShapeOf(this.mirror.kinds[kind].item).colour;
  }
}
