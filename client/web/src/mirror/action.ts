import type { Box } from "../net/protocol";
import type { Items } from "./items";

const SAMPLES_MAX = 2000;
const STRAYS = 0.1;
const MARGIN = 5;
// With no items to look at, the land is the subject.
const EMPTY_MARGINS = [-12, 0, -12, 12, 0, 12];

/** The heart of the server's `focus`: without the lone items that lie about its edges. */
export function heartOf(focus: Box, { length, columns }: Items): Box {
  const samples: { place: number[]; weight: number }[] = [];
  for (let row = 0; row < length; row += Math.ceil(length / SAMPLES_MAX)) {
    const place = [...columns.place.subarray(3 * row, 3 * row + 3)];
    const inside = place.every((part, axis) => part >= focus[axis] && part <= focus[axis + 3]);
    if (inside) samples.push({ place, weight: 1 + Math.log2(columns.count[row]) });
  }
  if (!samples.length) return focus.map((part, at) => part + EMPTY_MARGINS[at]) as Box;
  const total = samples.reduce((sum, sample) => sum + sample.weight, 0);
  const heart: Box = [...focus];
  for (const axis of [0, 1, 2]) {
    samples.sort((one, other) => one.place[axis] - other.place[axis]);
    const [low, high] = [STRAYS, 1 - STRAYS].map((share) => {
      let passed = 0;
      const sample = samples.find(({ weight }) => {
        passed += weight;
        return passed >= share * total;
      });
      return sample?.place[axis] ?? focus[axis];
    });
    // Enough to take in all of an even spread again.
    const margin = MARGIN + (STRAYS / (1 - 2 * STRAYS)) * (high - low);
    heart[axis] = Math.max(focus[axis], low - margin);
    heart[axis + 3] = Math.min(focus[axis + 3], high + margin);
  }
  return heart;
}
