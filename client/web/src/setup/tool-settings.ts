import { element } from "../ui/dom";
import type { Viewer } from "../viewer";

const BURSTS = {
  "Mixed loot": "diamond,gold_ingot,emerald,redstone,oak_log",
  "Mob drops": "bone,rotten_flesh,gunpowder,string",
  "Oak logs": "oak_log",
  Cobblestone: "cobblestone",
  Diamonds: "diamond",
};
const BURST_SIZES = [50, 500, 5000, 50_000];

/** The settings of the tool in hand, above the toolbar. */
export class ToolSettings {
  private readonly itemChoice = element("select", { ariaLabel: "What to drop" });
  private readonly size = element("select", { ariaLabel: "How many to drop" });
  readonly element = element("div", "card hint", "Click to drop", this.size, this.itemChoice);

  constructor(private readonly viewer: Viewer) {
    this.itemChoice.append(
      ...Object.entries(BURSTS).map(([name, items]) => new Option(name, items)),
    );
    this.size.append(...BURST_SIZES.map((size) => new Option(String(size))));
    this.size.selectedIndex = 1;
    const choose = () => {
      viewer.workbench.burst = { items: this.itemChoice.value, entities: Number(this.size.value) };
    };
    this.itemChoice.onchange = this.size.onchange = choose;
    choose();
  }

  refresh(): void {
    this.element.hidden = this.viewer.workbench.tool === null;
  }
}
