import { Group, Mesh, Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import { UP } from "../art/facets";
import { AIR, cellIndex, FLOOR_SECTION_Y, type Section, SIDE } from "../mirror/blocks";
import type { Changes, Mirror } from "../mirror/mirror";
import { FLOOR_Y } from "../net/protocol";
import { type Layer, Order } from "../scene/stage";
import { fluidPaint, SOURCE_HEIGHT } from "./fluids";
import { floorMaterial } from "./ground";
import { Quads } from "./quads";
import { disposeMeshes } from "./section-mesh";
import { solidPaint } from "./solids";
import { OPEN_SEA_DEPTH, waterMaterial } from "./water";

const REACH = 8192;
// The depth of a huge triangle can be off by more than a rail's height, so those nearby are cut.
const CUTS = [-768, -512, -256, 0, 256, 512, 768];

/** Low x and z, then high x and z. */
type Patch = [number, number, number, number];

/** What stretches to the horizon around the sections: a flat world's floor, an island's sea. */
export class Backdrop implements Layer {
  readonly object = new Group();
  private stale = false;
  /** The keys of the sections at the floor's height. */
  private readonly covered = new Set<number>();

  constructor(
    private readonly mirror: Mirror,
    private readonly origin: Vector3,
  ) {}

  take({ fresh, sections }: Changes): void {
    const { blocks } = this.mirror;
    if (fresh) this.covered.clear();
    this.stale ||= fresh;
    for (const [key, at] of sections) {
      if (at[1] !== FLOOR_SECTION_Y) continue;
      const built = blocks.sections.has(key);
      // A floor only makes way for sections, but the sea also fills their empty columns.
      this.stale ||= built !== this.covered.has(key) || (built && blocks.floor === null);
      if (built) this.covered.add(key);
      else this.covered.delete(key);
    }
  }

  update(): boolean {
    const middle = new Vector3(this.origin.x, FLOOR_Y, this.origin.z);
    if (!this.stale && middle.equals(this.object.position)) return false;
    this.stale = false;
    this.object.position.copy(middle);
    disposeMeshes(this.object);
    const surface = this.surface();
    if (!surface) return true;

    const built = this.builtOn();
    const patches = [...between(built)].flatMap(cut);
    if (this.mirror.blocks.floor === null) patches.push(...built.flatMap(emptyColumns));
    const quads = new Quads();
    for (const [x, z, highX, highZ] of patches) {
      quads.boxFace([x, 0, z, highX, surface.height, highZ], UP, surface.paint);
    }
    const mesh = new Mesh(quads.geometry(), surface.material);
    this.object.add(Object.assign(mesh, { renderOrder: Order.backdrop, receiveShadow: true }));
    return true;
  }

  private surface() {
    const { blocks, welcome } = this.mirror;
    const floor = blocks.floor === null ? null : appearanceOf(blocks.palette[blocks.floor]);
    const top = floor?.facets.find(({ normal }) => normal[1] === 1);
    if (top) {
      const paint = solidPaint(top.colour, top.layer);
      return { material: floorMaterial, height: top.corners[1], paint };
    }
    if (!floor?.state.fluid && welcome.world.kind !== "island") return null;
    const paint = fluidPaint(floor?.state.fluid ?? "water", OPEN_SEA_DEPTH);
    return { material: waterMaterial, height: SOURCE_HEIGHT, paint };
  }

  /** The sections at the floor's height, placed in blocks from the origin, row by row. */
  private builtOn(): Section[] {
    return [...this.mirror.blocks.sections.values()]
      .filter(({ at }) => at[1] === FLOOR_SECTION_Y)
      .map(({ at, cells }): Section => {
        return { at: [SIDE * at[0] - this.origin.x, 0, SIDE * at[2] - this.origin.z], cells };
      })
      .filter(({ at }) => Math.max(Math.abs(at[0]), Math.abs(at[2])) < REACH)
      .sort((one, other) => one.at[2] - other.at[2] || one.at[0] - other.at[0]);
  }
}

/** Covers all but the sections. */
function* between(sections: Section[]): Generator<Patch> {
  let [x, z] = [-REACH, -REACH];
  for (const [index, { at }] of sections.entries()) {
    if (at[2] > z) yield [-REACH, z, REACH, at[2]];
    z = at[2];
    if (at[0] > x) yield [x, z, at[0], z + SIDE];
    x = at[0] + SIDE;
    if (sections[index + 1]?.at[2] === z) continue;
    yield [x, z, REACH, z + SIDE];
    [x, z] = [-REACH, z + SIDE];
  }
  yield [-REACH, z, REACH, REACH];
}

function cut([x, z, highX, highZ]: Patch): Patch[] {
  const spans = (low: number, high: number) => {
    const edges = [low, ...CUTS.filter((at) => low < at && at < high), high];
    return edges.slice(1).map((end, index) => [edges[index], end]);
  };
  return spans(x, highX).flatMap(([west, east]) =>
    spans(z, highZ).map(([north, south]): Patch => [west, north, east, south]),
  );
}

/** The columns of a section that lie beyond the island. */
function emptyColumns({ at, cells }: Section): Patch[] {
  const patches: Patch[] = [];
  for (let z = 0; z < SIDE; z++) {
    for (let x = 0; x < SIDE; x++) {
      let y = SIDE - 1;
      while (y >= 0 && cells[cellIndex(x, y, z)] === AIR) y--;
      if (y < 0) patches.push([at[0] + x, at[2] + z, at[0] + x + 1, at[2] + z + 1]);
    }
  }
  return patches;
}
