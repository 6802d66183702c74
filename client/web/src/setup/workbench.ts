import { middleOfWindow, type Pixel } from "../control/aim";
import { isTaken } from "../control/keys";
import { uncut } from "../mirror/rays";
import type { Layer } from "../scene/stage";
import { Signal } from "../signal";
import type { Viewer } from "../viewer";
import { Markers } from "./markers";
import { nameOf, type Plan, planFor, type Settings, TOOLS, type Tool } from "./tools";

/** The tools that put something into the world: where the user clicks, or at the mark on Enter. */
export class Workbench implements Layer {
  private readonly markers: Markers;
  readonly object;
  tool: Tool | null = null;
  settings: Settings = { items: "", amount: 0, width: 1 };
  /** How the last use of the tool in hand went. */
  outcome: { ok: boolean; message: string } | null = null;
  /** What aims: the mouse at a pixel, the mark in the middle of the window, or nothing yet. */
  aimedBy: Pixel | "mark" | null = null;
  /** Whether the set-up is drawn through blocks. */
  showsAll = false;
  readonly changed = new Signal();

  constructor(private readonly viewer: Viewer) {
    this.markers = new Markers(viewer.mirror, viewer.stage.origin);
    this.object = this.markers.object;
    addEventListener("keydown", (event) => {
      if (isTaken(event) && event.key !== "Enter") return;
      this.aimedBy = "mark";
      if (event.key === "Enter" && !isTaken(event) && !event.repeat) this.use(middleOfWindow());
    });
    addEventListener("pointermove", ({ x, y, target, pointerType }) => {
      const hovers = target === viewer.stage.canvas && pointerType !== "touch";
      this.aimedBy = hovers ? { x, y } : null;
    });
  }

  pickUp(tool: Tool | null): void {
    this.tool = tool;
    this.outcome = null;
    this.viewer.stage.canvas.classList.toggle("aiming", tool !== null);
    this.changed.send();
  }

  /** A double click would place two feeds, where one was meant. */
  click(pixel: Pixel & { detail?: number }): void {
    if (this.tool === "burst" || (pixel.detail ?? 1) < 2) this.use(pixel);
  }

  /** Such as `hopper at 0 68 1`. */
  describeMark(): string {
    const { aim } = this.viewer;
    const hit = aim.blockOn(aim.rayAt(middleOfWindow()));
    return hit ? `${nameOf(hit)} at ${hit.cell.join(" ")}` : "no block";
  }

  update(): boolean {
    if (this.tool && !this.viewer.connection.canChange) this.pickUp(null);
    const { tool, aimedBy } = this;
    const plan =
      tool && aimedBy && this.planAt(tool, aimedBy === "mark" ? middleOfWindow() : aimedBy);
    const preview = plan &&
      "box" in plan && { box: plan.box, colour: TOOLS[tool].colour, margin: 0.02 };
    return this.markers.update(preview || null, this.showsAll);
  }

  private async use(pixel: Pixel): Promise<void> {
    const { tool } = this;
    if (!tool) return;
    const plan = this.planAt(tool, pixel);
    const outcome =
      "refusal" in plan
        ? { ok: false, message: plan.refusal }
        : await this.viewer.connection.act(plan.command);
    if (this.tool !== tool) return;
    this.outcome = outcome;
    this.changed.send();
  }

  private planAt(tool: Tool, pixel: Pixel): Plan {
    const { aim, mirror } = this.viewer;
    const hit = aim.blockOn(aim.rayAt(pixel));
    return planFor(
      tool,
      this.settings,
      uncut(mirror.blocks),
      hit,
      hit ? null : aim.groundAt(pixel),
    );
  }
}
