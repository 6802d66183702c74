import { BufferAttribute, BufferGeometry, type Material, Mesh } from "three";
import type { Box, Triple } from "../net/protocol";

export interface Face {
  normal: Triple;
  axis: number;
  /** Anticlockwise from outside: for each axis, 0 at a box's low side and 1 at its high side. */
  corners: Triple[];
}

function face(axis: number, high: 0 | 1): Face {
  const turned = (along: number, across: number, up: number) =>
    [0, 1, 2].map((each) => [along, across, up][(each - axis + 3) % 3]) as Triple;
  const corners = [turned(high, 0, 0), turned(high, 1, 0), turned(high, 1, 1), turned(high, 0, 1)];
  return { normal: turned(2 * high - 1, 0, 0), axis, corners: high ? corners : corners.reverse() };
}

export const UP = face(1, 1);
export const SIDE_FACES = [face(0, 0), face(0, 1), face(2, 0), face(2, 1)];
export const FACES = [UP, face(1, 0), ...SIDE_FACES];

/** Collects quads for one mesh. What a corner's four bytes of paint mean is up to the material. */
export class Quads {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly paints: number[] = [];
  private readonly indexes: number[] = [];

  corner(x: number, y: number, z: number, { normal }: Face, paint: number): void {
    this.positions.push(x, y, z);
    this.normals.push(127 * normal[0], 127 * normal[1], 127 * normal[2], 0);
    this.paints.push(paint);
  }

  /** Joins the latest four corners, with the diagonal from the first or else from the second. */
  close(fromSecond = false): void {
    const first = this.paints.length - 4;
    const turn = Number(fromSecond);
    for (const step of [0, 1, 2, 0, 2, 3]) this.indexes.push(first + ((step + turn) % 4));
  }

  boxFace(box: Box, face: Face, paint: number): void {
    for (const [x, y, z] of face.corners) {
      this.corner(box[3 * x], box[1 + 3 * y], box[2 + 3 * z], face, paint);
    }
    this.close();
  }

  toMesh(material: Material): Mesh | null {
    if (!this.indexes.length) return null;
    const paints = new Uint8Array(new Uint32Array(this.paints).buffer);
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(this.positions), 3))
      .setAttribute("normal", new BufferAttribute(new Int8Array(this.normals), 4, true))
      .setAttribute("paint", new BufferAttribute(paints, 4))
      .setIndex(this.indexes);
    const mesh = new Mesh(geometry, material);
    mesh.receiveShadow = true;
    return mesh;
  }
}
