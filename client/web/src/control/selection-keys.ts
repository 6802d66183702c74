import { MathUtils, Vector3 } from "three";
import { UP } from "../directions";
import type { Viewer } from "../viewer";
import { isTaken, STEPS } from "./keys";

const RISES: Record<string, number | undefined> = { PageUp: 1, PageDown: -1 };
// The camera goes after a block that is further from its target than this share of its distance.
const LEEWAY = 0.25;

/** I selects, and hands the keys to the inspector's card, where the arrows go from block to block. */
export function listenForSelectionKeys(viewer: Viewer, card: HTMLElement, use: () => void): void {
  addEventListener("keydown", (event) => {
    if (isTaken(event) || event.repeat) return;
    const key = event.key.toLowerCase();
    if (key === "u") use();
    if (key !== "i") return;
    viewer.pointer.selectInMiddle();
    if (viewer.driver.name === null) card.focus();
  });
  card.addEventListener("keydown", (event) => {
    const [choice] = viewer.selection.choices;
    const step = stepFor(event, viewer.rig.yaw);
    if (event.target !== card || choice?.type !== "block" || !step) return;
    event.preventDefault();
    const { rig, selection } = viewer;
    const cell = step.add(new Vector3(...choice.cell));
    selection.choose({ type: "block", cell: cell.toArray() });
    const middle = cell.addScalar(0.5);
    if (middle.distanceTo(rig.target) > LEEWAY * rig.distance) rig.flyTo(middle);
  });
}

/** Ahead is the axis nearest to the way that the camera faces. */
function stepFor({ code, key }: KeyboardEvent, yaw: number): Vector3 | null {
  const rise = RISES[key];
  if (rise) return new Vector3(0, rise, 0);
  if (!code.startsWith("Arrow")) return null;
  const [right, ahead] = STEPS[code];
  const turn = MathUtils.degToRad(-90 * Math.round(yaw / 90));
  return new Vector3(-right, 0, ahead).applyAxisAngle(UP, turn).round();
}
