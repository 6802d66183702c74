import {
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  type Vector3,
} from "three";
import { type ItemShape, itemShapeOf } from "../art/item-shapes";
import type { Changes, Mirror } from "../mirror/mirror";
import { HEAP, LONE_CUBE, pileMaterial, pileShadowMaterial, pileUniforms } from "./piles";
import type { Layer } from "./stage";

const STRIDE = 10;
// Above the first count each item is drawn as one cube, until the count falls to the second.
const HEAPS_MAX = 2000;
const HEAPS_AGAIN = 1600;
const SHADOWS_MAX = 30_000;

/** All items, in one instanced mesh. The GPU moves them between frames. */
export class Clumps implements Layer {
  readonly object = new Mesh(new InstancedBufferGeometry(), pileMaterial);
  private buffer = new InstancedInterleavedBuffer(new Float32Array(0), STRIDE);
  private form = HEAP;
  private itemShapes: ItemShape[] = [];
  private stale = true;

  constructor(
    private readonly mirror: Mirror,
    private readonly origin: Vector3,
  ) {
    this.object.customDepthMaterial = pileShadowMaterial;
    this.object.frustumCulled = false;
  }

  take({ fresh, items }: Changes): void {
    if (fresh) this.itemShapes = [];
    for (const kind of this.mirror.kinds.slice(this.itemShapes.length)) {
      this.itemShapes.push(itemShapeOf(kind.item));
    }
    this.stale ||= items;
  }

  update(): boolean {
    const { remaining } = this.mirror.items.interpolation;
    const moved = remaining !== pileUniforms.remaining.value;
    pileUniforms.remaining.value = remaining;
    if (!this.stale && this.object.position.equals(this.origin)) return moved;
    this.stale = false;
    this.object.position.copy(this.origin);
    this.makeRoom(this.mirror.items.length);
    this.write();
    return true;
  }

  private makeRoom(length: number): void {
    const form = length > (this.form === HEAP ? HEAPS_MAX : HEAPS_AGAIN) ? LONE_CUBE : HEAP;
    if (form !== this.form || length >= this.buffer.count) {
      this.form = form;
      const data = new Float32Array(STRIDE * (2 * length + 256));
      this.buffer = new InstancedInterleavedBuffer(data, STRIDE);
      this.buffer.setUsage(DynamicDrawUsage);
      const geometry = new InstancedBufferGeometry();
      geometry.index = form.geometry.index;
      geometry.attributes = {
        ...form.geometry.attributes,
        place: new InterleavedBufferAttribute(this.buffer, 4, 0),
        lag: new InterleavedBufferAttribute(this.buffer, 4, 4),
        itemShape: new InterleavedBufferAttribute(this.buffer, 2, 8),
      };
      this.object.geometry.dispose();
      this.object.geometry = geometry;
      pileUniforms.growth.value = form.growth;
    }
    this.object.geometry.instanceCount = length;
    this.object.castShadow = length <= SHADOWS_MAX;
  }

  private write(): void {
    const { length, columns } = this.mirror.items;
    const { id, place, lag, count, kind } = columns;
    const { x, y, z } = this.origin;
    const data = this.buffer.array;
    for (let row = 0, from = 0, to = 0; row < length; row++, from += 3, to += STRIDE) {
      const itemShape = this.itemShapes[kind[row]];
      data[to] = place[from] - x;
      data[to + 1] = place[from + 1] - y;
      data[to + 2] = place[from + 2] - z;
      data[to + 3] = count[row];
      data[to + 4] = lag[from];
      data[to + 5] = lag[from + 1];
      data[to + 6] = lag[from + 2];
      data[to + 7] = id[row] & 255;
      data[to + 8] = itemShape.colour;
      data[to + 9] = itemShape.shape;
    }
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, STRIDE * Math.max(length, 1));
    this.buffer.needsUpdate = true;
  }
}
