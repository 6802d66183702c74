import type { Viewer } from "../viewer";
import { button } from "./buttons";
import { counted, element, write } from "./dom";

const BURSTS = {
  "Mixed loot": "diamond,gold_ingot,emerald,redstone,oak_log",
  "Mob drops": "bone,rotten_flesh,gunpowder,string",
  "Oak logs": "oak_log",
  Cobblestone: "cobblestone",
  Diamonds: "diamond",
};
const BURST_SIZES = [50, 500, 5000, 50_000];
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
  private readonly itemChoice = element("select", { ariaLabel: "What to drop" });
  private readonly size = element("select", { ariaLabel: "How many to drop" });
  private readonly walker = element("b");
  private readonly peak = element("span");
  private readonly dropping = element(
    "div",
    "card hint",
    "Click to drop",
    this.size,
    this.itemChoice,
  );
  private readonly walking = element(
    "div",
    "card hint",
    this.walker,
    ...Object.entries(WALKING_KEYS).map(([key, action]) =>
      element("span", {}, element("kbd", {}, key), action),
    ),
  );
  private readonly heat = element("div", "card hint", "0", element("i", "ramp"), this.peak);
  private readonly ceiling = element("b");
  private readonly cutaway = element(
    "div",
    "card hint",
    element("span", {}, "Blocks below y = ", this.ceiling),
    button("Lower", () => this.moveCut(-1)),
    button("Higher", () => this.moveCut(1)),
  );
  private readonly opening = element(
    "div",
    "card hint opening",
    "Drag to orbit · right-drag to pan · click a clump or a hopper",
  );
  readonly element = element(
    "div",
    "hints",
    this.opening,
    this.heat,
    this.cutaway,
    this.dropping,
    this.walking,
  );
  private begun = false;

  constructor(private readonly viewer: Viewer) {
    this.itemChoice.append(
      ...Object.entries(BURSTS).map(([name, items]) => new Option(name, items)),
    );
    this.size.append(...BURST_SIZES.map((size) => new Option(String(size))));
    this.size.selectedIndex = 1;
    const choose = () => {
      viewer.pointer.burst = { items: this.itemChoice.value, entities: Number(this.size.value) };
    };
    this.itemChoice.onchange = this.size.onchange = choose;
    choose();
    for (const type of ["click", "keydown", "wheel"]) {
      addEventListener(type, () => {
        this.begun = true;
      });
    }
  }

  refresh(): void {
    const { connection, pointer, driver, heat, cutaway, mirror } = this.viewer;
    this.opening.hidden = this.begun || connection.state !== "live";
    this.dropping.hidden = !pointer.dropping;
    this.walking.hidden = driver.name === null;
    this.heat.hidden = !heat.on;
    this.cutaway.hidden = !cutaway.on;
    write(this.ceiling, String(mirror.blocks.ceiling));
    write(this.walker, driver.name ?? "");
    const patch = heat.cell === 1 ? "a block" : `${heat.cell} × ${heat.cell} blocks`;
    write(this.peak, `${counted(heat.peak, "entity", "entities")} on ${patch}`);
  }

  private moveCut(step: number): void {
    this.viewer.cutaway.cutAt(this.viewer.mirror.blocks.ceiling + step);
  }
}
