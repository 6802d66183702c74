import { type BlockState, FLOOR_Y, type Triple } from "../net/protocol";

export const AIR = 0;
export const SIDE = 16;
export const FLOOR_SECTION_Y = FLOOR_Y >> 4;
// A block shades its neighbours, and the sea takes its colour from the ground this far below.
export const DEPTH_MAX = 6;

export interface Section {
  at: Triple;
  /** Palette indexes, by `cellIndex`. */
  cells: Uint16Array;
}

export function cellIndex(x: number, y: number, z: number): number {
  return ((y & 15) << 8) | ((z & 15) << 4) | (x & 15);
}

/** A whole number of 51 bits, which a Map finds faster than text. */
export function sectionKey(x: number, y: number, z: number): number {
  return (x * 2 ** 22 + z) * 2 ** 7 + y;
}

/** The blocks in view. */
export class Blocks {
  readonly palette: BlockState[] = [];
  readonly sections = new Map<number, Section>();
  /** From this height up, blocks are neither drawn nor clicked. */
  ceiling = Number.POSITIVE_INFINITY;
  private readonly airCells = new Uint16Array(SIDE ** 3);
  private readonly floorCells = new Uint16Array(SIDE ** 3);

  constructor(readonly floor: number | null) {
    this.floorCells.fill(floor ?? AIR, cellIndex(0, FLOOR_Y, 0));
  }

  /** A section's cells, whether or not it was built on. */
  cellsOf(x: number, y: number, z: number): Uint16Array {
    const section = Math.abs(y) < 64 ? this.sections.get(sectionKey(x, y, z)) : undefined;
    return section?.cells ?? (y === FLOOR_SECTION_Y ? this.floorCells : this.airCells);
  }

  stateAt(x: number, y: number, z: number): BlockState {
    if (y >= this.ceiling) return this.palette[AIR];
    return this.palette[this.cellsOf(x >> 4, y >> 4, z >> 4)[cellIndex(x, y, z)]];
  }

  /** Replaces or forgets a section, and adds those that now look different to `stale`. */
  replace(at: Triple, runs: Uint8Array | null, stale: Map<number, Triple>): void {
    const before = this.cellsOf(...at);
    if (runs) this.sections.set(sectionKey(...at), { at, cells: spellOut(runs) });
    else this.sections.delete(sectionKey(...at));
    stale.set(sectionKey(...at), at);
    for (const step of sidesTouched(before, this.cellsOf(...at))) {
      const neighbour: Triple = [at[0] + step[0], at[1] + step[1], at[2] + step[2]];
      stale.set(sectionKey(...neighbour), neighbour);
    }
  }
}

function spellOut(runs: Uint8Array): Uint16Array {
  const pairs = new Uint16Array(runs.slice().buffer);
  const cells = new Uint16Array(SIDE ** 3);
  for (let index = 0, start = 0; index < pairs.length; start += pairs[index], index += 2) {
    // A machine's runs are short, and for those a loop is much faster than `fill`.
    const [end, entry] = [start + pairs[index], pairs[index + 1]];
    for (let cell = start; cell < end; cell++) cells[cell] = entry;
  }
  return cells;
}

/** The steps to the neighbouring sections that border on a changed cell. */
function sidesTouched(before: Uint16Array, after: Uint16Array): Triple[] {
  let [xs, ys, zs] = [0, 0, 0]; // a bit for each coordinate at which a cell changed
  for (let index = 0; index < after.length; index++) {
    if (before[index] === after[index]) continue;
    xs |= 1 << (index & 15);
    ys |= 1 << (index >> 8);
    zs |= 1 << ((index >> 4) & 15);
  }
  const steps = (bits: number, reachUp: number) => [
    0,
    ...(bits & 1 ? [-1] : []),
    ...(bits >> (SIDE - reachUp) ? [1] : []),
  ];
  return steps(xs, 1).flatMap((x) =>
    steps(ys, DEPTH_MAX).flatMap((y) => steps(zs, 1).map((z): Triple => [x, y, z])),
  );
}
