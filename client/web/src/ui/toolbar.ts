import { leaveControl } from "../control/keys";
import type { Viewer } from "../viewer";
import { icon, press, tool } from "./buttons";
import { element, whole } from "./dom";
import type { Drawer } from "./drawers";

const RATES = [1, 2, 5, 10, 20, 40, 100, 500, 2000, 10_000];

/** The pace, the tools and the panels. */
export class Toolbar {
  readonly element: HTMLElement;
  readonly shortcuts: Map<string, HTMLButtonElement>;
  private readonly tools;
  private readonly rate = element("select", {
    ariaLabel: "Ticks a second",
    title: "Ticks a second",
  });
  private shownRate = 0;

  constructor(
    private readonly viewer: Viewer,
    private readonly drawers: Record<"rules" | "places" | "measure" | "commands", Drawer>,
  ) {
    const { connection, workbench, driver, heat, cutaway, subscription } = viewer;
    const { rules, places, measure, commands } = drawers;
    const tools = {
      freeze: tool("freeze", "Freeze", "Stop or start the clock (P)", () =>
        connection.act(`tick ${this.frozen ? "unfreeze" : "freeze"}`),
      ),
      step: tool("step", "Step", "Advance one tick (.)", () => {
        if (!this.frozen) connection.act("tick freeze");
        connection.act("tick step");
      }),
      drop: tool("drop", "Drop", "Drop a burst of items (B)", () => {
        workbench.pickUp(workbench.tool === "burst" ? null : "burst");
        if (workbench.tool) leaveControl();
      }),
      walk: tool("walk", "Walk", "Take over a player (T)", () =>
        driver.name ? driver.release() : driver.takeAnyone(),
      ),
      heat: tool("heat", "Heat map", "Show where entities gather (H)", () => heat.toggle()),
      cutaway: tool("cutaway", "Cutaway", "Look under roofs (C)", () => cutaway.toggle()),
      frame: tool("frame", "Frame", "Find the action (F)", () => {
        driver.release();
        subscription.findAction();
      }),
      places: tool("places", "Places", "Go to a pile, a farm or coordinates (G)", () =>
        places.toggle(),
      ),
      measure: tool("measure", "Measure", "Place feeds, counters and gauges (N)", () =>
        measure.toggle(),
      ),
      rules: tool("rules", "Rules", "Show the rules (R)", () => rules.toggle()),
      console: tool("console", "Console", "Type a command (/)", () => commands.toggle()),
    };
    const { freeze, step, drop, walk, frame } = tools;
    this.tools = tools;
    this.shortcuts = new Map(
      Object.entries({
        p: freeze,
        ".": step,
        b: drop,
        t: walk,
        h: tools.heat,
        c: tools.cutaway,
        f: frame,
        g: tools.places,
        n: tools.measure,
        r: tools.rules,
      }),
    );
    this.rate.onchange = async () => {
      if (!(await connection.act(`tick rate ${this.rate.value}`)).ok) this.shownRate = 0;
    };
    this.element = element(
      "nav",
      { className: "card toolbar", ariaLabel: "Tools", onclick: () => this.refresh() },
      element("div", {}, freeze, step, this.rate),
      element("div", {}, drop, walk, tools.heat, tools.cutaway, frame),
      element("div", {}, tools.places, tools.measure, tools.rules, tools.console),
    );
  }

  private get frozen(): boolean {
    return this.viewer.mirror.status.pace.frozen;
  }

  refresh(): void {
    const { connection, mirror, workbench, driver, heat, cutaway } = this.viewer;
    const { tools } = this;
    for (const control of [tools.freeze, tools.step, this.rate])
      control.disabled = !connection.canQuery;
    for (const control of [tools.drop, tools.walk]) control.disabled = !connection.canChange;
    const clock = this.frozen ? "Resume" : "Freeze";
    if (tools.freeze.ariaLabel !== clock) {
      tools.freeze.ariaLabel = clock;
      tools.freeze.replaceChildren(
        icon(this.frozen ? "play" : "freeze"),
        element("span", {}, clock),
      );
    }
    press(tools.drop, workbench.tool === "burst");
    press(tools.walk, driver.name !== null);
    press(tools.heat, heat.on);
    press(tools.cutaway, cutaway.on);
    press(tools.places, !this.drawers.places.element.hidden);
    press(tools.measure, !this.drawers.measure.element.hidden);
    press(tools.rules, !this.drawers.rules.element.hidden);
    press(tools.console, !this.drawers.commands.element.hidden);
    this.showRate(mirror.status.pace.rate);
  }

  private showRate(current: number): void {
    if (current === this.shownRate) return;
    this.shownRate = current;
    const rates = [...new Set([...RATES, current])].sort((one, other) => one - other);
    this.rate.replaceChildren(
      ...rates.map((rate) => new Option(`${whole(rate)}/s`, String(rate), false, rate === current)),
    );
  }
}
