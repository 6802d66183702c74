import { MeshLambertMaterial } from "three";
import { PATTERN_BLOCKS, paintPatterns } from "../art/patterns";
import { HEAT, heatUniforms } from "../scene/heat";
import { extend, type Shading } from "../scene/shading";

// A corner's paint is blue, green, red and the pattern's layer.
const shading: Shading = {
  uniforms: { patterns: { value: paintPatterns() }, ...heatUniforms },
  shared: "varying vec3 vTint; varying vec3 vPattern; varying vec2 vGround;",
  vertexHead: "attribute vec4 paint;",
  vertex: {
    begin_vertex: `
      vec3 place = (modelMatrix * vec4(position, 1.0)).xyz;
      vec2 along = abs(normal.y) > 0.5 ? place.xz : abs(normal.x) > 0.5 ? place.zy : place.xy;
      vPattern = vec3(along / ${PATTERN_BLOCKS}.0, paint.w);
      vTint = paint.zyx / 255.0;
      vGround = place.xz;`,
  },
  fragmentHead: `uniform mediump sampler2DArray patterns; ${HEAT}`,
  fragment: {
    color_fragment: `
      vec4 pattern = texture(patterns, vPattern);
      diffuseColor = vec4(heated(linear(vTint * 2.0 * pattern.r), vGround), pattern.a);`,
  },
};

export const groundMaterial = extend(new MeshLambertMaterial(), shading);
export const glassMaterial = extend(
  new MeshLambertMaterial({ transparent: true, depthWrite: false }),
  shading,
);
