import { DataArrayTexture, LinearMipmapLinearFilter, NearestFilter, RepeatWrapping } from "three";
import { scatter } from "./colours";

const TEXELS = 16;
/** A pattern repeats after this many blocks. */
export const PATTERN_BLOCKS = 8;

/** The brightness, around 1, at a texel of a block. `grain` is noise in cells of a given size. */
type Painter = (u: number, v: number, grain: (width: number, height: number) => number) => number;

const onEdge = (u: number, v: number) => u % 15 === 0 || v % 15 === 0;

const PAINTERS = {
  plain: () => 1,
  soft: (_u, _v, grain) => 1 + 0.05 * grain(16, 16) + 0.035 * grain(4, 4) + 0.015 * grain(2, 2),
  rough: (_u, _v, grain) => 1 + 0.04 * grain(16, 16) + 0.06 * grain(4, 4) + 0.04 * grain(2, 2),
  leaves: (_u, _v, grain) => 1 + 0.06 * grain(16, 16) + 0.09 * grain(4, 4) + 0.03 * grain(2, 2),
  tile: (u, v, grain) => (onEdge(u, v) ? 0.94 : 1) + 0.025 * grain(16, 16) + 0.015 * grain(4, 4),
  planks: (_u, v, grain) => (v % 4 === 0 ? 0.9 : 1) + 0.045 * grain(32, 4) + 0.012 * grain(8, 1),
  bark: (_u, _v, grain) => 1 + 0.12 * grain(2, 16) + 0.04 * grain(2, 4),
  bricks: (u, v, grain) =>
    (v % 8 === 0 || u === (v < 8 ? 0 : 8) ? 0.8 : 1) + 0.04 * grain(8, 8) + 0.02 * grain(2, 2),
  stripes: (u, _v, grain) => (u % 4 < 2 ? 0.86 : 1.04) + 0.03 * grain(2, 4),
  ice: (u, v, grain) =>
    (onEdge(u, v) ? 1.06 : 1) + 0.03 * grain(16, 16) + (u - v === 3 && u % 13 > 4 ? 0.08 : 0),
  glass: () => 1,
  stained: () => 1,
  jelly: (u, v) => (onEdge(u, v) ? 0.9 : 1.05),
} satisfies Record<string, Painter>;

export type Pattern = keyof typeof PAINTERS;

export const LAYERS = Object.fromEntries(
  Object.keys(PAINTERS).map((name, layer) => [name, layer]),
) as Record<Pattern, number>;

/** The opacity of the patterns that can be seen through: at a block's edge, and within. */
const OPACITIES: Partial<Record<Pattern, number[]>> = {
  glass: [0.5, 0.17],
  stained: [0.62, 0.27],
  jelly: [0.8, 0.5],
};

export function isClear(pattern: Pattern): boolean {
  return pattern in OPACITIES;
}

/** A layer for each pattern. Red is half the brightness, alpha the opacity. */
export function paintPatterns(): DataArrayTexture {
  const side = TEXELS * PATTERN_BLOCKS;
  const painters: Painter[] = Object.values(PAINTERS);
  const opacities = Object.keys(PAINTERS).map((name) => OPACITIES[name as Pattern] ?? [1, 1]);
  const data = new Uint8Array(4 * side * side * painters.length);
  for (let texel = 0; texel < data.length / 4; texel++) {
    const [x, y, layer] = [texel % side, Math.floor(texel / side) % side, (texel / side ** 2) | 0];
    const [u, v] = [x % TEXELS, y % TEXELS];
    const grain = (width: number, height: number) =>
      2 * scatter(Math.floor(x / width), Math.floor(y / height), width) - 1;
    data[4 * texel] = 127.5 * painters[layer](u, v, grain);
    data[4 * texel + 3] = 255 * opacities[layer][onEdge(u, v) ? 0 : 1];
  }
  const texture = new DataArrayTexture(data, side, side, painters.length);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = NearestFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}
