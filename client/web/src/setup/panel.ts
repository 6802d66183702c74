import { leaveControl } from "../control/keys";
import type { Triple } from "../net/protocol";
import { button, press, titleBar } from "../ui/buttons";
import { counted, element, whole, write } from "../ui/dom";
import type { Viewer } from "../viewer";
import { SetUpCopy } from "./copy";
import type { SetUp } from "./status";
import { goButton, ThingRow } from "./thing-row";
import { type Thing, thingsOf } from "./things";
import { TOOLS, type Tool } from "./tools";
import { caveatOf, describeWindow, perHour, spellRate } from "./wording";

const MEASURING_TOOLS: Tool[] = ["drop", "feed", "counter", "gauge"];
const SKIP_MINUTES = 5;
const BACKED_UP_LISTED_MAX = 12;

/** The measuring tools, and the rates of what they have placed. */
export class MeasurePanel {
  private readonly tools = new Map(
    MEASURING_TOOLS.map((tool) => [tool, button(TOOLS[tool].name, () => this.pickUp(tool))]),
  );
  private readonly advice = element("p", "caveat");
  private readonly inflow = element("b");
  private readonly deliveredName = element("span");
  private readonly delivered = element("b");
  private readonly window = element("p", "caveat");
  private readonly caveat = element("p", "caveat");
  private readonly warnings = element("p", "warnings");
  private readonly totals = element(
    "div",
    "totals",
    element("div", "inflow", this.inflow, element("span", {}, "Inflow")),
    element("div", "delivered", this.delivered, this.deliveredName),
  );
  private readonly backedUp = element("div", "backed-up");
  private readonly list = element("ul", { className: "things", ariaLabel: "The set-up" });
  private readonly unlisted = element("p", "caveat");
  private readonly skip = button(`Skip ${SKIP_MINUTES} min`, () =>
    this.viewer.connection.act(`tick sprint ${60 * SKIP_MINUTES}s`),
  );
  private readonly copy: SetUpCopy;
  readonly element: HTMLElement;
  private rows: ThingRow[] = [];
  private listed: SetUp | null = null;
  private removing = false;
  private listedHoppers: Triple[] = [];

  constructor(readonly viewer: Viewer) {
    this.copy = new SetUpCopy(viewer.connection);
    this.element = element(
      "section",
      { className: "card measure", ariaLabel: "Measure", hidden: true },
      titleBar("Measure", () => this.toggle()),
      element("div", "buttons", ...this.tools.values()),
      ...[this.advice, this.totals, this.window, this.caveat, this.warnings, this.backedUp],
      element("div", "buttons", this.skip, this.copy.button),
      ...[this.list, this.unlisted],
    );
    document.body.append(this.copy.dialog);
  }

  toggle(): void {
    this.element.hidden = !this.element.hidden;
    this.refresh();
  }

  refresh(): void {
    const { connection, mirror, workbench } = this.viewer;
    const { set_up, backed_up } = mirror.status;
    const isMeasuring = workbench.tool !== null && workbench.tool !== "burst";
    workbench.showsAll = !this.element.hidden || isMeasuring;
    if (this.element.hidden) return;
    for (const [tool, control] of this.tools) {
      control.disabled = !connection.canChange;
      press(control, workbench.tool === tool);
    }
    this.skip.disabled = !connection.canQuery || !set_up;
    this.copy.button.disabled = !connection.canQuery;
    write(this.advice, this.advise());
    if (set_up !== this.listed) this.listThings(set_up);
    if (backed_up !== this.listedHoppers) this.listBackedUp(backed_up);
    this.showRates();
  }

  private pickUp(tool: Tool): void {
    const { workbench } = this.viewer;
    workbench.pickUp(workbench.tool === tool ? null : tool);
    if (workbench.tool) leaveControl();
  }

  /** One at a time, until the list is new, since the things after it take other numbers. */
  private async remove(thing: Thing): Promise<void> {
    if (this.removing) return;
    const { connection } = this.viewer;
    this.removing = true;
    await connection.untilShown(await connection.act(thing.removal));
    this.removing = false;
    this.refresh();
  }

  private advise(): string {
    const { connection, mirror } = this.viewer;
    if (connection.state !== "live") return "";
    if (!connection.canQuery) return "Placing, removing and copying need the token that commands.";
    if (!connection.canChange) return "A playback cannot be changed.";
    if (mirror.status.set_up) return "";
    return "Put items in with a feed or a drop box, and a counter where they come out.";
  }

  private showRates(): void {
    const { status } = this.viewer.mirror;
    const flow = status.rates?.flow;
    this.totals.hidden = !status.rates;
    const inflow = flow?.inflow_per_hour;
    const unknown = flow?.full_feed ? "full feed" : spellRate(undefined);
    write(this.inflow, inflow == null ? unknown : perHour(inflow));
    write(this.delivered, spellRate(flow?.delivered));
    this.inflow.classList.toggle("none", inflow == null);
    this.delivered.classList.toggle("none", flow?.delivered.per_hour == null);
    write(this.deliveredName, flow?.only_loaded ? "Loaded into boxes" : "Delivered");
    write(this.window, describeWindow(status, status.tick, status.pace.frozen));
    const caveat = caveatOf(flow?.delivered);
    write(this.caveat, caveat);
    const fullFeed = flow?.full_feed ? ["Every feed offers more than is taken."] : [];
    write(this.warnings, [...(flow?.warnings ?? []), ...fullFeed].join(" "));
    for (const row of this.rows) row.refresh(caveat);
  }

  private listThings(setUp: SetUp | null): void {
    const hadFocus = this.list.contains(document.activeElement);
    this.listed = setUp;
    this.rows = thingsOf(setUp).map(
      (thing) => new ThingRow(this.viewer, thing, () => this.remove(thing)),
    );
    this.list.replaceChildren(...this.rows.map((row) => row.element));
    write(this.unlisted, setUp?.unlisted ? `And ${whole(setUp.unlisted)} more.` : "");
    if (hadFocus) (this.list.querySelector("button") ?? this.copy.button).focus();
  }

  private listBackedUp(cells: Triple[]): void {
    this.listedHoppers = cells;
    const title = element(
      "b",
      {},
      `${counted(cells.length, "hopper is", "hoppers are")} backed up`,
    );
    const places = cells
      .slice(0, BACKED_UP_LISTED_MAX)
      .map((cell) => goButton(() => this.viewer.travel.toBlock(cell), cell.join(" ")));
    this.backedUp.replaceChildren(...(cells.length ? [title, ...places] : []));
  }
}
