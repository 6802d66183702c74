import { Vector2 } from "three";
import type { Step } from "../control/keys";
import { element } from "./dom";

// As shares of the stick's radius: a thumb rests within the first, and the knob within the second.
const DEAD_ZONE = 0.2;
const TRAVEL = 0.55;

/** A thumb stick. It reports the way in which it is pushed, or null when it rests. */
export function stick(onPush: (step: Step | null) => void): HTMLElement {
  const knob = element("i");
  const properties = { className: "card stick", role: "group", ariaLabel: "Drag here to walk" };
  const base = element("div", properties, knob);
  let thumb: number | null = null;

  const follow = ({ pointerId, x, y }: PointerEvent) => {
    const { left, top, width } = base.getBoundingClientRect();
    if (pointerId !== thumb || !width) return;
    const radius = width / 2;
    const offset = new Vector2(x - left, y - top).subScalar(radius).clampLength(0, TRAVEL * radius);
    knob.style.translate = `${offset.x}px ${offset.y}px`;
    onPush(offset.length() > DEAD_ZONE * radius ? [offset.x / radius, -offset.y / radius] : null);
  };
  base.onpointerdown = (event) => {
    thumb = event.pointerId;
    base.setPointerCapture(thumb);
    follow(event);
  };
  base.onpointermove = follow;
  base.onlostpointercapture = ({ pointerId }) => {
    if (pointerId !== thumb) return;
    thumb = null;
    knob.style.translate = "";
    onPush(null);
  };
  return base;
}
