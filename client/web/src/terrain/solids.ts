import { type Colour, scatter, shade } from "../art/colours";
import { FACES, type Facet } from "../art/facets";
import type { Triple } from "../net/protocol";
import type { Quads } from "./quads";
import { type Surroundings, spotOf, stride } from "./surroundings";

// The brightness of a corner with none to three blocks crowding it.
const OCCLUSION = [1, 0.86, 0.77, 0.68];
const AHEAD = FACES.map(({ normal }) => stride(...normal));
const AXIS_STRIDES = [stride(1, 0, 0), stride(0, 1, 0), stride(0, 0, 1)];
const UNSHADED = Float32Array.of(1, 1, 1, 1);
const shaded = new Float32Array(4);

export function solidPaint(colour: Colour, layer: number): number {
  return (layer << 24) | colour;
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
    const light = facet.broad ? lightOn(around, spot, facet) : UNSHADED;
    addFacet(facet.clear ? glass : solid, facet, place, light);
  }
}

/** `light` is the brightness of each corner. */
export function addFacet(quads: Quads, facet: Facet, place: Triple, light = UNSHADED): void {
  // The diagonal joins the brighter corners, or a dark one would streak across the face.
  const first = Number(light[0] + light[2] < light[1] + light[3]);
  const { corners, colour, layer } = facet;
  quads.open(facet.normal);
  for (let step = 0; step < 4; step++) {
    const index = (first + step) % 4;
    quads.corner(
      place[0] + corners[3 * index],
      place[1] + corners[3 * index + 1],
      place[2] + corners[3 * index + 2],
      solidPaint(light[index] === 1 ? colour : shade(colour, light[index]), layer),
      facet.marks[index],
    );
  }
}

function strayed({ corner }: Surroundings, [x, y, z]: Triple): Triple {
  const stray = (salt: number) => 0.4 * (scatter(corner[0] + x, corner[2] + z, salt) - 0.5);
  return [x + stray(0), y, z + stray(1)];
}

/** Ambient occlusion, from the three cells that meet at each corner in front of a face. */
function lightOn(around: Surroundings, spot: number, { face, corners }: Facet) {
  const front = spot + AHEAD[face];
  const [firstAxis, secondAxis] = [(FACES[face].axis + 1) % 3, (FACES[face].axis + 2) % 3];
  for (let corner = 0; corner < 4; corner++) {
    const first = AXIS_STRIDES[firstAxis] * (corners[3 * corner + firstAxis] > 0.5 ? 1 : -1);
    const second = AXIS_STRIDES[secondAxis] * (corners[3 * corner + secondAxis] > 0.5 ? 1 : -1);
    const sides =
      Number(around.atSpot(front + first).opaque) + Number(around.atSpot(front + second).opaque);
    const diagonal = Number(around.atSpot(front + first + second).opaque);
    shaded[corner] = OCCLUSION[sides === 2 ? 3 : sides + diagonal];
  }
  return shaded;
}
