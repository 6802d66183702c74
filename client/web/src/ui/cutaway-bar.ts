import type { Viewer } from "../viewer";
import { button } from "./buttons";
import { element, write } from "./dom";
import { Slider } from "./slider";

/** The height of the cut, above the toolbar. */
export class CutawayBar {
  private readonly ceiling = element("b");
  private readonly slider = new Slider("Height of the cut", {
    onMove: (height) => this.viewer.cutaway.cutAt(height),
    jumps: true,
  });
  readonly element = element(
    "div",
    "card hint cutaway",
    element("span", {}, "Blocks below y = ", this.ceiling),
    element(
      "div",
      {},
      button("Lower", () => this.moveCut(-1)),
      this.slider.element,
      button("Higher", () => this.moveCut(1)),
    ),
  );

  constructor(private readonly viewer: Viewer) {}

  refresh(): void {
    const { cutaway } = this.viewer;
    this.element.hidden = !cutaway.on;
    if (!cutaway.on) return;
    write(this.ceiling, String(cutaway.ceiling));
    if (!this.slider.held) this.slider.setRange(...cutaway.range());
    this.slider.show(cutaway.ceiling);
  }

  private moveCut(step: number): void {
    this.viewer.cutaway.cutAt(this.viewer.cutaway.ceiling + step);
  }
}
