import { type Appearance, appearanceOf } from "../art/appearance";
import { AIR, type Blocks, cellIndex, DEPTH_MAX, SIDE } from "../mirror/blocks";
import type { BlockState, Triple } from "../net/protocol";

const WIDTH = SIDE + 2;
const SPOTS = WIDTH * WIDTH * (SIDE + 1 + DEPTH_MAX);

/** How far apart two cells are in `Surroundings.entries`. */
export function stride(x: number, y: number, z: number): number {
  return (y * WIDTH + z) * WIDTH + x;
}

/** The index in `Surroundings.entries` of a cell, given by the section's coordinates. */
export function spotOf(x: number, y: number, z: number): number {
  return stride(x + 1, y + DEPTH_MAX, z + 1);
}

export function cellAt(spot: number): Triple {
  const row = Math.floor(spot / WIDTH);
  return [(spot % WIDTH) - 1, Math.floor(row / WIDTH) - DEPTH_MAX, (row % WIDTH) - 1];
}

/** A section and its 26 neighbours at one moment. The mirror never changes cells in place. */
export interface Snapshot {
  corner: Triple;
  sections: Uint16Array[];
  ceiling: number;
  palette: BlockState[];
}

export function snapshotOf(blocks: Blocks, [x, y, z]: Triple): Snapshot {
  const steps = [-1, 0, 1];
  return {
    corner: [SIDE * x, SIDE * y, SIDE * z],
    sections: steps.flatMap((up) =>
      steps.flatMap((south) => steps.map((east) => blocks.cellsOf(x + east, y + up, z + south))),
    ),
    ceiling: blocks.ceiling,
    palette: blocks.palette,
  };
}

/** A section and the cells around it that decide how it looks. One serves section after section. */
export class Surroundings {
  corner: Triple = [0, 0, 0];
  /** Palette indexes, by `spotOf`. */
  readonly entries = new Uint16Array(SPOTS);
  private palette: BlockState[] = [];
  private appearances: Appearance[] = [];

  read({ corner, sections, ceiling, palette }: Snapshot): this {
    if (palette !== this.palette) this.appearances = [];
    [this.corner, this.palette] = [corner, palette];
    this.appearances.length = palette.length;
    const { entries } = this;
    let spot = 0;
    for (let y = -DEPTH_MAX; y <= SIDE && corner[1] + y < ceiling; y++) {
      for (let z = -1; z <= SIDE; z++) {
        const middle = 13 + 9 * (y >> 4) + 3 * (z >> 4);
        const [cells, start] = [sections[middle], cellIndex(0, y, z)];
        entries[spot++] = sections[middle - 1][start + SIDE - 1];
        for (let x = 0; x < SIDE; x++) entries[spot++] = cells[start + x];
        entries[spot++] = sections[middle + 1][start];
      }
    }
    entries.fill(AIR, spot);
    return this;
  }

  at(x: number, y: number, z: number): Appearance {
    return this.atSpot(spotOf(x, y, z));
  }

  atSpot(spot: number): Appearance {
    const entry = this.entries[spot];
    this.appearances[entry] ??= appearanceOf(this.palette[entry]);
    return this.appearances[entry];
  }
}
