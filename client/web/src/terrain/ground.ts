import { MeshLambertMaterial } from "three";
import { paintEmblems } from "../art/emblems";
import { Glow } from "../art/facets";
import { PATTERN_BLOCKS, paintPatterns } from "../art/patterns";
import { HEAT, heatUniforms } from "../scene/heat";
import { extend, type Shading } from "../scene/shading";

// A corner's paint is blue, green, red and the pattern's layer. Its mark is as in a Facet.
const shading: Shading = {
  uniforms: {
    patterns: { value: paintPatterns() },
    emblems: { value: paintEmblems() },
    ...heatUniforms,
  },
  shared: `varying vec3 vTint; varying vec3 vPattern; varying vec2 vGround;
    varying vec2 vEmblem; flat varying vec2 vLayerAndGlow;`,
  vertexHead: "attribute vec4 paint; attribute vec4 mark;",
  vertex: {
    begin_vertex: `
      vec2 along = abs(normal.y) > 0.5 ? position.xz : abs(normal.x) > 0.5 ? position.zy : position.xy;
      vPattern = vec3(along / ${PATTERN_BLOCKS}.0, paint.w);
      vTint = paint.zyx / 255.0;
      vEmblem = mark.xy;
      vLayerAndGlow = mark.zw;
      vec4 place = vec4(position, 1.0);
      #ifdef USE_INSTANCING
        place = instanceMatrix * place;
      #endif
      vGround = (modelMatrix * place).xz;`,
  },
  fragmentHead: `uniform mediump sampler2DArray patterns, emblems; ${HEAT}`,
  fragment: {
    color_fragment: `
      vec4 pattern = texture(patterns, vPattern);
      vec4 emblem = vec4(0.0);
      if (vLayerAndGlow.x > 0.0) emblem = texture(emblems, vec3(vEmblem, vLayerAndGlow.x));
      vec3 colour = vTint * 2.0 * pattern.r * (1.0 - emblem.a) + emblem.rgb;
      colour = heated(linear(colour), vGround);
      float glow = vLayerAndGlow.y == ${Glow.whole}.0 ? 1.0 : vLayerAndGlow.y * emblem.a;
      totalEmissiveRadiance = 0.9 * glow * colour;
      diffuseColor = vec4((1.0 - 0.8 * glow) * colour, max(pattern.a, emblem.a));`,
  },
};

export function solidMaterial(): MeshLambertMaterial {
  return extend(new MeshLambertMaterial(), shading);
}

export function clearMaterial(): MeshLambertMaterial {
  return extend(new MeshLambertMaterial({ transparent: true, depthWrite: false }), shading);
}

export const groundMaterial = solidMaterial();
export const glassMaterial = clearMaterial();
// Pushed back a little, or from afar and low down it would show through carpet and dust.
export const floorMaterial = Object.assign(solidMaterial(), {
  polygonOffset: true,
  polygonOffsetFactor: 1,
  polygonOffsetUnits: 4,
});
