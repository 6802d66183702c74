import { type Appearance, appearanceOf } from "../art/appearance";
import { AIR, type Blocks, cellIndex, DEPTH_MAX, SIDE } from "../mirror/blocks";
import type { Triple } from "../net/protocol";

const WIDTH = SIDE + 2;

/** A section and the cells around it that decide how it looks, by the section's coordinates. */
export class Surroundings {
  readonly corner: Triple;
  private readonly appearances: Appearance[] = [];

  constructor(blocks: Blocks, [sectionX, sectionY, sectionZ]: Triple) {
    this.corner = [SIDE * sectionX, SIDE * sectionY, SIDE * sectionZ];
    const known: Appearance[] = [];
    for (let y = -DEPTH_MAX; y <= SIDE; y++) {
      const cutAway = this.corner[1] + y >= blocks.ceiling;
      for (let z = -1; z <= SIDE; z++) {
        const row = [-1, 0, 1].map((step) =>
          blocks.cellsOf(sectionX + step, sectionY + (y >> 4), sectionZ + (z >> 4)),
        );
        for (let x = -1; x <= SIDE; x++) {
          const entry = cutAway ? AIR : row[1 + (x >> 4)][cellIndex(x, y, z)];
          known[entry] ??= appearanceOf(blocks.palette[entry]);
          this.appearances.push(known[entry]);
        }
      }
    }
  }

  at(x: number, y: number, z: number): Appearance {
    return this.appearances[((y + DEPTH_MAX) * WIDTH + z + 1) * WIDTH + x + 1];
  }
}
