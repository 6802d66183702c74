import { type BufferGeometry, type Group, InstancedMesh, type Matrix4 } from "three";
import type { Facet } from "../art/facets";
import { BODIES_MAX } from "../net/bodies";
import { clearMaterial, solidMaterial } from "../terrain/ground";
import { Quads } from "../terrain/quads";
import { addFacet } from "../terrain/solids";
import { Order } from "./stage";

const [solid, clear] = [solidMaterial(), clearMaterial()];

/** All the bodies that share one model, drawn at once. */
export class Instances {
  private readonly meshes: InstancedMesh[] = [];

  constructor(facets: Facet[], parent: Group) {
    for (const seeThrough of [false, true]) {
      const own = facets.filter((facet) => facet.clear === seeThrough);
      if (!own.length) continue;
      const mesh = new InstancedMesh(geometryOf(own), seeThrough ? clear : solid, BODIES_MAX);
      [mesh.castShadow, mesh.receiveShadow, mesh.frustumCulled] = [!seeThrough, true, false];
      mesh.renderOrder = seeThrough ? Order.glass : Order.solid;
      this.meshes.push(mesh);
      parent.add(mesh);
    }
  }

  clear(): void {
    for (const mesh of this.meshes) mesh.count = 0;
  }

  /** `pose` places the unit cube in which the model stands. */
  add(pose: Matrix4): void {
    for (const mesh of this.meshes) {
      if (mesh.count < BODIES_MAX) mesh.setMatrixAt(mesh.count++, pose);
    }
  }

  upload(): void {
    for (const mesh of this.meshes) {
      mesh.visible = mesh.count > 0;
      mesh.instanceMatrix.clearUpdateRanges();
      mesh.instanceMatrix.addUpdateRange(0, 16 * mesh.count);
      mesh.instanceMatrix.needsUpdate = true;
    }
  }
}

function geometryOf(facets: Facet[]): BufferGeometry {
  const quads = new Quads();
  for (const facet of facets) addFacet(quads, facet, [0, 0, 0]);
  return quads.geometry();
}
