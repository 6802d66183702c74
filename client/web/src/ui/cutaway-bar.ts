import type { Viewer } from "../viewer";
import { button } from "./buttons";
import { element, write } from "./dom";

/** The height of the cut, above the toolbar. */
export class CutawayBar {
  private readonly ceiling = element("b");
  readonly element = element(
    "div",
    "card hint",
    element("span", {}, "Blocks below y = ", this.ceiling),
    button("Lower", () => this.moveCut(-1)),
    button("Higher", () => this.moveCut(1)),
  );

  constructor(private readonly viewer: Viewer) {}

  refresh(): void {
    this.element.hidden = !this.viewer.cutaway.on;
    write(this.ceiling, String(this.viewer.mirror.blocks.ceiling));
  }

  private moveCut(step: number): void {
    this.viewer.cutaway.cutAt(this.viewer.mirror.blocks.ceiling + step);
  }
}
