import type { Viewer } from "../viewer";
import { middleOfWindow, type Pixel } from "./aim";
import { choicesAt } from "./picking";
import { isSame } from "./selection";

const DRAG_PIXELS = 5;
const TOUCH_DRAG_PIXELS = 12;
const SAME_PLACE_PIXELS = 16;
// A click may miss by this angle, in radians, so that far items can be hit.
const SLACK = { mouse: 0.008, touch: 0.014, key: 0.04 };

/** What a click in the scene does: select, or use the tool in hand. A double click flies there. */
export class Pointer {
  private selectedAt: Pixel | null = null;

  constructor(private readonly viewer: Viewer) {
    const { canvas } = viewer.stage;
    let pressed = { x: 0, y: 0 };
    let byTouch = false;
    canvas.addEventListener("pointerdown", ({ x, y, pointerType }) => {
      [pressed, byTouch] = [{ x, y }, pointerType === "touch"];
    });
    canvas.addEventListener("click", (event) => {
      if (apart(event, pressed) > (byTouch ? TOUCH_DRAG_PIXELS : DRAG_PIXELS)) return;
      if (viewer.workbench.tool) viewer.workbench.click(event);
      else this.selectAt(event, byTouch ? SLACK.touch : SLACK.mouse);
    });
    canvas.addEventListener("dblclick", (event) => {
      const point = viewer.aim.groundAt(event);
      if (point && !viewer.workbench.tool) viewer.rig.flyTo(point);
    });
  }

  /** The keyboard's click. */
  selectInMiddle(): void {
    this.selectAt(middleOfWindow(), SLACK.key);
  }

  /** Another click on what is selected goes on to what lies under it, and so round. */
  private selectAt({ x, y }: Pixel, slack: number): void {
    const { selection } = this.viewer;
    const choices = choicesAt(this.viewer, { x, y }, slack);
    const latest = selection.choices.at(-1);
    const selected = choices.findIndex((choice) => latest && isSame(choice, latest));
    const isRepeated = this.selectedAt && apart({ x, y }, this.selectedAt) <= SAME_PLACE_PIXELS;
    const next = selected === 0 || isRepeated ? selected + 1 : 0;
    this.selectedAt = { x, y };
    selection.choose(choices[next] ?? choices[0] ?? null);
  }
}

function apart(one: Pixel, other: Pixel): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
