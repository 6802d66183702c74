import { BufferAttribute, BufferGeometry } from "three";
import type { Face } from "../art/facets";
import type { Box } from "../net/protocol";

/** The attributes of a corner, each with its size in 32-bit words. */
const WORDS = { position: 3, normal: 1, paint: 1, mark: 1 };
type Attribute = keyof typeof WORDS;
const ATTRIBUTES = Object.keys(WORDS) as Attribute[];
const CAPACITY_MIN = 64;
const SPARE_SHARE = 0.125;
// Sending this many unchanged quads to the graphics card is cheaper than starting another upload.
const UPLOAD_GAP = 256;
const TRIANGLES = [0, 1, 2, 0, 2, 3];

let indexes = new Uint32Array(0);

/** The indexes of two triangles for each quad, which are the same for every mesh. */
function indexesFor(quads: number): Uint32Array {
  if (indexes.length < 6 * quads) {
    indexes = new Uint32Array(12 * quads);
    for (let at = 0; at < indexes.length; at++) {
      indexes[at] = 4 * Math.floor(at / 6) + TRIANGLES[at % 6];
    }
  }
  return indexes.subarray(0, 6 * quads);
}

/**
 * The quads of one mesh. Each belongs to an owner, such as a cell, whose quads can be replaced
 * without touching the others. What a corner's paint and mark mean is up to the material.
 */
export class Quads {
  count = 0;
  /** Whose the next quads are. */
  owner = 0;
  private position = new Float32Array(0);
  private normal = new Uint32Array(0);
  private paint = new Uint32Array(0);
  private mark = new Uint32Array(0);
  private owners = new Uint16Array(0);
  private corners = 0;
  /** The places of quads that were removed, the lowest last. */
  private holes: number[] = [];
  private written: number[] = [];
  private made: BufferGeometry | null = null;

  /** Removes the quads of the owners that are flagged. */
  remove(flags: Uint8Array): void {
    const { owners, holes } = this;
    for (let quad = this.count - 1; quad >= 0; quad--) if (flags[owners[quad]]) holes.push(quad);
  }

  /** Starts a quad, which four calls of `corner` fill. */
  open(normal: ArrayLike<number>): void {
    const quad = this.holes.pop() ?? this.count++;
    if (quad === this.owners.length) this.resize(Math.max(2 * quad, CAPACITY_MIN));
    if (this.made) this.written.push(quad);
    this.owners[quad] = this.owner;
    this.corners = 4 * quad;
    const packed = byte(normal[0]) | (byte(normal[1]) << 8) | (byte(normal[2]) << 16);
    for (let corner = 0; corner < 4; corner++) this.normal[4 * quad + corner] = packed;
  }

  corner(x: number, y: number, z: number, paint: number, mark = 0): void {
    const corner = this.corners++;
    this.position[3 * corner] = x;
    this.position[3 * corner + 1] = y;
    this.position[3 * corner + 2] = z;
    this.paint[corner] = paint;
    this.mark[corner] = mark;
  }

  boxFace(box: Box, face: Face, paint: number): void {
    this.open(face.normal);
    for (const [x, y, z] of face.corners) {
      this.corner(box[3 * x], box[1 + 3 * y], box[2 + 3 * z], paint);
    }
  }

  /** The same geometry as before, brought up to date, unless the quads have outgrown it. */
  geometry(): BufferGeometry {
    this.closeHoles();
    if (this.made) this.upload(this.made);
    else this.made = this.makeGeometry();
    this.made.setDrawRange(0, 6 * this.count);
    return this.made;
  }

  private closeHoles(): void {
    for (const hole of this.holes.splice(0)) {
      const last = --this.count;
      if (hole === last) continue;
      for (const name of ATTRIBUTES) {
        const size = 4 * WORDS[name];
        this[name].copyWithin(size * hole, size * last, size * (last + 1));
      }
      this.owners[hole] = this.owners[last];
      this.written.push(hole);
    }
  }

  private upload(geometry: BufferGeometry): void {
    const written = Uint32Array.from(this.written.splice(0)).sort();
    for (let first = 0, last = 0; first < written.length; first = ++last) {
      while (written[last + 1] - written[last] < UPLOAD_GAP) last++;
      for (const name of ATTRIBUTES) {
        const attribute = geometry.getAttribute(name) as BufferAttribute;
        const size = 4 * attribute.itemSize;
        attribute.addUpdateRange(
          size * written[first],
          size * (written[last] + 1 - written[first]),
        );
        // The ranges pile up for as long as the mesh is out of sight.
        if (attribute.updateRanges.length > UPLOAD_GAP) {
          attribute.clearUpdateRanges();
          attribute.addUpdateRange(0, attribute.array.length);
        }
        attribute.needsUpdate = true;
      }
    }
  }

  private makeGeometry(): BufferGeometry {
    this.resize(Math.ceil(this.count * (1 + SPARE_SHARE)));
    return new BufferGeometry()
      .setAttribute("position", new BufferAttribute(this.position, 3))
      .setAttribute("normal", new BufferAttribute(new Int8Array(this.normal.buffer), 4, true))
      .setAttribute("paint", new BufferAttribute(new Uint8Array(this.paint.buffer), 4))
      .setAttribute("mark", new BufferAttribute(new Uint8Array(this.mark.buffer), 4))
      .setIndex(new BufferAttribute(indexesFor(this.owners.length), 1));
  }

  private resize(capacity: number): void {
    const copy = <Words extends Float32Array | Uint32Array | Uint16Array>(
      to: Words,
      from: Words,
    ) => {
      to.set(from.subarray(0, to.length));
      return to;
    };
    this.position = copy(new Float32Array(12 * capacity), this.position);
    this.normal = copy(new Uint32Array(4 * capacity), this.normal);
    this.paint = copy(new Uint32Array(4 * capacity), this.paint);
    this.mark = copy(new Uint32Array(4 * capacity), this.mark);
    this.owners = copy(new Uint16Array(capacity), this.owners);
    this.made?.dispose();
    this.made = null;
    this.written = [];
  }
}

function byte(part: number): number {
  return (127 * part) & 255;
}
