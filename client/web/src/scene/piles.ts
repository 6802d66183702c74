import {
  BoxGeometry,
  type BufferGeometry,
  Float32BufferAttribute,
  MeshDepthMaterial,
  MeshLambertMaterial,
  Vector4,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { SHAPES } from "../art/item-shapes";
import { extend, type Shading } from "./shading";

/** A copy's place in the pile, in copies, and the count from which it is there. */
type Copy = [x: number, y: number, z: number, count: number];

function ring(radius: number, y: number, turn: number, counts: number[]): Copy[] {
  return counts.map((count, index) => {
    const angle = turn + (2 * Math.PI * index) / counts.length;
    return [radius * Math.cos(angle), y, radius * Math.sin(angle), count];
  });
}

function pileOf(copies: Copy[]): BufferGeometry {
  return mergeGeometries(
    copies.map((copy) => {
      const cube = new BoxGeometry();
      const same = Array.from({ length: cube.attributes.position.count }, () => copy);
      return cube.setAttribute("copy", new Float32BufferAttribute(same.flat(), 4));
    }),
  );
}

/** The geometry of one item, and how fast a copy swells as the count doubles. */
export const HEAP = {
  growth: 0.075,
  geometry: pileOf([
    [0, 0.08, 0, 1],
    ...ring(0.8, 0, 0, [2, 32, 8, 16, 48]),
    ...ring(0.45, 0.62, 0.6, [65, 80, 100]),
    [0, 1.2, 0, 130],
    ...ring(1.4, -0.05, 0.3, [160, 280, 200, 320, 240, 360, 400]),
    ...ring(0.95, 0.6, 0, [450, 600, 500, 700]),
    [0.2, 1.6, 0.1, 1000],
  ]),
};
export const LONE_CUBE = { growth: 0.22, geometry: pileOf([[0, 0, 0, 1]]) };

export const pileUniforms = {
  remaining: { value: 0 },
  growth: { value: 0 },
  shapes: { value: Object.values(SHAPES).map((shape) => new Vector4(...shape)) },
};

const PLACING = `
  attribute vec4 copy;
  attribute vec4 place; // w is the count
  attribute vec4 lag; // w differs from item to item
  attribute vec2 itemShape; // colour and shape
  uniform float remaining, growth;
  uniform vec4 shapes[${Object.keys(SHAPES).length}];

  mat3 aboutY(float angle) {
    return mat3(cos(angle), 0.0, -sin(angle), 0.0, 1.0, 0.0, sin(angle), 0.0, cos(angle));
  }
  mat3 aboutZ(float angle) {
    return mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
  }
  mat3 spin() { return aboutY(lag.w * 2.4 + seconds * 0.9 / (1.0 + 0.5 * log2(place.w))); }
  mat3 tumble() { return aboutY(copy.w * 2.1) * aboutZ(shapes[int(itemShape.y)].w * cos(copy.w * 5.3)); }

  vec3 placed(float least) {
    float size = max(0.27 * (1.0 + growth * log2(place.w)), least) * step(copy.w, place.w);
    vec3 corner = spin() * (tumble() * (position * shapes[int(itemShape.y)].xyz) + copy.xyz);
    float hover = 0.02 + 0.02 * sin(2.0 * seconds + lag.w);
    return place.xyz + lag.xyz * remaining + size * corner + vec3(0.0, 0.5 * size + hover, 0.0);
  }`;

const shading: Shading = {
  uniforms: pileUniforms,
  shared: "varying vec3 vTint; varying vec2 vFace;",
  vertexHead: PLACING,
  vertex: {
    beginnormal_vertex: "objectNormal = spin() * tumble() * normal;",
    // However far away, an item keeps a pixel or two.
    begin_vertex: `
      transformed = placed(0.002 * length((modelViewMatrix * vec4(place.xyz, 1.0)).xyz));
      vTint = vec3(ivec3(itemShape.x) >> ivec3(16, 8, 0) & 255) / 255.0;
      vTint *= 0.96 + 0.06 * cos(copy.w * 1.7 - 1.7);
      vFace = uv - 0.5;`,
  },
  fragment: {
    color_fragment: `
      float rim = smoothstep(0.36, 0.44, max(abs(vFace.x), abs(vFace.y)));
      diffuseColor.rgb = linear(mix(vTint, vTint * 0.8 + 0.3, 0.55 * rim));
      totalEmissiveRadiance = 0.16 * diffuseColor.rgb;`,
  },
};

export const pileMaterial = extend(new MeshLambertMaterial(), shading);
export const pileShadowMaterial = extend(new MeshDepthMaterial(), {
  uniforms: pileUniforms,
  vertexHead: PLACING,
  vertex: { begin_vertex: "transformed = placed(0.0);" },
});
