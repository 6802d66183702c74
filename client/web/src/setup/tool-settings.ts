import { leaveControl } from "../control/keys";
import { closer } from "../ui/buttons";
import { byPointer, element, write } from "../ui/dom";
import { readNumber, SpellingError } from "../ui/typed-numbers";
import type { Viewer } from "../viewer";
import { TOOLS, type Tool } from "./tools";

const BURSTS = {
  "Mixed loot": "diamond,gold_ingot,emerald,redstone,oak_log",
  "Mob drops": "bone,rotten_flesh,gunpowder,string",
  "Oak logs": "oak_log",
  Cobblestone: "cobblestone",
  Diamonds: "diamond",
};
const BURST_SIZES = [50, 500, 5000, 50_000];
const WIDTHS = [1, 3, 5, 9];
const DEFAULT_ITEM = "cobblestone";
const SUGGESTIONS = [DEFAULT_ITEM, "bone", "iron_ingot", "ender_pearl", "iron_sword"];
const FEED_SUGGESTIONS = ["75%bone,25%arrow", "box=cobblestone", "shulker_box"];
const HOPPER_SPEED = "9,000";
const FILTER_ITEMS_MAX = 8;

/** The settings of the tool in hand, and the mark that the keyboard aims with. */
export class ToolSettings {
  private readonly prompt = element("span");
  private readonly putDown = closer(() => this.viewer.workbench.pickUp(null));
  private readonly burstSize = element("select", { ariaLabel: "How many to drop" });
  private readonly burstItems = element("select", { ariaLabel: "What to drop" });
  private readonly dropItem = textField("Item to drop", DEFAULT_ITEM, "item");
  private readonly feedItems = textField("Items to feed", DEFAULT_ITEM, "item");
  private readonly rate = textField("Items an hour", HOPPER_SPEED, "rate");
  private readonly perHour = element("label", {}, this.rate, "/h");
  private readonly width = element("select", { ariaLabel: "Size in blocks" });
  private readonly suggestions = element("datalist", { id: "suggested-items" });
  private readonly outcome = element("p", { role: "status" });
  private readonly target = element("p", { role: "status" });
  private readonly mark = element("i", "mark");
  private readonly controls: Record<Tool, HTMLElement[]> = {
    burst: [this.burstSize, this.burstItems],
    drop: [this.dropItem, this.perHour, this.width],
    feed: [this.feedItems, this.perHour],
    counter: [],
    gauge: [this.width],
  };
  private readonly everyControl = [
    ...[this.burstSize, this.burstItems, this.dropItem, this.feedItems],
    ...[this.perHour, this.width],
  ];
  readonly element = element(
    "div",
    { className: "card hint tool-settings", role: "group", ariaLabel: "The tool in hand" },
    element("header", {}, this.prompt, this.putDown),
    element("div", "fields", ...this.everyControl),
    this.target,
    this.outcome,
    this.suggestions,
    this.mark,
  );
  private shown: Tool | null = null;
  private readonly typedIn = new Set<EventTarget | null>();

  constructor(private readonly viewer: Viewer) {
    this.burstItems.append(...Object.entries(BURSTS).map(([name, all]) => new Option(name, all)));
    this.burstSize.append(...BURST_SIZES.map((size) => new Option(String(size))));
    this.burstSize.selectedIndex = 1;
    this.width.append(...WIDTHS.map((width) => new Option(`${width} × ${width}`, String(width))));
    this.putDown.ariaLabel = "Put the tool down";
    this.rate.inputMode = "decimal";
    for (const field of [this.dropItem, this.feedItems])
      field.setAttribute("list", this.suggestions.id);
    this.element.oninput = ({ target }) => {
      this.typedIn.add(target);
      this.handOver();
    };
    // These keys end the typing or choosing, and so must not reach the scene as well.
    this.element.onkeydown = (event) => {
      const inField = (event.target as Element).matches("input, select");
      if (!inField || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      leaveControl();
      viewer.workbench.aimedBy = "mark";
    };
  }

  refresh(): void {
    const { workbench } = this.viewer;
    const { tool, outcome } = workbench;
    this.element.hidden = tool === null;
    if (tool !== this.shown) this.show(tool);
    if (!tool) return;
    const byKeys = workbench.aimedBy === "mark";
    this.mark.hidden = this.target.hidden = !byKeys;
    write(this.prompt, `${byKeys ? "Aim at" : byPointer("Click", "Tap")} ${TOOLS[tool].target}`);
    if (byKeys) write(this.target, `Arrows move, Enter places: ${workbench.describeMark()}`);
    write(this.outcome, outcome?.message.split("\n")[0] ?? "");
    this.outcome.classList.toggle("failed", outcome?.ok === false);
  }

  private show(tool: Tool | null): void {
    this.shown = tool;
    if (!tool) return;
    for (const control of this.everyControl)
      control.hidden = !this.controls[tool].includes(control);
    this.handOver();
    if (tool === "drop" || tool === "feed") this.suggestItems(tool);
  }

  /** A sorter is best tried with the items of its own filters. */
  private async suggestItems(tool: "drop" | "feed"): Promise<void> {
    type Filters = { filters?: { item: string }[] };
    const { data } = await this.viewer.connection.command<Filters>("filters");
    const sorted = [...new Set(data.filters?.map(({ item }) => item))];
    const field = tool === "drop" ? this.dropItem : this.feedItems;
    const chosen = sorted.slice(0, tool === "drop" ? 1 : FILTER_ITEMS_MAX).join(",");
    if (!this.typedIn.has(field)) field.value = chosen || DEFAULT_ITEM;
    const offered = new Set([
      ...sorted,
      ...SUGGESTIONS,
      ...(tool === "feed" ? FEED_SUGGESTIONS : []),
    ]);
    this.suggestions.replaceChildren(...[...offered].map((item) => new Option(item)));
    this.handOver();
  }

  private handOver(): void {
    const { workbench } = this.viewer;
    const isBurst = workbench.tool === "burst";
    const typed = (workbench.tool === "drop" ? this.dropItem : this.feedItems).value;
    workbench.settings = {
      items: isBurst ? this.burstItems.value : readItems(typed),
      amount: isBurst ? Number(this.burstSize.value) : readRate(this.rate.value),
      width: Number(this.width.value),
    };
  }
}

function textField(ariaLabel: string, value: string, className: string): HTMLInputElement {
  const plainly = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;
  return element("input", { type: "text", ariaLabel, value, className, ...plainly });
}

/** `Oak Log` is `oak_log`. Components are left as they were typed. */
function readItems(text: string): string {
  return /[[{]/.test(text) ? text.trim() : text.trim().replace(/\b +\b/g, "_");
}

/** NaN for what can be read in two ways, such as `9,5` and `9.000`. */
function readRate(text: string): number {
  try {
    const digits = readNumber(text.trim(), true);
    return /^[\d.]+$/.test(digits) ? Number(digits) : Number.NaN;
  } catch (error) {
    if (error instanceof SpellingError) return Number.NaN;
    throw error;
  }
}
