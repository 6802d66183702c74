import { Box3, Vector3 } from "three";
import type { Box } from "../net/protocol";
import { largestStructure } from "./extent";
import type { Items } from "./items";
import type { Mirror } from "./mirror";

const SAMPLES_MAX = 2000;
const OUTLIERS = 0.1;
// A pile outweighs many strays, but not all the smaller piles around it.
const COUNT_POWER = 0.7;
const MARGIN = 1;
// Items rest at the bottom of their box, so those that fall from higher up are left out.
const HEIGHT_MAX = 10;
// With no items to look at, show the terrain around the focus.
const EMPTY_MARGIN = new Vector3(12, 0, 12);
const BUILD_MARGIN = 0.5;
// Items this near to a build belong to it.
const BUILD_REACH = 4;

/** What Frame shows, from a view of the whole world. Null if it should wait for more blocks. */
export function actionIn(
  { blocks, items, status, welcome }: Mirror,
  canWait: boolean,
): Box3 | null {
  const { source } = welcome.world;
  const core = coreOf(status.focus, items);
  const box = new Box3().setFromArray(core ?? status.focus);
  box.max.y = Math.min(box.max.y, box.min.y + HEIGHT_MAX);
  const isDeserted = !core && !status.players.length;
  if (source === "build" || (source === null && isDeserted)) {
    if (status.loading && canWait) return null;
    const structure = largestStructure(blocks).expandByScalar(BUILD_MARGIN);
    const holdsAction =
      isDeserted || structure.intersectsBox(box.clone().expandByScalar(BUILD_REACH));
    if (!structure.isEmpty() && holdsAction) return structure;
  }
  return core ? box : box.expandByVector(EMPTY_MARGIN);
}

/** The server's `focus` without the lone items that lie about its edges. Null without items. */
function coreOf(focus: Box, { length, columns }: Items): Box | null {
  const samples: { place: number[]; weight: number }[] = [];
  for (let row = 0; row < length; row += Math.ceil(length / SAMPLES_MAX)) {
    const place = [...columns.place.subarray(3 * row, 3 * row + 3)];
    const inside = place.every((part, axis) => part >= focus[axis] && part <= focus[axis + 3]);
    if (inside) samples.push({ place, weight: columns.count[row] ** COUNT_POWER });
  }
  if (!samples.length) return length ? focus : null;
  const total = samples.reduce((sum, sample) => sum + sample.weight, 0);
  const core: Box = [...focus];
  for (const axis of [0, 1, 2]) {
    samples.sort((one, other) => one.place[axis] - other.place[axis]);
    const [low, high] = [OUTLIERS, 1 - OUTLIERS].map((share) => {
      let passed = 0;
      const sample = samples.find(({ weight }) => {
        passed += weight;
        return passed >= share * total;
      });
      return sample?.place[axis] ?? focus[axis];
    });
    // Wide enough to bring back the trimmed items if they are evenly spread.
    const margin = MARGIN + (OUTLIERS / (1 - 2 * OUTLIERS)) * (high - low);
    core[axis] = Math.max(focus[axis], low - margin);
    core[axis + 3] = Math.min(focus[axis + 3], high + margin);
  }
  return core;
}
