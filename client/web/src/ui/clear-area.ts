import { Box2, Vector2 } from "three";

/** The part of the window that no panel covers, in pixels. */
export function clearArea(): Box2 {
  const area = document.querySelector("main .top");
  if (!area) return new Box2(new Vector2(), new Vector2(innerWidth, innerHeight));
  const { left, top, right, bottom } = area.getBoundingClientRect();
  const notices = [...area.children].map((child) => child.getBoundingClientRect().bottom);
  const belowNotices = Math.min(Math.max(top, ...notices), (top + bottom) / 2);
  return new Box2(new Vector2(left, belowNotices), new Vector2(right, bottom));
}
