import { Matrix4, type PerspectiveCamera } from "three";
import type { Mirror } from "../mirror/mirror";

// The window is cut into this many patches, each about half the size of a label.
const COLUMNS = 32;
const ROWS = 48;

/**
 * The rows that the rules give a label, nearest first. Only the largest in each patch of the
 * window could show, so only those are sorted, however many items there are.
 */
export function nearestLabelled(mirror: Mirror, camera: PerspectiveCamera): number[] {
  const thresholds = mirror.labelThresholds();
  const { length, columns } = mirror.items;
  const { place, count, kind } = columns;
  const matrix = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const [xx, yx, , wx, xy, yy, , wy, xz, yz, , wz, x0, y0, , w0] = matrix.elements;
  const depths = new Float32Array(COLUMNS * ROWS);
  const counts = new Int32Array(COLUMNS * ROWS);
  const rows = new Int32Array(COLUMNS * ROWS).fill(-1);

  for (let row = 0; row < length; row++) {
    if (count[row] <= thresholds[kind[row]]) continue;
    const x = place[3 * row];
    const y = place[3 * row + 1];
    const z = place[3 * row + 2];
    const depth = wx * x + wy * y + wz * z + w0;
    const across = (xx * x + xy * y + xz * z + x0) / depth;
    const up = (yx * x + yy * y + yz * z + y0) / depth;
    if (depth < camera.near || depth > camera.far || Math.abs(across) >= 1 || Math.abs(up) >= 1)
      continue;
    const patch =
      Math.floor((up + 1) * (ROWS / 2)) * COLUMNS + Math.floor((across + 1) * (COLUMNS / 2));
    if (count[row] > counts[patch] || (count[row] === counts[patch] && depth < depths[patch])) {
      counts[patch] = count[row];
      depths[patch] = depth;
      rows[patch] = row;
    }
  }
  return [...rows.keys()]
    .filter((patch) => rows[patch] >= 0)
    .sort((one, other) => depths[one] - depths[other])
    .map((patch) => rows[patch]);
}
