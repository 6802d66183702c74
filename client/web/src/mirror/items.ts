import { Vector3 } from "three";
import { type Piece, STEPS_PER_BLOCK, Table } from "../net/protocol";
import { Interpolation, LEAP } from "./interpolation";

class Columns {
  readonly id: Float64Array;
  /** Three numbers a row. */
  readonly place: Float64Array;
  /** From its place to where the item was shown when the latest frame came; three a row. */
  readonly lag: Float32Array;
  readonly count: Int32Array;
  readonly kind: Int32Array;

  constructor(capacity: number) {
    this.id = new Float64Array(capacity);
    this.place = new Float64Array(3 * capacity);
    this.lag = new Float32Array(3 * capacity);
    this.count = new Int32Array(capacity);
    this.kind = new Int32Array(capacity);
  }

  copyRows(source: Columns, start: number, end: number, to: number): void {
    if (start === end) return;
    this.id.set(source.id.subarray(start, end), to);
    this.place.set(source.place.subarray(3 * start, 3 * end), 3 * to);
    this.lag.set(source.lag.subarray(3 * start, 3 * end), 3 * to);
    this.count.set(source.count.subarray(start, end), to);
    this.kind.set(source.kind.subarray(start, end), to);
  }
}

/** The items in view, as columns in ascending order of id. */
export class Items {
  length = 0;
  columns = new Columns(0);
  readonly interpolation = new Interpolation();
  private spare = new Columns(0);

  /** The row that holds this id, or -1. */
  find(id: number): number {
    let low = 0;
    let high = this.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.columns.id[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low < this.length && this.columns.id[low] === id ? low : -1;
  }

  /** Where a row's item is drawn at this moment. */
  shownAt(row: number, result = new Vector3()): Vector3 {
    const { place, lag } = this.columns;
    const { remaining } = this.interpolation;
    const at = 3 * row;
    return result.set(
      place[at] + lag[at] * remaining,
      place[at + 1] + lag[at + 1] * remaining,
      place[at + 2] + lag[at + 2] * remaining,
    );
  }

  /** True if the frame changed any item. */
  apply(pieces: Piece[], now: number, interpolationMs: number): boolean {
    if (!pieces.some((piece) => piece.moved || piece.gone || piece.put)) return false;
    this.interpolation.advance(now);
    this.keepLag(this.interpolation.remaining);
    this.move(new Table(pieces, "moved"));
    this.replace(new Table(pieces, "gone").column("id", Float64Array), new Table(pieces, "put"));
    this.interpolation.begin(now, interpolationMs);
    return true;
  }

  private keepLag(share: number): void {
    const { lag } = this.columns;
    for (let at = 0, end = 3 * this.length; at < end; at++) lag[at] *= share;
  }

  private move(moved: Table): void {
    const { place, lag } = this.columns;
    const rows = moved.column("row", Uint32Array);
    const [east, up, south] = ["dx", "dy", "dz"].map((key) => moved.column(key, Int16Array));
    const step = 1 / STEPS_PER_BLOCK;
    for (let index = 0; index < rows.length; index++) {
      const at = 3 * rows[index];
      const x = step * east[index];
      const y = step * up[index];
      const z = step * south[index];
      place[at] += x;
      place[at + 1] += y;
      place[at + 2] += z;
      lag[at] -= x;
      lag[at + 1] -= y;
      lag[at + 2] -= z;
    }
  }

  /** Merges two ascending lists into the rows, copying the stretches between them whole. */
  private replace(gone: Float64Array, put: Table): void {
    const ids = put.column("id", Float64Array);
    if (!gone.length && !ids.length) return;
    const [counts, kinds] = ["count", "kind"].map((key) => put.column(key, Int32Array));
    const places = put.places();
    const needed = this.length + ids.length;
    const old = this.columns;
    const next = this.spare.id.length >= needed ? this.spare : new Columns(Math.ceil(1.5 * needed));
    let [read, written, goneIndex, putIndex] = [0, 0, 0, 0];

    while (goneIndex < gone.length || putIndex < ids.length) {
      const leaves = putIndex === ids.length || gone[goneIndex] <= ids[putIndex];
      const id = leaves ? gone[goneIndex++] : ids[putIndex];
      const start = read;
      while (read < this.length && old.id[read] < id) read++;
      next.copyRows(old, start, read, written);
      written += read - start;
      const former = read < this.length && old.id[read] === id ? read++ : -1;
      if (leaves) continue;
      for (let axis = 0; axis < 3; axis++) {
        const place = places[axis][putIndex];
        const at = 3 * former + axis;
        const lag = former < 0 ? 0 : old.place[at] + old.lag[at] - place;
        next.place[3 * written + axis] = place;
        next.lag[3 * written + axis] = Math.abs(lag) < LEAP ? lag : 0;
      }
      next.id[written] = id;
      next.count[written] = counts[putIndex];
      next.kind[written++] = kinds[putIndex++];
    }
    next.copyRows(old, read, this.length, written);
    this.length += written - read;
    [this.columns, this.spare] = [next, old];
  }
}
