import { DoubleSide, MeshLambertMaterial } from "three";
import { HEAT, heatUniforms } from "../scene/heat";
import { extend, NOISE } from "../scene/shading";

/** Deeper than any water that is measured, and so opaque. */
export const OPEN_SEA_DEPTH = 9;

const SURFACE = `
  ${HEAT}
  ${NOISE}

  float swell(vec2 at) {
    return 0.6 * noise(at * 0.5 + seconds * vec2(0.22, 0.13))
         + 0.4 * noise(at * vec2(1.0, 1.5) - seconds * vec2(0.17, 0.31));
  }

  // Chevrons that point, and travel, the way it flows.
  float chevrons(vec2 at, vec2 flow) {
    vec2 own = fract(at) - 0.5;
    float across = abs(dot(own, vec2(-flow.y, flow.x)));
    float wave = fract(dot(own, flow) + across - 1.2 * seconds);
    return fade(0.06, 0.1, abs(wave - 0.8)) * fade(0.26, 0.32, across);
  }

  vec4 water(float wave, float marks) {
    float depth = vDepth + 0.9 * (wave - 0.5);
    vec3 colour = mix(vec3(0.14, 0.78, 0.93), vec3(0.07, 0.64, 0.86), smoothstep(0.0, 3.5, depth));
    colour = mix(colour, vec3(0.08, 0.55, 0.82), smoothstep(3.0, 8.0, depth));
    float opacity = mix(0.64, 0.92, smoothstep(0.0, 4.0, vDepth)) + 0.08 * step(7.0, vDepth);
    if (length(vFlow) > 0.5) return mix(vec4(0.16, 0.62, 0.93, 0.78), vec4(1.0), 0.7 * marks);
    float near = fade(30.0, 170.0, length(vViewPosition));
    float crest = fade(0.0, 0.035, abs(wave - 0.62)) * near;
    float lap = 0.3 + 0.12 * sin(1.3 * seconds + 9.0 * wave);
    float foam = fade(lap - 0.14, lap, vDepth) * step(0.001, fwidth(vDepth));
    return mix(vec4(colour * (0.93 + 0.14 * wave), opacity), vec4(1.0), max(0.2 * crest, 0.75 * foam));
  }`;

// A corner's paint is as `fluidPaint` packs it. Its mark is 1 where the water is clearer.
export const waterMaterial = extend(
  new MeshLambertMaterial({
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
    // The sides of a waterlogged block lie in those of its water, and must win.
    polygonOffset: true,
    polygonOffsetFactor: 1,
    polygonOffsetUnits: 2,
  }),
  {
    uniforms: heatUniforms,
    shared: `varying vec2 vAlong; varying vec2 vGround; varying vec2 vFlow;
      varying float vDepth; varying float vLava; varying float vClear;`,
    vertexHead: "attribute vec4 paint; attribute vec4 mark;",
    vertex: {
      begin_vertex: `
        vec3 place = (modelMatrix * vec4(position, 1.0)).xyz;
        vAlong = normal.y > 0.5 ? place.xz : abs(normal.x) > 0.5 ? place.zy : place.xy;
        vGround = place.xz;
        vFlow = (paint.xy - 128.0) / 127.0;
        vDepth = paint.z / 16.0;
        vLava = paint.w;
        vClear = mark.x;`,
    },
    fragmentHead: SURFACE,
    fragment: {
      color_fragment: `
        float wave = swell(vAlong);
        float marks = length(vFlow) > 0.5 ? chevrons(vAlong, vFlow) : 0.0;
        vec4 surface = water(wave, marks);
        diffuseColor = vec4(heated(linear(surface.rgb), vGround), surface.a * (1.0 - 0.6 * vClear));
        if (vLava > 0.5) {
          vec3 glow = mix(vec3(0.9, 0.25, 0.05), vec3(1.0, 0.8, 0.2), max(wave * wave, marks));
          totalEmissiveRadiance = linear(glow);
          diffuseColor = vec4(0.0, 0.0, 0.0, 0.95);
        }`,
    },
  },
);
