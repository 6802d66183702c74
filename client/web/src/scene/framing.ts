import { Box2, type Box3, MathUtils, Matrix4, Vector2, Vector3 } from "three";
import { UP } from "../directions";

export const DISTANCE_MAX = 1500;
const DISTANCE_MIN = 10;
const FILLED_SHARE = 0.94;
// A box stays in the middle of the window if that leaves it this share of the area's size.
const CENTRED_SHARE_MIN = 0.55;

/** From a box to a camera that has not seen it yet. A long one is seen from its broad side. */
export function openingDirection(box: Box3): Vector3 {
  const { x, z } = box.getSize(new Vector3());
  return new Vector3().setFromSphericalCoords(1, 1.12, z > 1.5 * x ? 0.3 + Math.PI / 2 : 0.3);
}

/**
 * Where a camera must look, and from how far, to show a box within an area of the window.
 * `backwards` leads from its target to the camera, and `fov` is its vertical field of view.
 */
export function framing(box: Box3, pixels: Box2, backwards: Vector3, fov: number) {
  const turn = new Matrix4().lookAt(backwards, new Vector3(), UP);
  const turnBack = turn.clone().invert();
  const middle = box.getCenter(new Vector3());
  const area = centred(asSlopes(pixels, fov));
  const aside = area.getCenter(new Vector2());
  const half = area.getSize(new Vector2()).multiplyScalar(FILLED_SHARE / 2);

  const depths = cornersOf(box).map((corner) => {
    const { x, y, z } = corner.sub(middle).applyMatrix4(turnBack);
    return z + Math.max(Math.abs(x + aside.x * z) / half.x, Math.abs(y + aside.y * z) / half.y);
  });
  const depth = MathUtils.clamp(Math.max(...depths), DISTANCE_MIN, DISTANCE_MAX);
  const toCamera = new Vector3(-aside.x, -aside.y, 1).multiplyScalar(depth).applyMatrix4(turn);
  // The target stays at the box's height, unless the camera is too level for that.
  const distance = MathUtils.clamp(toCamera.y / backwards.y, depth / 2, 2 * depth);
  return { target: middle.add(toCamera).addScaledVector(backwards, -distance), distance };
}

/** How far to the right and up its edges are, for each block ahead of the camera. */
function asSlopes({ min, max }: Box2, fov: number): Box2 {
  const perPixel = Math.tan(MathUtils.degToRad(fov / 2)) / (innerHeight / 2);
  const slopes = [min, max].map(({ x, y }) =>
    new Vector2(x - innerWidth / 2, innerHeight / 2 - y).multiplyScalar(perPixel),
  );
  return new Box2().setFromPoints(slopes).expandByScalar(perPixel);
}

function centred(area: Box2): Box2 {
  const half = area.max.clone().min(area.min.clone().negate());
  const shares = half.clone().multiplyScalar(2).divide(area.getSize(new Vector2()));
  const fits = Math.min(shares.x, shares.y) >= CENTRED_SHARE_MIN;
  return fits ? new Box2(half.clone().negate(), half) : area;
}

function cornersOf({ min, max }: Box3): Vector3[] {
  return [min.x, max.x].flatMap((x) =>
    [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))),
  );
}
