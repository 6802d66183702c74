import { Vector3 } from "three";
import { type Piece, Table } from "../net/protocol";
import type { Items } from "./items";

// More effects than this in one frame could not be told apart.
const SHOWN_MAX = 48;

export interface ItemEvent {
  /** The entity that was removed, or gave items away. */
  id: number;
  /** Its kind, or -1 if it was never in view. */
  kind: number;
  place: Vector3;
}

/** A frame's merges or removals. Read them before the frame takes their items away. */
export class ItemEvents {
  readonly ids: Float64Array;
  /** For merges the survivors' ids; for removals the causes. */
  readonly outcomes: Float64Array | Uint8Array;
  readonly shown: (ItemEvent & { outcome: number })[] = [];

  constructor(pieces: Piece[], name: "merges" | "removals", items: Items) {
    const table = new Table(pieces, name);
    const merged = name === "merges";
    this.ids = table.column(merged ? "source" : "id", Float64Array);
    this.outcomes = merged
      ? table.column("survivor", Float64Array)
      : table.column("cause", Uint8Array);
    const [x, y, z] = table.places();
    const stride = Math.ceil(this.ids.length / SHOWN_MAX);
    for (let index = 0; index < this.ids.length; index += stride) {
      const id = this.ids[index];
      this.shown.push({
        id,
        kind: items.columns.kind[items.find(id)] ?? -1,
        place: new Vector3(x[index], y[index], z[index]),
        outcome: this.outcomes[index],
      });
    }
  }

  outcomeOf(id: number): number | undefined {
    return this.outcomes[this.ids.lastIndexOf(id)];
  }
}
