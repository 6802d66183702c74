import type { Appearance } from "../art/appearance";
import { type Colour, scatter, shade } from "../art/colours";
import type { Part } from "../art/models";
import { LAYERS, type Pattern } from "../art/patterns";
import type { Box, Triple } from "../net/protocol";
import { FACES, type Face, type Quads, UP } from "./quads";
import type { Surroundings } from "./surroundings";

const TURF = 0.22;
// The brightness of a corner with none to three blocks crowding it.
const OCCLUSION = [1, 0.86, 0.77, 0.68];

export function solidPaint(colour: Colour, pattern: Pattern): number {
  return (LAYERS[pattern] << 24) | colour;
}

/** Adds the faces of one cell's block that its neighbours do not hide. */
export function addBlock(around: Surroundings, cell: Triple, solid: Quads, glass: Quads): void {
  const [x, y, z] = cell;
  const appearance = around.at(x, y, z);
  for (const face of FACES) {
    const { normal, axis } = face;
    const neighbour = around.at(x + normal[0], y + normal[1], z + normal[2]);
    const high = Number(normal[axis] > 0);
    for (const part of appearance.parts) {
      const continues = neighbour === appearance && part.box[axis + 3] - part.box[axis] === 1;
      if (continues || (neighbour.opaque && part.box[axis + 3 * high] === high)) continue;
      const quads = part.pattern === "glass" ? glass : solid;
      addFace(quads, around, cell, appearance, part, face);
    }
  }
}

function addFace(
  quads: Quads,
  around: Surroundings,
  cell: Triple,
  appearance: Appearance,
  part: Part,
  face: Face,
): void {
  const { box, pattern } = part;
  const broad = box[3] - box[0] === 1 && box[5] - box[2] === 1;
  const light = face.corners.map((corner) => (broad ? lightAt(around, cell, face, corner) : 1));
  const [x, y, z] = appearance.wild ? strayed(around, cell) : cell;
  const add = (box: Box, colour: Colour) => {
    for (const [index, [east, up, south]] of face.corners.entries()) {
      const paint = solidPaint(shade(colour, light[index]), pattern);
      quads.corner(x + box[3 * east], y + box[1 + 3 * up], z + box[2 + 3 * south], face, paint);
    }
    // The diagonal joins the brighter corners, or a dark one would streak across the face.
    quads.close(light[0] + light[2] < light[1] + light[3]);
  };
  if (appearance.fringed && face.axis !== 1) {
    add([0, 0, 0, 1, 1 - TURF, 1], part.side);
    add([0, 1 - TURF, 0, 1, 1, 1], shade(part.top, 0.92));
  } else {
    add(box, face === UP ? part.top : part.side);
  }
}

function strayed({ corner }: Surroundings, [x, y, z]: Triple): Triple {
  const stray = (salt: number) => 0.4 * (scatter(corner[0] + x, corner[2] + z, salt) - 0.5);
  return [x + stray(0), y, z + stray(1)];
}

/** Ambient occlusion, from the three cells that meet at a corner in front of a face. */
function lightAt(around: Surroundings, cell: Triple, face: Face, corner: Triple): number {
  const [first, second] = [(face.axis + 1) % 3, (face.axis + 2) % 3];
  const crowds = (alongFirst: number, alongSecond: number) => {
    const step = [...face.normal];
    step[first] = alongFirst * (2 * corner[first] - 1);
    step[second] = alongSecond * (2 * corner[second] - 1);
    return Number(around.at(cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]).opaque);
  };
  const sides = crowds(1, 0) + crowds(0, 1);
  return OCCLUSION[sides === 2 ? 3 : sides + crowds(1, 1)];
}
