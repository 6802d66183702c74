/** Building blocks whose collision boxes would mislead the eye. */

import { shade } from "../colours";
import { FACES } from "../facets";
import { blockMaterial } from "../materials";
import {
  COMPASS,
  CUBE,
  facing,
  type Model,
  type ModelTable,
  type Part,
  type Properties,
  part,
  post,
  turned,
  walls,
} from "../parts";

const TURF = 3.5;

const fence: Model = (properties, material) => [
  part(post(4, 0, 16), material),
  ...COMPASS.filter((side) => properties[side] === "true").flatMap((side) =>
    facing(
      side,
      [5.6, 11.5].map((low) => part([7, low, 0, 9, low + 2.7, 6], material)),
    ),
  ),
];

const gate: Model = ({ facing: side, open }, material) =>
  facing(
    side,
    [1, 15].flatMap((x) => {
      const wing = part([Math.min(x, 8), 6.4, 7.2, Math.max(x, 8), 14.2, 8.8], material);
      const swing = open !== "true" ? 0 : x < 8 ? 90 : -90;
      return [part(post(2, 5, 16, x), material), ...turned([wing], "Y", swing, [x, 8, 8])];
    }),
  );

const door: Model = ({ facing: side, half, hinge, open }, material) => {
  const emblem = half === "upper" ? "lattice" : "panel";
  const leaf = part([0, 0, 13, 16, 16, 16], material, {
    emblems: { north: emblem, south: emblem },
  });
  const swing = open !== "true" ? 0 : hinge === "left" ? -90 : 90;
  return facing(side, turned([leaf], "Y", swing));
};

const trapdoor: Model = ({ facing: side, half, open }, material) => {
  const low = half === "top" ? 13 : 0;
  const hinge = part([3, low + 0.5, 14, 13, low + 2.5, 16.2], 0x3a3e47);
  const leaf =
    open === "true"
      ? part([0, 0, 13, 16, 16, 16], material, { emblems: { north: "lattice", south: "lattice" } })
      : part([0, low, 0, 16, low + 3, 16], material, {
          emblems: { up: "lattice", down: "lattice" },
        });
  return facing(side, [leaf, hinge]);
};

const ladder: Model = ({ facing: side }, material) =>
  facing(side, [
    ...[2, 12].map((x) => part([x, 0, 14, x + 2, 16, 16], material)),
    ...[1, 5, 9, 13].map((y) => part([4, y, 14.4, 12, y + 1.6, 15.6], material)),
  ]);

const scaffolding: Model = (_, material) => [
  part([0, 14, 0, 16, 16, 16], material, { emblems: { up: "lattice", down: "lattice" } }),
  ...[1, 15].flatMap((x) =>
    [1, 15].map((z) => part(post(2, 0, 14, x, z), material, { covered: ["up", "down"] })),
  ),
];

/** By `facing`, or by a `rotation` in sixteenths of a turn from south. */
function oriented({ facing: side, rotation }: Properties, parts: Part[]): Part[] {
  return side ? facing(side, parts) : turned(parts, "Y", 180 - 22.5 * Number(rotation));
}

const sign: Model = (properties, material, name) => {
  const board = (box: Part["box"]) => part(box, material, { emblems: { north: "writing" } });
  if (name.endsWith("hanging_sign")) {
    const chains = [4, 12].map((x) => part(post(1, 10, 16, x), 0x3a3e47));
    const beam = properties.facing ? [part([0, 14, 6, 16, 16, 10], material)] : [];
    return oriented(properties, [board([1, 0, 7, 15, 10, 9]), ...chains, ...beam]);
  }
  if (properties.facing) return oriented(properties, [board([0.5, 4.5, 14.4, 15.5, 12.5, 16])]);
  return oriented(properties, [
    part(post(1.4, 0, 8), material),
    board([0.5, 8, 7.2, 15.5, 16, 8.8]),
  ]);
};

const banner: Model = (properties, material) =>
  oriented(
    properties,
    properties.facing
      ? [part([1.5, -12, 14.5, 14.5, 14, 15.5], material)]
      : [part(post(1.4, 0, 29), 0x9a7040), part([1.5, 3, 6.3, 14.5, 29, 7.3], material)],
  );

/** A film on each side that it clings to. */
const film: Model = (properties, material) =>
  FACES.filter(({ side }) => properties[side] === "true").flatMap(({ side }) =>
    facing(side, [part([0.5, 0.5, 0, 15.5, 15.5, 0.5], { ...material, pattern: "jelly" })]),
  );

const portal: Model = ({ axis }, material) =>
  facing(axis === "x" ? "north" : "west", [part([0, 0, 6, 16, 16, 10], material)]);

const campfire: Model = ({ lit }, _, name) => {
  const flame = {
    ...blockMaterial("plain", name === "campfire" ? 0xff9a26 : 0x6fe3f5),
    glows: true,
  };
  const heart = lit === "true" ? part(post(7, 0, 12), flame) : part(post(8, 0, 2), 0x33343c);
  return [...walls(4, 0, 7, blockMaterial("bark", 0x8a6238)), heart];
};

const cobweb: Model = () => {
  const sheet = part([-1, 1, 7.9, 17, 15, 8.1], blockMaterial("glass", 0xffffff), {
    emblems: { north: "web", south: "web" },
  });
  return [45, -45].flatMap((degrees) => turned([sheet], "Y", degrees));
};

/** Its top colour hangs over its sides. */
const turf: Model = (_, { top, side, pattern }) => [
  part([0, 0, 0, 16, 16 - TURF, 16], { top, side, pattern }, { covered: ["up"] }),
  part([0, 16 - TURF, 0, 16, 16, 16], blockMaterial(pattern, top, shade(top, 0.92)), {
    covered: ["down"],
  }),
];

export const FITTINGS: ModelTable = [
  [/_fence$/, fence],
  [/_fence_gate$/, gate],
  [/_door$/, door],
  [/_trapdoor$/, trapdoor],
  [/^ladder$/, ladder],
  [/^scaffolding$/, scaffolding],
  [/_sign$/, sign],
  [/_banner$/, banner],
  [/^(glow_lichen|sculk_vein|vine|resin_clump)$/, film],
  [/^nether_portal$/, portal],
  [/campfire$/, campfire],
  [/^(grass_block|podzol|mycelium)$/, turf],
  [/^powder_snow$/, (_, material) => [part(CUBE, material)]],
  [/^snow$/, ({ layers }, material) => [part([0, 0, 0, 16, 2 * Number(layers), 16], material)]],
  [/^end_portal$/, (_, material) => [part([0, 11, 0, 16, 12, 16], material)]],
  [/^cobweb$/, cobweb],
];
