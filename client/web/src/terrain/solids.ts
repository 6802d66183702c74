import { type Colour, scatter, shade } from "../art/colours";
import { FACES, type Facet } from "../art/facets";
import { isClear, LAYERS, type Pattern } from "../art/patterns";
import type { Triple } from "../net/protocol";
import type { Quads } from "./quads";
import { type Surroundings, spotOf, stride } from "./surroundings";

// The brightness of a corner with none to three blocks crowding it.
const OCCLUSION = [1, 0.86, 0.77, 0.68];
const AHEAD = FACES.map(({ normal }) => stride(...normal));
const AXIS_STRIDES = [stride(1, 0, 0), stride(0, 1, 0), stride(0, 0, 1)];
const UNSHADED = [1, 1, 1, 1];

export function solidPaint(colour: Colour, pattern: Pattern): number {
  return (LAYERS[pattern] << 24) | colour;
}

/** Adds the faces of one cell's block that its neighbours do not hide. */
export function addBlock(around: Surroundings, cell: Triple, solid: Quads, glass: Quads): void {
  const spot = spotOf(cell[0], cell[1], cell[2]);
  const appearance = around.atSpot(spot);
  const place = appearance.wild ? strayed(around, cell) : cell;
  for (const facet of appearance.facets) {
    if (facet.flush) {
      const neighbour = around.atSpot(spot + AHEAD[facet.face]);
      if (neighbour.opaque) continue;
      if (facet.through && appearance.joins && neighbour === appearance) continue;
    }
    const light = facet.broad
      ? facet.corners.map((corner) => lightAt(around, spot, facet.face, corner))
      : UNSHADED;
    addFacet(isClear(facet.pattern) ? glass : solid, facet, place, light);
  }
}

/** `light` is the brightness of each corner. */
export function addFacet(quads: Quads, facet: Facet, place: Triple, light = UNSHADED): void {
  // The diagonal joins the brighter corners, or a dark one would streak across the face.
  const first = Number(light[0] + light[2] < light[1] + light[3]);
  const paint = solidPaint(facet.colour, facet.pattern);
  quads.open(facet.normal);
  for (let step = 0; step < 4; step++) {
    const index = (first + step) % 4;
    const corner = facet.corners[index];
    quads.corner(
      place[0] + corner[0],
      place[1] + corner[1],
      place[2] + corner[2],
      light[index] === 1 ? paint : solidPaint(shade(facet.colour, light[index]), facet.pattern),
      facet.marks[index],
    );
  }
}

function strayed({ corner }: Surroundings, [x, y, z]: Triple): Triple {
  const stray = (salt: number) => 0.4 * (scatter(corner[0] + x, corner[2] + z, salt) - 0.5);
  return [x + stray(0), y, z + stray(1)];
}

/** Ambient occlusion, from the three cells that meet at a corner in front of a face. */
function lightAt(around: Surroundings, spot: number, face: number, corner: Triple): number {
  const front = spot + AHEAD[face];
  const first = towards(corner, (FACES[face].axis + 1) % 3);
  const second = towards(corner, (FACES[face].axis + 2) % 3);
  const sides =
    Number(around.atSpot(front + first).opaque) + Number(around.atSpot(front + second).opaque);
  return OCCLUSION[sides === 2 ? 3 : sides + Number(around.atSpot(front + first + second).opaque)];
}

function towards(corner: Triple, axis: number): number {
  return corner[axis] > 0.5 ? AXIS_STRIDES[axis] : -AXIS_STRIDES[axis];
}
