import { css } from "../art/colours";
import { closer } from "../ui/buttons";
import { element, whole, write } from "../ui/dom";
import type { Viewer } from "../viewer";
import { middleCell, spellPlace, type Thing } from "./things";
import { caveatOf, spellRate } from "./wording";

/** A button that takes the camera somewhere. */
export function goButton(onclick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  return element("button", { type: "button", className: "go", onclick }, ...children);
}

/** One part of the set-up in the panel: its place, its rate, and a button to remove it. */
export class ThingRow {
  private readonly rate = element("b");
  private readonly detail = element("small");
  private readonly caveat = element("p", "caveat");
  private readonly remove: HTMLButtonElement;
  readonly element: HTMLElement;

  constructor(
    private readonly viewer: Viewer,
    private readonly thing: Thing,
    remove: () => void,
  ) {
    const swatch = element("i", "swatch");
    swatch.style.background = css(thing.colour);
    const how = thing.byWool ? ", by turning its wool into concrete" : "";
    this.remove = closer(remove);
    this.remove.title = `Remove ${thing.name} at ${spellPlace(thing.box)}${how}`;
    this.remove.ariaLabel = this.remove.title;
    const name = goButton(() => this.goThere(), swatch, thing.name);
    this.element = element("li", {}, name, this.rate, this.remove, this.detail, this.caveat);
  }

  private goThere(): void {
    const { box, type } = this.thing;
    if (type === "feed" || type === "counter") this.viewer.travel.toBlock(middleCell(box));
    else this.viewer.travel.toBox(box, middleCell(box));
  }

  /** `said` is the caveat that the panel shows for all rates, and that a row does not repeat. */
  refresh(said: string): void {
    const { connection, mirror } = this.viewer;
    const { thing } = this;
    const rate = thing.rate?.(mirror.status);
    const offered = thing.perHour ?? 0;
    write(this.rate, thing.rate ? spellRate(rate) : `${offered < 10 ? offered : whole(offered)}/h`);
    this.rate.classList.toggle("none", Boolean(thing.rate) && rate?.per_hour == null);
    const facts = [
      spellPlace(thing.box),
      thing.byWool ? "wool" : "",
      thing.totals?.(mirror.status),
    ];
    write(this.detail, facts.filter(Boolean).join(" · "));
    write(this.caveat, caveatOf(rate) === said ? "" : caveatOf(rate));
    this.remove.hidden = !connection.canChange;
  }
}
