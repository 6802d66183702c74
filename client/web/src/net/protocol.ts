/** The messages of docs/protocol.md. */

import type { SetUpStatus } from "../setup/status";
import type { BodiesStatus } from "./bodies";
import type { Places } from "./places";
import type { Mark, Playback } from "./playback";

export const PROTOCOL = 1;
export const STEPS_PER_BLOCK = 4096;
export const TICKS_PER_SECOND = 20;
export const ITEM_SIZE = 0.25;
export const FLOOR_Y = 63;

export type Triple = [number, number, number];
/** The low corner, then the high. */
export type Box = [number, number, number, number, number, number];
export type RuleValue = boolean | number | string | Record<string, number>;

export interface View {
  region: Box | null;
  rate: number;
  max_items: number;
}

export interface Rule {
  name: string;
  type: "bool" | "int" | "float" | "choice" | "table";
  default: RuleValue;
  minimum: number;
  maximum: number;
  choices: string[];
  meaning: string;
}

export interface Welcome {
  type: "welcome";
  can_command: boolean;
  world: {
    kind: string;
    source: "save" | "build" | null;
    seed: string;
    spawn: Triple;
    floor: number | null;
    y_min: number;
    y_max: number;
    border: number;
  };
  /** For each server, the rules that can act on it. */
  servers: Record<string, Rule[]>;
  causes: string[];
  /** In a playback, its recorded commands. */
  marks?: Mark[];
}

export interface Reply<Data = unknown> {
  ok: boolean;
  message: string;
  data: Data;
  /** The first revision that shows its effect. A reply made up by the page has none. */
  revision?: number;
}

export interface Kind {
  item: string;
  name: string;
  stack_size: number;
}

export interface BlockState {
  name: string;
  block: string;
  properties: Record<string, string>;
  boxes: Box[];
  cube: boolean;
  fluid: "water" | "lava" | null;
  amount: number;
  slots: number;
}

export interface Player {
  name: string;
  pos: Triple;
  yaw: number;
  pitch: number;
  walking: boolean;
  on_ground: boolean;
  magnet: boolean;
  items: number;
}

export interface Status extends BodiesStatus, SetUpStatus {
  tick: number;
  revision: number;
  entities: number;
  items: number;
  merges: number;
  rules: Record<string, RuleValue>;
  idle_rules: string[];
  merge_reach: [sideways: number, vertical: number];
  pace: { frozen: boolean; rate: number; sprint: number; tps: number; ms: number };
  players: Player[];
  eyes: { id: number; pos: Triple }[];
  region: Box | null;
  partial: boolean;
  partial_blocks: boolean;
  loading: boolean;
  focus: Box;
  playback?: Playback | null;
}

export type TableName = "moved" | "gone" | "put" | "merges" | "removals";

export interface Piece extends Partial<Record<TableName, Record<string, Uint8Array>>> {
  type: "frame";
  more?: boolean;
  kinds?: Kind[];
  palette?: BlockState[];
  sections?: [number, number, number, Uint8Array | null][];
  status?: Partial<Status>;
}

export type Message =
  | Welcome
  | Piece
  | Places
  | ({ type: "reply"; id: number } & Reply)
  | { type: "pong"; busy_seconds: number }
  | { type: "error"; code: string; message: string };

/** One table of a frame, whose columns are put together from all its pieces. */
export class Table {
  private readonly parts: Record<string, Uint8Array>[];

  constructor(pieces: Piece[], name: TableName) {
    this.parts = pieces.flatMap((piece) => (piece[name] ? [piece[name]] : []));
  }

  column<Column>(key: string, Type: new (buffer: ArrayBuffer) => Column): Column {
    const bytes = new Uint8Array(this.parts.reduce((sum, part) => sum + part[key].length, 0));
    let offset = 0;
    for (const part of this.parts) {
      bytes.set(part[key], offset);
      offset += part[key].length;
    }
    return new Type(bytes.buffer);
  }

  places(): Float64Array[] {
    return ["x", "y", "z"].map((axis) => this.column(axis, Float64Array));
  }
}
