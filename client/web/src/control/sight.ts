/** Whether blocks hide places from the camera. */

import { Ray, Spherical, Vector3 } from "three";
import { appearanceOf } from "../art/appearance";
import { UP } from "../directions";
import { type BlockStates, castRay } from "../mirror/rays";
import type { Rig } from "../scene/rig";

const HIDDEN_SHARE = 0.7;
const RAY_REACH = 64;
// Angles from straight down, in radians.
const STEEPER_VIEWS = [0.8, 0.55, 0.3, 0.1];

/** Whether most of the places are both under a roof and hidden from the camera. */
export function areCovered(places: Vector3[], blocks: BlockStates, rig: Rig): boolean {
  const covered = places.filter(
    (place) => isBlocked(blocks, place, UP) && isHidden(blocks, place, rig.camera.position),
  );
  return covered.length > HIDDEN_SHARE * places.length;
}

/** Tilts the camera as far as it takes to see into the pit or the corridor where the places are. */
export function lookDownOn(places: Vector3[], blocks: BlockStates, rig: Rig): void {
  const { radius, phi, theta } = new Spherical().setFromVector3(
    rig.camera.position.clone().sub(rig.target),
  );
  const showsHalf = (angle: number) => {
    const eye = new Vector3().setFromSphericalCoords(radius, angle, theta).add(rig.target);
    return 2 * places.filter((place) => isHidden(blocks, place, eye)).length <= places.length;
  };
  const angle = [phi, ...STEEPER_VIEWS.filter((steeper) => steeper < phi)].find(showsHalf);
  if (angle !== undefined && angle !== phi) rig.tiltTo(angle);
}

export function isHidden(blocks: BlockStates, place: Vector3, eye: Vector3): boolean {
  const toEye = eye.clone().sub(place);
  const reach = Math.min(toEye.length(), RAY_REACH);
  return isBlocked(blocks, place, toEye.normalize(), reach);
}

function isBlocked(blocks: BlockStates, place: Vector3, direction: Vector3, reach = RAY_REACH) {
  const ray = new Ray(place, direction);
  return castRay(blocks, ray, reach, (state) => appearanceOf(state).opaque) !== null;
}
