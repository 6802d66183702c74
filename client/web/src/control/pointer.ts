import { Plane, type Ray, Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import { pileRadius } from "../art/item-shapes";
import { type BlockHit, castRay } from "../mirror/rays";
import { PLAYER_HEIGHT } from "../scene/players";
import { Signal } from "../signal";
import type { Viewer } from "../viewer";
import type { Choice } from "./selection";

const DRAG_PIXELS = 5;
// A click may miss by this angle, in radians, so that far items can be hit.
const FORGIVENESS = 0.008;
const BURST = { reach: 2.5, height: 3, speed: 0.08 };

/** What a click in the scene does: select, or drop a burst. A double click flies there. */
export class Pointer {
  dropping = false;
  burst = { items: "", entities: 0 };
  readonly changed = new Signal();

  constructor(private readonly viewer: Viewer) {
    const { canvas } = viewer.stage;
    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", ({ x, y }) => {
      pressed = { x, y };
    });
    canvas.addEventListener("click", (event) => {
      if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > DRAG_PIXELS) return;
      if (this.dropping) this.drop(this.groundAt(event));
      else viewer.selection.choose(viewer.labels.choiceAt(event) ?? this.choiceAt(event));
    });
    canvas.addEventListener("dblclick", (event) => {
      const point = this.groundAt(event);
      if (point && !this.dropping) viewer.rig.flyTo(point);
    });
  }

  setDropping(dropping: boolean): void {
    this.dropping = dropping;
    this.viewer.stage.canvas.classList.toggle("aiming", dropping);
    this.changed.send();
  }

  private drop(point: Vector3 | null): void {
    if (!point) return;
    const { reach, height, speed } = BURST;
    const corners = [new Vector3(-reach, height, -reach), new Vector3(reach, 2 * height, reach)];
    const box = corners
      .flatMap((corner) => corner.add(point).toArray())
      .map((part) => part.toFixed(2));
    const { items, entities } = this.burst;
    this.viewer.connection.act(`scatter ${items} ${entities} ${box.join(" ")} speed=${speed}`);
  }

  private rayAt({ x, y }: MouseEvent): Ray {
    return this.viewer.rig.ray((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight);
  }

  /** The first block that is not glass. */
  private blockOn(ray: Ray): BlockHit | null {
    const { mirror, rig } = this.viewer;
    return castRay(
      mirror.blocks,
      ray,
      rig.viewDistance,
      (state) => !state.cube || appearanceOf(state).opaque,
    );
  }

  private groundAt(event: MouseEvent): Vector3 | null {
    const { target, viewDistance } = this.viewer.rig;
    const ray = this.rayAt(event);
    const level = ray.distanceToPlane(new Plane(new Vector3(0, 1, 0), -target.y)) ?? viewDistance;
    return this.blockOn(ray)?.point ?? (level < viewDistance ? ray.at(level, new Vector3()) : null);
  }

  private choiceAt(event: MouseEvent): Choice | null {
    const { mirror, players, rig } = this.viewer;
    const ray = this.rayAt(event);
    const block = this.blockOn(ray);
    let choice: Choice | null = block?.state.slots ? { type: "block", cell: block.cell } : null;
    const reach = (block?.distance ?? rig.viewDistance) + 0.5;
    let best = 1;
    // Of all that the ray touches, the one whose middle it passes closest.
    const wins = (middle: Vector3, radius: number) => {
      const distance = middle.distanceTo(ray.origin);
      const miss = ray.distanceToPoint(middle) / Math.max(radius, FORGIVENESS * distance);
      if (distance > reach || miss >= best) return false;
      best = miss;
      return true;
    };
    const { length, columns } = mirror.items;
    const middle = new Vector3();
    for (let row = 0; row < length; row++) {
      const radius = pileRadius(columns.count[row]);
      mirror.items.shownAt(row, middle).y += 0.7 * radius;
      if (wins(middle, 1.2 * radius)) choice = { type: "item", id: columns.id[row] };
    }
    for (const { name } of mirror.status.players) {
      const chest = players.placeOf(name, PLAYER_HEIGHT / 2);
      if (chest && wins(chest, PLAYER_HEIGHT / 2)) choice = { type: "player", name };
    }
    return choice;
  }
}
