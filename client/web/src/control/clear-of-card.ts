/** Keeps the selection out from under its own card, which on a phone covers half the window. */

import { Vector2, Vector3 } from "three";
import { clearArea } from "../ui/clear-area";
import type { Viewer } from "../viewer";
import { middleOfWindow } from "./aim";
import { boxOf } from "./choice-box";

/** The camera's target for following a place: the place itself, unless a panel would cover it. */
export function targetToFollow(viewer: Viewer, place: Vector3): Vector3 {
  const { x, y } = middleOfWindow();
  if (clearArea().containsPoint(new Vector2(x, y))) return place;
  return targetThatShows(viewer, place, viewer.rig.distance);
}

/** Pans when a card grows over a new selection, but not once the user has gone on. */
export function panOutFromUnder(card: HTMLElement, viewer: Viewer): void {
  const { rig, selection } = viewer;
  let isNew = false;
  selection.changed.listen(() => {
    isNew = true;
  });
  const goOn = () => {
    isNew = false;
  };
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    addEventListener(type, goOn, { capture: true });
  }
  new ResizeObserver(() => {
    const choice = selection.choices.at(-1);
    const place = isNew && choice && boxOf(viewer, choice)?.getCenter(new Vector3());
    const pixel = place && rig.pixelOf(place);
    if (!pixel || rig.flying || rig.followTarget) return;
    const { left, right, top, bottom } = card.getBoundingClientRect();
    if (pixel.x < left || pixel.x > right || pixel.y < top || pixel.y > bottom) return;
    rig.panTo(targetThatShows(viewer, place, place.distanceTo(rig.camera.position)));
  }).observe(card);
}

/** With this target, the place is in the middle of the clear area, so far from the camera. */
function targetThatShows({ aim, rig }: Viewer, place: Vector3, distance: number): Vector3 {
  const thereNow = aim.rayAt(clearArea().getCenter(new Vector2())).at(distance, new Vector3());
  return rig.target.clone().add(place).sub(thereNow);
}
