import { Vector3 } from "three";
import { pileRadius } from "../art/item-shapes";
import { PLAYER_HEIGHT } from "../scene/players";
import type { Viewer } from "../viewer";
import type { Choice } from "./selection";

const DRAG_PIXELS = 5;
// A click may miss by this angle, in radians, so that far items can be hit.
const FORGIVENESS = 0.008;

/** What a click in the scene does: select, or use the tool in hand. A double click flies there. */
export class Pointer {
  constructor(private readonly viewer: Viewer) {
    const { canvas } = viewer.stage;
    let pressed = { x: 0, y: 0 };
    canvas.addEventListener("pointerdown", ({ x, y }) => {
      pressed = { x, y };
    });
    canvas.addEventListener("click", (event) => {
      if (Math.hypot(event.x - pressed.x, event.y - pressed.y) > DRAG_PIXELS) return;
      if (viewer.workbench.tool) viewer.workbench.click(event);
      else viewer.selection.choose(viewer.labels.choiceAt(event) ?? this.choiceAt(event));
    });
    canvas.addEventListener("dblclick", (event) => {
      const point = viewer.aim.groundAt(event);
      if (point && !viewer.workbench.tool) viewer.rig.flyTo(point);
    });
  }

  private choiceAt(event: MouseEvent): Choice | null {
    const { aim, mirror, players, rig } = this.viewer;
    const ray = aim.rayAt(event);
    const block = aim.blockOn(ray);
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
