import { leaveControl } from "../control/keys";
import type { Counter, Farm, Pile, Places } from "../net/places";
import type { Triple } from "../net/protocol";
import type { Viewer } from "../viewer";
import { button, titleBar } from "./buttons";
import { CoordinatesField } from "./coordinates-field";
import { swatch } from "./details";
import { coarsePointer, counted, element, fill, inWords, whole, write } from "./dom";

/** Places worth a look, and a field for coordinates. The server searches only when it is asked. */
export class PlacesPanel {
  private readonly field: CoordinatesField;
  private readonly piles = element("ul", { ariaLabel: "Worst piles" });
  private readonly farms = element("ul", { ariaLabel: "Farms" });
  private readonly counters = element("ul", { ariaLabel: "Counters" });
  private readonly age = element("span", { role: "status" });
  private readonly again = button("Refresh", () => this.ask());
  readonly element: HTMLElement;
  private searching = false;
  private tick = 0;

  constructor(private readonly viewer: Viewer) {
    this.field = new CoordinatesField(viewer);
    this.field.input.onkeydown = (event) => this.closeOnKey(event);
    const lists = [this.piles, this.farms, this.counters];
    this.element = element(
      "section",
      { className: "card places", ariaLabel: "Places", hidden: true },
      titleBar("Places", () => this.toggle()),
      this.field.element,
      element("div", "row", this.age, this.again),
      ...lists.flatMap((list) => [element("h3", {}, list.ariaLabel ?? ""), list]),
    );
    viewer.connection.placesFound.listen((answer) => this.take(answer));
    viewer.connection.changed.listen(() => {
      // The next connection may lead to another world.
      if (viewer.connection.state !== "live") this.searching = false;
      else if (!this.element.hidden) this.ask();
    });
    viewer.connection.opening.listen(() => {
      for (const list of lists) list.replaceChildren();
    });
  }

  toggle(): void {
    this.element.hidden = !this.element.hidden;
    if (this.element.hidden) return;
    this.ask();
    if (coarsePointer.matches) return; // a phone's keyboard would cover the list
    this.field.input.focus();
    this.field.input.select();
  }

  refresh(): void {
    if (this.element.hidden) return;
    const isLive = this.viewer.connection.state === "live";
    const found = this.searching ? "Searching…" : `As at tick ${whole(this.tick)}`;
    write(this.age, isLive ? found : "Not connected");
    this.again.disabled = !isLive;
  }

  /** Esc closes the panel from its field, and so does the key that opened it. */
  private closeOnKey(event: KeyboardEvent): void {
    if (event.key !== "Escape" && (event.key !== "g" || this.field.input.value)) return;
    event.preventDefault();
    leaveControl();
    this.toggle();
  }

  private ask(): void {
    this.searching ||= this.viewer.connection.askForPlaces();
    this.refresh();
  }

  private take(answer: Places): void {
    if (answer.more) this.showPilesAndCounters(answer);
    else this.showFarms(answer);
    this.searching = answer.more;
    this.refresh();
  }

  private showPilesAndCounters({
    tick = this.tick,
    piles = [],
    counters = [],
    failure,
  }: Places): void {
    const pileRows = piles.map((pile) => this.pileRow(pile));
    const counterRows = counters.map((counter) => this.counterRow(counter));
    this.tick = tick;
    show(this.piles, pileRows, "No items lie in this world.", failure);
    show(this.counters, counterRows, "None yet. Measure places one.", failure);
    if (!this.farms.children.length) show(this.farms, [], "Searching…");
  }

  private showFarms({ farms = [], farms_total: total = 0, notes = [], failure }: Places): void {
    const rows = [
      ...farms.map((farm) => this.farmRow(farm)),
      ...(total > farms.length ? [remark(`And ${whole(total - farms.length)} smaller ones.`)] : []),
      ...notes.map((note) => remark(`${inWords(note)}.`)),
    ];
    show(this.farms, rows, "Nothing was found that collects loose items.", failure);
  }

  private pileRow({ pos, box, entities, items, item, name }: Pile): HTMLElement {
    const size = `${counted(items, "item")} in ${counted(entities, "entity", "entities")}`;
    return row([swatch(item), name], [size], pos, () => this.viewer.travel.toBox(box, pos));
  }

  private farmRow({ pos, box, description }: Farm): HTMLElement {
    return row([inWords(description)], [], pos, () => this.viewer.travel.toBox(box, pos));
  }

  private counterRow({ colour, pos }: Counter): HTMLElement {
    const title = [swatch(`minecraft:${colour}_wool`), `${inWords(colour)} counter`];
    return row(title, [], pos, () => this.viewer.travel.toBlock(pos));
  }
}

function show(list: HTMLElement, rows: HTMLElement[], ifNone: string, failure?: string): void {
  fill(list, rows.length ? rows : [remark(failure ? `The search failed: ${failure}.` : ifNone)]);
}

function row(title: (Node | string)[], facts: string[], pos: Triple, go: () => void): HTMLElement {
  const lines = [...facts, `at ${pos.join(" ")}`].map((line) => element("small", {}, line));
  const link = element(
    "button",
    { type: "button", onclick: go },
    element("b", {}, ...title),
    ...lines,
  );
  return element("li", {}, link);
}

function remark(text: string): HTMLElement {
  return element("li", "remark", text);
}
