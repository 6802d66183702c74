import type { Box } from "../net/protocol";
import type { Items } from "./items";

const SAMPLES_MAX = 2000;
const OUTLIERS = 0.1;
const MARGIN = 5;
// With no items to look at, show the terrain around the focus.
const EMPTY_MARGINS = [-12, 0, -12, 12, 0, 12];

/** The core of the server's `focus`: without the lone items that lie about its edges. */
export function coreOf(focus: Box, { length, columns }: Items): Box {
  const samples: { place: number[]; weight: number }[] = [];
  for (let row = 0; row < length; row += Math.ceil(length / SAMPLES_MAX)) {
    const place = [...columns.place.subarray(3 * row, 3 * row + 3)];
    const inside = place.every((part, axis) => part >= focus[axis] && part <= focus[axis + 3]);
    if (inside) samples.push({ place, weight: 1 + Math.log2(columns.count[row]) });
  }
  if (!samples.length) return focus.map((part, at) => part + EMPTY_MARGINS[at]) as Box;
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
