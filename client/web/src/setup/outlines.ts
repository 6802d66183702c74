import {
  Box3,
  BoxGeometry,
  Color,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { Box } from "../net/protocol";
import { extend } from "../scene/shading";
import { Order } from "../scene/stage";

const SIZE_MIN = 0.25;

export interface Outline {
  box: Box;
  colour: number;
  /** How far it stands out of its box, so that two at one block both show. */
  margin: number;
}

/** Tinted boxes with bright edges, in one draw call. */
export class Outlines {
  readonly mesh: InstancedMesh<BoxGeometry, MeshBasicMaterial>;

  /** `tint` is the opacity of the faces. */
  constructor(
    private readonly capacity: number,
    tint: number,
  ) {
    const material = extend(new MeshBasicMaterial({ transparent: true, depthWrite: false }), {
      shared: "varying vec2 vFace;",
      vertex: { begin_vertex: "vFace = uv;" },
      fragment: {
        color_fragment: `
          vec2 pixels = (0.5 - abs(vFace - 0.5)) / fwidth(vFace);
          diffuseColor.a *= mix(1.0, ${tint}, smoothstep(1.0, 2.0, min(pixels.x, pixels.y)));`,
      },
    });
    this.mesh = new InstancedMesh(new BoxGeometry(), material, capacity);
    this.mesh.setColorAt(0, new Color());
    Object.assign(this.mesh, { renderOrder: Order.marks, frustumCulled: false, visible: false });
  }

  /** A GPU's floats are coarse far out, so boxes are placed from an `origin` near the camera. */
  show(outlines: Outline[], origin: Vector3, throughBlocks: boolean): void {
    const { mesh } = this;
    mesh.count = Math.min(outlines.length, this.capacity);
    mesh.visible = mesh.count > 0;
    mesh.position.copy(origin);
    mesh.material.depthTest = !throughBlocks;
    for (const [index, { box, colour, margin }] of outlines.slice(0, mesh.count).entries()) {
      const bounds = new Box3().setFromArray(box);
      const size = bounds.getSize(new Vector3()).clampScalar(SIZE_MIN, Number.POSITIVE_INFINITY);
      const middle = bounds.getCenter(new Vector3()).sub(origin);
      mesh.setMatrixAt(index, new Matrix4().scale(size.addScalar(2 * margin)).setPosition(middle));
      mesh.setColorAt(index, new Color(colour));
    }
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }
}
