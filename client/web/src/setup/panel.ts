import { element } from "../ui/dom";
import type { Viewer } from "../viewer";

/** The measuring tools, and the rates of what they have placed. */
export class MeasurePanel {
  readonly element = element("section", {
    className: "card measure",
    ariaLabel: "Measure",
    hidden: true,
  });

  constructor(readonly viewer: Viewer) {}

  toggle(): void {
    this.element.hidden = !this.element.hidden;
  }

  refresh(): void {}
}
