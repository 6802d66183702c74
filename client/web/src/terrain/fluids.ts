import { SIDE_FACES, UP } from "../art/facets";
import { DEPTH_MAX } from "../mirror/blocks";
import type { Triple } from "../net/protocol";
import type { Quads } from "./quads";
import type { Surroundings } from "./surroundings";

export const SOURCE_HEIGHT = 8 / 9;

/**
 * `depth` is in blocks. The flow is a unit vector or zero: along x and z on a top, and on a side
 * its second part is upwards.
 */
export function fluidPaint(fluid: string | null, depth: number, flow = [0, 0]): number {
  const [first, second] = flow.map((part) => Math.round(128 + 127 * part));
  return (Number(fluid === "lava") << 24) | (Math.round(16 * depth) << 16) | (second << 8) | first;
}

/** Adds the surfaces of the fluid in one cell. */
export function addFluid(around: Surroundings, [x, y, z]: Triple, quads: Quads): void {
  const { fluid, block, properties } = around.at(x, y, z).state;
  const open = around.at(x, y + 1, z).state.fluid !== fluid;
  const sides = SIDE_FACES.filter(({ normal }) => {
    const neighbour = around.at(x + normal[0], y, z + normal[2]);
    return neighbour.state.fluid !== fluid && !neighbour.opaque;
  });
  if (!open && !sides.length) return;
  const pool = new Pool(around, fluid, y);
  const clear = Number([y, y - 1].some((height) => around.at(x, height, z).showsThroughWater));

  if (open) {
    const flow = pool.flow(x, z);
    quads.open(UP.normal);
    for (const [east, , south] of UP.corners) {
      const paint = fluidPaint(fluid, pool.depth(x + east, z + south), flow);
      quads.corner(x + east, y + pool.level(x + east, z + south), z + south, paint, clear);
    }
  }
  const bubbles = block.endsWith("bubble_column");
  const rising = bubbles && properties.drag === "false";
  const still = !bubbles && (properties.level ?? "0") === "0";
  const paint = fluidPaint(fluid, 1.5, [0, still ? 0 : rising ? 1 : -1]);
  for (const face of sides) {
    quads.open(face.normal);
    for (const [east, up, south] of face.corners) {
      quads.corner(x + east, y + up * pool.level(x + east, z + south), z + south, paint, clear);
    }
  }
}

/** One layer of one fluid. */
class Pool {
  constructor(
    private readonly around: Surroundings,
    private readonly fluid: string | null,
    private readonly y: number,
  ) {}

  /** How high it stands at the corner between four cells. */
  level(x: number, z: number): number {
    const heights = meetingAt(x, z)
      .map(([x, z]) => this.height(x, z))
      .filter(Boolean);
    return heights.includes(1) ? 1 : heights.reduce((sum, one) => sum + one) / heights.length;
  }

  /** How deep it is at such a corner; 0 on the shore. */
  depth(x: number, z: number): number {
    const depths = meetingAt(x, z).map(([x, z]) => {
      let depth = 0;
      while (depth < DEPTH_MAX && this.holds(x, -depth, z)) depth++;
      return depth;
    });
    return depths.includes(0) ? 0 : depths.reduce((sum, one) => sum + one) / 4;
  }

  /** Towards neighbours with less, and over edges. */
  flow(x: number, z: number): number[] {
    const own = this.height(x, z);
    let [east, south] = [0, 0];
    for (const { normal } of SIDE_FACES) {
      const [nextX, nextZ] = [x + normal[0], z + normal[2]];
      const free = !this.around.at(nextX, this.y, nextZ).state.boxes.length;
      const edge = free && this.holds(nextX, -1, nextZ);
      const height = this.height(nextX, nextZ);
      const drop = height || edge ? own - height : 0;
      east += normal[0] * drop;
      south += normal[2] * drop;
    }
    const speed = Math.hypot(east, south);
    return speed < 1e-6 ? [0, 0] : [east / speed, south / speed];
  }

  private holds(x: number, above: number, z: number): boolean {
    return this.around.at(x, this.y + above, z).state.fluid === this.fluid;
  }

  private height(x: number, z: number): number {
    if (!this.holds(x, 0, z)) return 0;
    return this.holds(x, 1, z) ? 1 : this.around.at(x, this.y, z).state.amount / 9;
  }
}

function meetingAt(x: number, z: number): number[][] {
  return UP.corners.map(([east, , south]) => [x - east, z - south]);
}
