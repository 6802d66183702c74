import { Group, Vector3 } from "three";
import type { Mirror } from "../mirror/mirror";
import { type Outline, Outlines } from "./outlines";
import { boxOfCell, COLOURS, type Thing, thingsOf } from "./things";

const THINGS_MAX = 1024;
const BACKED_UP_MAX = 256;
const MARGINS: Record<Thing["type"], number> = { drop: 0, feed: 0.07, counter: 0.03, gauge: 0.01 };

/** Draws the set-up, the hoppers that are backed up, and what the tool in hand would place. */
export class Markers {
  private readonly things = new Outlines(THINGS_MAX, 0.06);
  private readonly backedUp = new Outlines(BACKED_UP_MAX, 0.45);
  private readonly preview = new Outlines(1, 0.25);
  readonly object = new Group().add(this.things.mesh, this.backedUp.mesh, this.preview.mesh);
  private drawn: unknown[] = [];
  private readonly drawnFrom = new Vector3();

  constructor(
    private readonly mirror: Mirror,
    private readonly origin: Vector3,
  ) {}

  /** True if they look different now. */
  update(preview: Outline | null, throughBlocks: boolean): boolean {
    const { origin } = this;
    const { set_up, backed_up } = this.mirror.status;
    const wanted = [set_up, backed_up, throughBlocks, preview && JSON.stringify(preview)];
    const same = wanted.every((part, index) => part === this.drawn[index]);
    if (same && this.drawnFrom.equals(origin)) return false;
    this.drawn = wanted;
    this.drawnFrom.copy(origin);
    const things = thingsOf(set_up).map((thing) => ({ ...thing, margin: MARGINS[thing.type] }));
    const hoppers = backed_up.map((cell) => ({
      box: boxOfCell(cell),
      colour: COLOURS.backedUp,
      margin: 0.015,
    }));
    this.things.show(things, origin, throughBlocks);
    this.backedUp.show(hoppers, origin, throughBlocks);
    this.preview.show(preview ? [preview] : [], origin, true);
    return true;
  }
}
