import type { Viewer } from "../viewer";
import { byPointer, counted, element, write } from "./dom";
import type { Panel } from "./interface";

const OPENING = {
  mouse: "Drag to orbit · right-drag or arrows to pan · click a clump or any block",
  touch: "Drag to orbit · two fingers pan and zoom · tap a clump or any block",
};

/** A line above the toolbar for each tool in use. */
export class Hints {
  private readonly peak = element("span");
  private readonly heat = element("div", "card hint", "0", element("i", "ramp"), this.peak);
  private readonly opening = element("div", "card hint opening");
  readonly element = element("div", "hints", this.opening, this.heat);
  private begun = false;

  constructor(
    private readonly viewer: Viewer,
    ...bars: Panel[]
  ) {
    this.element.append(...bars.map((bar) => bar.element));
    for (const type of ["click", "keydown", "wheel"]) {
      addEventListener(type, () => {
        this.begun = true;
      });
    }
  }

  refresh(): void {
    const { connection, heat } = this.viewer;
    this.opening.hidden = this.begun || connection.state !== "live";
    write(this.opening, byPointer(OPENING.mouse, OPENING.touch));
    this.heat.hidden = !heat.on;
    const patch = heat.cell === 1 ? "a block" : `${heat.cell} × ${heat.cell} blocks`;
    write(this.peak, `${counted(heat.peak, "entity", "entities")} on ${patch}`);
  }
}
