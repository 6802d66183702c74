import type { Viewer } from "../viewer";
import { byPointer, counted, element, write } from "./dom";
import type { Panel } from "./interface";

const OPENING = {
  mouse: "Drag to orbit · right-drag or arrows to pan · click a clump or a block",
  touch: "Drag to orbit · two fingers pan and zoom · tap a clump or a block",
};
const WALKING_KEYS = {
  WASD: "walk",
  Space: "jump",
  Q: "drop",
  E: "eye",
  M: "magnet",
  Esc: "leave",
};

/** A line above the toolbar for each tool in use. */
export class Hints {
  private readonly walker = element("b");
  private readonly peak = element("span");
  private readonly walking = element(
    "div",
    "card hint",
    this.walker,
    ...Object.entries(WALKING_KEYS).map(([key, action]) =>
      element("span", {}, element("kbd", {}, key), action),
    ),
  );
  private readonly heat = element("div", "card hint", "0", element("i", "ramp"), this.peak);
  private readonly opening = element("div", "card hint opening");
  readonly element = element("div", "hints", this.opening, this.heat, this.walking);
  private begun = false;

  constructor(
    private readonly viewer: Viewer,
    ...bars: Panel[]
  ) {
    this.walking.before(...bars.map((bar) => bar.element));
    for (const type of ["click", "keydown", "wheel"]) {
      addEventListener(type, () => {
        this.begun = true;
      });
    }
  }

  refresh(): void {
    const { connection, driver, heat } = this.viewer;
    this.opening.hidden = this.begun || connection.state !== "live";
    write(this.opening, byPointer(OPENING.mouse, OPENING.touch));
    this.walking.hidden = driver.name === null;
    this.heat.hidden = !heat.on;
    write(this.walker, driver.name ?? "");
    const patch = heat.cell === 1 ? "a block" : `${heat.cell} × ${heat.cell} blocks`;
    write(this.peak, `${counted(heat.peak, "entity", "entities")} on ${patch}`);
  }
}
