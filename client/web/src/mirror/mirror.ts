import { NO_BODIES } from "../net/bodies";
import type { Kind, Piece, Status, Triple, Welcome } from "../net/protocol";
import { NO_SET_UP } from "../setup/status";
import { Signal } from "../signal";
import { Blocks } from "./blocks";
import { ItemEvents } from "./events";
import { Items } from "./items";

/** What one frame did to the mirror. */
export interface Changes {
  now: number;
  /** How long its moves should take on screen. */
  interpolationMs: number;
  /** True for a connection's first frame, which replaces all earlier state. */
  fresh: boolean;
  /** Fresh, or the tick went backwards, or a playback jumped either way. */
  rewound: boolean;
  items: boolean;
  /** The sections that look different, by `sectionKey`. */
  sections: Map<number, Triple>;
  merges: ItemEvents;
  removals: ItemEvents;
}

const NO_WELCOME: Welcome = {
  type: "welcome",
  can_command: false,
  world: {
    kind: "void",
    source: null,
    seed: "0",
    spawn: [0, 64, 0],
    floor: null,
    y_min: 0,
    y_max: 0,
    border: 0,
  },
  servers: {},
  causes: [],
};
const NO_STATUS: Status = {
  tick: 0,
  revision: 0,
  entities: 0,
  items: 0,
  merges: 0,
  rules: {},
  idle_rules: [],
  merge_reach: [0, 0],
  pace: { frozen: false, rate: 20, sprint: 0, tps: 0, ms: 0 },
  players: [],
  eyes: [],
  ...NO_BODIES,
  ...NO_SET_UP,
  region: null,
  partial: false,
  partial_blocks: false,
  loading: true,
  focus: [0, 64, 0, 0, 64, 0],
};

/** The page's copy of the world, kept up to date by frames. */
export class Mirror {
  welcome = NO_WELCOME;
  status = NO_STATUS;
  kinds: Kind[] = [];
  items = new Items();
  blocks = new Blocks(null);
  readonly changed = new Signal<Changes>();
  private arriving: Welcome | null = null;

  /** The old world stays on screen until the new one's first frame. */
  reset(welcome: Welcome): void {
    this.arriving = welcome;
  }

  apply(pieces: Piece[]): void {
    const now = performance.now();
    const tickBefore = this.status.tick;
    const jumpsBefore = this.status.playback?.jumps;
    const fresh = this.startAfresh();
    const sections = new Map<number, Triple>();
    for (const piece of pieces) {
      for (const kind of piece.kinds ?? []) this.kinds.push(kind);
      for (const state of piece.palette ?? []) this.blocks.palette.push(state);
      for (const [x, y, z, runs] of piece.sections ?? []) {
        this.blocks.replace([x, y, z], runs, sections);
      }
      this.status = { ...this.status, ...piece.status };
    }
    const merges = new ItemEvents(pieces, "merges", this.items);
    const removals = new ItemEvents(pieces, "removals", this.items);
    const interpolationMs = this.interpolationMs(this.status.tick - tickBefore);
    const items = this.items.apply(pieces, now, interpolationMs) || fresh;
    const jumped = this.status.playback?.jumps !== jumpsBefore;
    const rewound = fresh || jumped || this.status.tick < tickBefore;
    this.changed.send({ now, interpolationMs, fresh, rewound, items, sections, merges, removals });
  }

  /** The count above which an item of each kind has a label. */
  labelThresholds(): number[] {
    const { render_labels: shown, label_min_count: least } = this.status.rules;
    if (!shown) return this.kinds.map(() => Number.POSITIVE_INFINITY);
    return this.kinds.map((kind) => (least === -1 ? kind.stack_size : Number(least)));
  }

  /** Such as `Oak Log x450`. */
  title(row: number): string {
    const { kind, count } = this.items.columns;
    return `${this.kinds[kind[row]].name} x${count[row]}`;
  }

  private startAfresh(): boolean {
    if (!this.arriving) return false;
    [this.welcome, this.arriving] = [this.arriving, null];
    this.status = NO_STATUS;
    this.kinds = [];
    this.items = new Items();
    this.blocks = new Blocks(this.welcome.world.floor);
    return true;
  }

  /** A little longer than the wait for the next frame, so that a late one causes no stutter. */
  private interpolationMs(ticks: number): number {
    const { frozen, tps, rate } = this.status.pace;
    const waitMs = frozen || ticks < 1 ? 100 : (1000 * ticks) / (tps || rate);
    return 1.3 * Math.min(Math.max(waitMs, 50), 1000);
  }
}
