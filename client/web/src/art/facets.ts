/** A model as flat quads, worked out once for each block state so that meshing only copies. */

import { Box3, Matrix4, Vector3 } from "three";
import type { Box, Triple } from "../net/protocol";
import type { Colour } from "./colours";
import { emblemGlows, emblemLayer } from "./emblems";
import type { Part, Side } from "./parts";
import { isClear, LAYERS } from "./patterns";

export interface Face {
  side: Side;
  normal: Triple;
  axis: number;
  /** Anticlockwise from outside: for each axis, 0 at a box's low side and 1 at its high side. */
  corners: Triple[];
}

function face(side: Side, axis: number, high: 0 | 1): Face {
  const turned = (along: number, across: number, up: number) =>
    [0, 1, 2].map((each) => [along, across, up][(each - axis + 3) % 3]) as Triple;
  const corners = [turned(high, 0, 0), turned(high, 1, 0), turned(high, 1, 1), turned(high, 0, 1)];
  const normal = turned(2 * high - 1, 0, 0);
  return { side, normal, axis, corners: high ? corners : corners.reverse() };
}

export const UP = face("up", 1, 1);
export const SIDE_FACES = [
  face("west", 0, 0),
  face("east", 0, 1),
  face("north", 2, 0),
  face("south", 2, 1),
];
export const FACES = [UP, face("down", 1, 0), ...SIDE_FACES];

export const Glow = { none: 0, emblem: 1, whole: 2 };

export interface Facet {
  /** x, y and z of each of the four. */
  corners: Float32Array;
  normal: Float32Array;
  colour: Colour;
  /** Of its pattern. */
  layer: number;
  clear: boolean;
  /** For each corner, four bytes: its place in the emblem, the emblem's layer and the Glow. */
  marks: Uint32Array;
  /** The index in FACES of the way that it looks, or -1 if it is aslant. */
  face: number;
  /** It lies in a side of the cell, so an opaque neighbour hides it. */
  flush: boolean;
  /** Its part runs through the whole cell, and so on into an equal neighbour. */
  through: boolean;
  /** Its part is as wide as the cell, and takes shade from the blocks around. */
  broad: boolean;
}

const UNTURNED = new Matrix4();

/** Turning leaves rounding errors, which would hide that a face lies in a side of the cell. */
function rounded(vector: Vector3): Triple {
  return vector.toArray().map((part) => Math.round(part * 4096) / 4096) as Triple;
}

/** The box around some parts as they are posed. */
export function boundsOf(parts: Part[]): Box {
  const bounds = new Box3();
  for (const { box, pose = UNTURNED } of parts) {
    bounds.union(new Box3().setFromArray(box).applyMatrix4(pose));
  }
  return [...rounded(bounds.min), ...rounded(bounds.max)];
}

export function facetsOf(parts: Part[]): Facet[] {
  return parts.flatMap((part) =>
    FACES.filter(({ side }) => !part.covered?.includes(side)).map((face) => facetOf(part, face)),
  );
}

function facetOf(part: Part, own: Face): Facet {
  const { box, pose = UNTURNED } = part;
  const corners = own.corners.map(([x, y, z]) =>
    rounded(new Vector3(box[3 * x], box[1 + 3 * y], box[2 + 3 * z]).applyMatrix4(pose)),
  );
  const normal = rounded(new Vector3(...own.normal).transformDirection(pose));
  const face = FACES.findIndex((one) => one.normal[one.axis] === normal[one.axis]);
  const bounds = boundsOf([part]);
  const spans = (axis: number) => bounds[axis] === 0 && bounds[axis + 3] === 1;
  const axis = FACES[face]?.axis;
  const flush = face >= 0 && corners[0][axis] === Number(normal[axis] > 0);
  return {
    corners: Float32Array.from(corners.flat()),
    normal: Float32Array.from(normal),
    colour: own === UP ? part.top : part.side,
    layer: LAYERS[part.pattern],
    clear: isClear(part.pattern),
    marks: Uint32Array.from(marksOf(part, own)),
    face,
    flush,
    through: flush && spans(axis),
    broad: face >= 0 && spans(0) && spans(2),
  };
}

function marksOf(part: Part, { side, axis, normal, corners }: Face): number[] {
  const emblem = part.emblems?.[side] ?? "none";
  const glow = part.glows ? Glow.whole : emblemGlows(emblem) ? Glow.emblem : Glow.none;
  const pointsNorth = axis === 1 || (axis === 0 && part.lengthwise);
  const upward = pointsNorth ? new Vector3(0, 0, -1) : new Vector3(0, 1, 0);
  const rightward = upward.clone().cross(new Vector3(...normal));
  return corners.map((corner) => {
    const fromMiddle = new Vector3(...corner).subScalar(0.5);
    const [right, down] = [fromMiddle.dot(rightward) > 0, fromMiddle.dot(upward) < 0].map(Number);
    return (glow << 24) | (emblemLayer(emblem) << 16) | (down << 8) | right;
  });
}
