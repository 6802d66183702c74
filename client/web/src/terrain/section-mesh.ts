import { Group, Mesh, Sphere, Vector3 } from "three";
import { cellIndex, DEPTH_MAX, SIDE } from "../mirror/blocks";
import type { Triple } from "../net/protocol";
import { Order } from "../scene/stage";
import { addFluid } from "./fluids";
import { glassMaterial, groundMaterial } from "./ground";
import { Quads } from "./quads";
import { addBlock } from "./solids";
import { cellAt, type Snapshot, Surroundings } from "./surroundings";
import { waterMaterial } from "./water";

const BOUNDS = new Sphere(new Vector3().setScalar(SIDE / 2), SIDE);
const [present, past] = [new Surroundings(), new Surroundings()];
/** A flag for each cell, by `cellIndex`, that must be meshed again. */
const stale = new Uint8Array(SIDE ** 3);

/** Up to three meshes of one section. After a change, only the cells that it shows in are redone. */
export class SectionMesh {
  readonly object = new Group();
  private shown: Snapshot | null = null;
  private readonly layers = [
    { material: groundMaterial, order: Order.solid },
    { material: glassMaterial, order: Order.glass },
    { material: waterMaterial, order: Order.fluid },
  ].map((layer) => ({ ...layer, quads: new Quads(), mesh: null as Mesh | null }));

  /** Gives the number of cells that it meshed. */
  show(snapshot: Snapshot): number {
    present.read(snapshot);
    stale.fill(this.shown ? 0 : 1);
    if (this.shown) flagChanges(past.read(this.shown));
    this.shown = snapshot;
    this.object.position.set(...snapshot.corner);
    if (!stale.includes(1)) return 0;
    const cells = this.meshStaleCells();
    this.refreshMeshes();
    return cells;
  }

  dispose(): void {
    disposeMeshes(this.object.removeFromParent());
  }

  private meshStaleCells(): number {
    const [solid, glass, fluid] = this.layers.map(({ quads }) => quads);
    for (const { quads } of this.layers) quads.remove(stale);
    let cells = 0;
    for (let index = stale.indexOf(1); index >= 0; index = stale.indexOf(1, index + 1)) {
      cells++;
      const cell: Triple = [index & 15, index >> 8, (index >> 4) & 15];
      const { facets, state } = present.at(cell[0], cell[1], cell[2]);
      solid.owner = glass.owner = fluid.owner = index;
      if (facets.length) addBlock(present, cell, solid, glass);
      if (state.fluid) addFluid(present, cell, fluid);
    }
    return cells;
  }

  private refreshMeshes(): void {
    for (const layer of this.layers) {
      if (!layer.mesh && !layer.quads.count) continue;
      const geometry = Object.assign(layer.quads.geometry(), { boundingSphere: BOUNDS });
      if (!layer.mesh) {
        layer.mesh = new Mesh(geometry, layer.material);
        layer.mesh.renderOrder = layer.order;
        layer.mesh.castShadow = layer.order === Order.solid;
        layer.mesh.receiveShadow = true;
        this.object.add(layer.mesh);
      }
      layer.mesh.geometry = geometry;
      layer.mesh.visible = layer.quads.count > 0;
    }
  }
}

export function disposeMeshes(group: Group): void {
  for (const child of group.children) if (child instanceof Mesh) child.geometry.dispose();
  group.clear();
}

function flagChanges(before: Surroundings): void {
  const [old, now] = [before.entries, present.entries];
  for (let spot = 0; spot < now.length; spot++) {
    if (old[spot] === now[spot]) continue;
    const [was, is] = [before.atSpot(spot), present.atSpot(spot)];
    const reach = Number(was.outline !== is.outline);
    flagAround(cellAt(spot), reach, was.state.fluid === is.state.fluid ? reach : DEPTH_MAX);
  }
}

function flagAround([x, y, z]: Triple, reach: number, reachUp: number): void {
  const last = SIDE - 1;
  for (let atY = Math.max(y - reach, 0); atY <= Math.min(y + reachUp, last); atY++) {
    for (let atZ = Math.max(z - reach, 0); atZ <= Math.min(z + reach, last); atZ++) {
      for (let atX = Math.max(x - reach, 0); atX <= Math.min(x + reach, last); atX++) {
        stale[cellIndex(atX, atY, atZ)] = 1;
      }
    }
  }
}
