import { DataTexture, LinearFilter, RedFormat, Vector3 } from "three";
import type { Changes, Mirror } from "../mirror/mirror";
import { Signal } from "../signal";
import type { Rig } from "./rig";
import type { Layer } from "./stage";

const CELLS = 256;
const REFRESH_MS = 250;

const texture = new DataTexture(new Uint8Array(CELLS * CELLS), CELLS, CELLS, RedFormat);
texture.magFilter = texture.minFilter = LinearFilter;

export const heatUniforms = {
  heatMap: { value: texture },
  /** The map's low x and z, from the origin, and its width; 0 while it is off. */
  heatArea: { value: new Vector3() },
};

/** GLSL that drapes the map over a surface. The legend's gradient has the same colours. */
export const HEAT = `
  uniform sampler2D heatMap;
  uniform vec3 heatArea;
  vec3 heated(vec3 colour, vec2 ground) {
    if (heatArea.z == 0.0) return colour;
    vec2 at = (ground - heatArea.xy) / heatArea.z;
    float heat = at == clamp(at, 0.0, 1.0) ? textureLod(heatMap, at, 0.0).r : 0.0;
    vec3 glow = mix(vec3(0.33, 0.16, 0.66), vec3(0.93, 0.25, 0.42), smoothstep(0.1, 0.5, heat));
    glow = mix(glow, vec3(1.0, 0.62, 0.16), smoothstep(0.45, 0.78, heat));
    glow = mix(glow, vec3(1.0, 0.97, 0.68), smoothstep(0.75, 1.0, heat));
    vec3 dimmed = mix(colour, vec3(dot(colour, vec3(0.3, 0.55, 0.15))), 0.8) * vec3(0.26, 0.3, 0.4);
    return mix(dimmed, linear(glow), smoothstep(0.0, 0.22, heat));
  }`;

/** Counts the entities over each patch of ground around the camera's target. */
export class Heat implements Layer {
  on = false;
  /** The most entities in one cell, and a cell's width in blocks. */
  peak = 0;
  cell = 1;
  readonly changed = new Signal();
  private stale = false;
  private countedAt = 0;
  private readonly area = new Vector3();

  constructor(
    private readonly mirror: Mirror,
    private readonly rig: Rig,
    private readonly origin: Vector3,
  ) {}

  toggle(): void {
    this.on = !this.on;
    this.stale = true;
    this.countedAt = 0;
    this.changed.send();
  }

  take({ items }: Changes): void {
    this.stale ||= items;
  }

  update(now: number): boolean {
    const counted = this.on && now - this.countedAt > REFRESH_MS && this.refresh(now);
    const area = this.area.clone().sub(new Vector3(this.origin.x, this.origin.z, 0));
    if (!this.on) area.set(0, 0, 0);
    const moved = !area.equals(heatUniforms.heatArea.value);
    heatUniforms.heatArea.value.copy(area);
    return counted || moved;
  }

  private refresh(now: number): boolean {
    const cell = 2 ** Math.max(0, Math.ceil(Math.log2(this.rig.distance / 50)));
    const low = (middle: number) => cell * (16 * Math.round(middle / cell / 16) - CELLS / 2);
    const area = new Vector3(low(this.rig.target.x), low(this.rig.target.z), CELLS * cell);
    if (!this.stale && area.equals(this.area)) return false;
    [this.stale, this.countedAt, this.cell] = [false, now, cell];
    this.area.copy(area);

    const counts = this.count();
    this.peak = highest(counts);
    const density = blurred(blurred(counts, 1), CELLS);
    const densest = highest(density) || 1;
    const shades = texture.image.data as Uint8Array;
    for (let at = 0; at < shades.length; at++) shades[at] = 255 * Math.sqrt(density[at] / densest);
    texture.needsUpdate = true;
    this.changed.send();
    return true;
  }

  private count(): Float32Array {
    const counts = new Float32Array(CELLS * CELLS);
    const { length, columns } = this.mirror.items;
    for (let row = 0; row < length; row++) {
      const x = Math.floor((columns.place[3 * row] - this.area.x) / this.cell);
      const z = Math.floor((columns.place[3 * row + 2] - this.area.y) / this.cell);
      if (x > 0 && x < CELLS - 1 && z > 0 && z < CELLS - 1) counts[z * CELLS + x]++;
    }
    return counts;
  }
}

function highest(values: Float32Array): number {
  return values.reduce((most, value) => Math.max(most, value), 0);
}

function blurred(values: Float32Array, stride: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let at = stride; at < values.length - stride; at++) {
    result[at] = values[at - stride] + 2 * values[at] + values[at + stride];
  }
  return result;
}
