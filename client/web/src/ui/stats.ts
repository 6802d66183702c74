import { css, DYES } from "../art/colours";
import type { Mirror } from "../mirror/mirror";
import type { Connection } from "../net/connection";
import type { Status } from "../net/protocol";
import { counted, element, fill, inWords, whole, write } from "./dom";
import { Plot } from "./plot";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 2 });

function figure(name: string, caption: string) {
  const value = element("b");
  return { value, element: element("div", `figure ${name}`, value, element("span", {}, caption)) };
}

/** The world's state in numbers and plots. */
export class StatsPanel {
  private readonly state = element("span", { className: "state", role: "status" });
  private readonly items = figure("items", "items");
  private readonly entities = figure("entities", "entities");
  private readonly load = figure("load", "ms a tick");
  private readonly merges = element("span");
  private readonly tick = element("span");
  private readonly tps = element("span", "tps");
  private readonly counters = element("div", "counters");
  // A square-root scale, or the entities' line would lie flat beneath the items'.
  private readonly crowd = new Plot(
    "Items and entities, on one square-root scale",
    ["items", "entities"],
    Math.sqrt,
  );
  private readonly cost = new Plot("Milliseconds a tick", ["load"]);
  private plotted = -1;
  /** A frozen world reports no tick time, so the latest one stays on show. */
  private ms = 0;
  readonly element = element(
    "section",
    { className: "card figures", ariaLabel: "Figures" },
    element(
      "header",
      {},
      element("img", { src: "icon.svg", alt: "" }),
      element("h1", {}, "clumpsim"),
      this.state,
    ),
    element("div", "row crowd", this.items.element, this.entities.element),
    this.crowd.element,
    element("div", "row cost", this.load.element, this.tps),
    this.cost.element,
    element("footer", "row", this.tick, this.merges),
    this.counters,
  );

  constructor(
    private readonly connection: Connection,
    private readonly mirror: Mirror,
  ) {
    mirror.changed.listen(({ rewound }) => {
      if (!rewound) return;
      this.crowd.clear();
      this.cost.clear();
      this.plotted = -1;
    });
  }

  refresh(): void {
    const { status } = this.mirror;
    const { pace } = status;
    const state = stateInWords(this.connection, status);
    write(this.state, inWords(state));
    this.state.dataset.state = state;
    const short = (number: number) => (number < 1e7 ? whole(number) : compact.format(number));
    write(this.items.value, short(status.items));
    write(this.entities.value, short(status.entities));
    if (!pace.frozen || pace.ms) this.ms = pace.ms;
    write(this.load.value, this.ms.toFixed(this.ms < 10 ? 2 : 1));
    write(this.tps, `${pace.tps < 100 ? pace.tps.toFixed(1) : whole(pace.tps)} ticks/s`);
    write(this.tick, `tick ${whole(status.tick)}`);
    write(this.merges, counted(status.merges, "merge"));
    fill(this.counters, Object.entries(status.counters).map(counterRow));
    if (status.revision === this.plotted || this.connection.state !== "live") return;
    this.plotted = status.revision;
    this.crowd.add(status.items, status.entities);
    this.cost.add(this.ms);
  }
}

function stateInWords({ state, pulse }: Connection, { pace, playback }: Status): string {
  if (state !== "live") return state;
  if (pulse.delay) return pulse.delay === "busy" ? "busy" : "no answer";
  if (pace.sprint) return "sprinting";
  if (pace.frozen) return "frozen";
  return playback ? "playback" : "live";
}

function counterRow([colour, counter]: [string, Status["counters"][string]]): HTMLElement {
  const swatch = element("i", "swatch");
  swatch.style.background = css(DYES[colour] ?? 0);
  const name = element("span", {}, swatch, `${colour.replace("_", " ")} counter`);
  const rate = `${whole(counter.items)} · avg ${whole(counter.per_hour)}/h`;
  const title = "Items, and their average an hour since the last reset. It is not a steady rate.";
  return element("div", { className: "row", title }, name, element("span", {}, rate));
}
