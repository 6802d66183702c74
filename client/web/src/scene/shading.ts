import type { IUniform, Material } from "three";

/** The time by which waves, clouds and items move. It stands still while the world does. */
export const seconds = { value: 0 };

export const COMMON = `
  uniform float seconds;
  float fade(float full, float gone, float at) { return 1.0 - smoothstep(full, gone, at); }
  vec3 linear(vec3 colour) { return pow(max(colour, 0.0), vec3(2.2)); }`;

// It repeats after 128, so that nothing jumps when the origin moves by a multiple of 256.
export const NOISE = `
  float speck(vec2 cell) {
    vec3 mixed = fract(mod(cell, 128.0).xyx * 0.1031);
    mixed += dot(mixed, mixed.yzx + 33.33);
    return fract((mixed.x + mixed.y) * mixed.z);
  }
  float noise(vec2 at) {
    vec2 cell = floor(at), share = smoothstep(0.0, 1.0, fract(at)), one = vec2(1.0, 0.0);
    return mix(mix(speck(cell), speck(cell + one), share.x),
               mix(speck(cell + one.yx), speck(cell + one.xx), share.x), share.y);
  }`;

/** GLSL to add to a built-in material: at the head, and after the chunks with the given names. */
export interface Shading {
  uniforms?: Record<string, IUniform>;
  shared?: string;
  vertexHead?: string;
  vertex?: Record<string, string>;
  fragmentHead?: string;
  fragment?: Record<string, string>;
}

/** Adds our own code to a material, which keeps its lights, shadows and fog. */
export function extend<Extended extends Material>(material: Extended, shading: Shading): Extended {
  const spliced = (source: string, head = "", additions: Record<string, string> = {}) =>
    Object.entries({ common: `${COMMON}\n${shading.shared ?? ""}`, ...additions })
      .reduce((text, [chunk, code]) => text.replace(`#include <${chunk}>`, `$&\n${code}\n`), source)
      .replace("void main()", `${head}\n$&`);
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { seconds }, shading.uniforms);
    shader.vertexShader = spliced(shader.vertexShader, shading.vertexHead, shading.vertex);
    shader.fragmentShader = spliced(shader.fragmentShader, shading.fragmentHead, shading.fragment);
  };
  const key = JSON.stringify({ ...shading, uniforms: null });
  material.customProgramCacheKey = () => key;
  return material;
}
