import type { Viewer } from "../viewer";
import { element } from "./dom";

/** Places worth a look, and a field for coordinates. */
export class PlacesPanel {
  readonly element = element("section", {
    className: "card places",
    ariaLabel: "Places",
    hidden: true,
  });

  constructor(readonly viewer: Viewer) {}

  toggle(): void {
    this.element.hidden = !this.element.hidden;
  }

  refresh(): void {}
}
