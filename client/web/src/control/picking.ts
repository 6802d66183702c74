import { Box3, Ray, Vector3 } from "three";
import { pileRadius } from "../art/item-shapes";
import { DOWN } from "../directions";
import type { BlockHit } from "../mirror/rays";
import { PLAYER_HEIGHT } from "../scene/players";
import type { Viewer } from "../viewer";
import { isClear, isSolid, type Pixel } from "./aim";
import { boxOf } from "./choice-box";
import { type Choice, isSame } from "./selection";

const UNDER_REACH = 2;
// An entity in a hopper or a wall is hit this far behind the block's surface.
const ITEM_DEPTH = 0.5;
const MINECART_DEPTH = 2;

/**
 * All that a click could mean, the likeliest first: an entity, what lies under it, the block that
 * stops the click, and the glass or water that it passed. It may miss an item by `slack` radians.
 */
export function choicesAt(viewer: Viewer, pixel: Pixel, slack: number): Choice[] {
  const { aim, labels, rig } = viewer;
  const ray = aim.rayAt(pixel);
  const hits = aim.blocksOn(ray);
  const first = hits.find((hit) => !isClear(hit.state));
  const solid = hits.find((hit) => isSolid(hit.state));
  const reach = solid?.distance ?? rig.viewDistance;
  const entities = [labels.choiceAt(pixel), entityOn(viewer, ray, reach + ITEM_DEPTH, slack)]
    .filter((choice) => choice !== null)
    .sort((one, other) => (isLarger(viewer, one, other) ? -1 : 0));
  const clear = hits.filter((hit) => isClear(hit.state));
  const choices = [
    ...entities.flatMap((entity) => [entity, ...choicesUnder(viewer, entity)]),
    ...minecartsOn(viewer, ray, first?.distance ?? reach),
    ...blockChoices([first, solid]),
    ...minecartsOn(viewer, ray, reach + MINECART_DEPTH),
    ...blockChoices([clear.at(0), clear.at(-1)]),
  ];
  return choices.filter((choice, at) => choices.findIndex((one) => isSame(one, choice)) === at);
}

function blockChoices(hits: (BlockHit | undefined)[]): Choice[] {
  return hits.flatMap((hit) => (hit ? { type: "block", cell: hit.cell } : []));
}

function isLarger({ mirror: { items } }: Viewer, one: Choice, other: Choice): boolean {
  if (one.type !== "item" || other.type !== "item") return false;
  return items.columns.count[items.find(one.id)] > items.columns.count[items.find(other.id)];
}

/** Of the clumps and players that the ray touches, the one whose middle it passes closest. */
function entityOn(viewer: Viewer, ray: Ray, reach: number, slack: number): Choice | null {
  const { mirror, players } = viewer;
  let choice: Choice | null = null;
  let best = 1;
  const wins = (middle: Vector3, radius: number) => {
    const distance = middle.distanceTo(ray.origin);
    const miss = ray.distanceToPoint(middle) / Math.max(radius, slack * distance);
    if (distance > reach || miss >= best) return false;
    best = miss;
    return true;
  };
  const { length, columns } = mirror.items;
  const middle = new Vector3();
  for (let row = 0; row < length; row++) {
    const radius = pileRadius(columns.count[row]);
    mirror.items.shownAt(row, middle).y += 0.7 * radius;
    if (wins(middle, 1.2 * radius)) choice = { type: "item", id: columns.id[row] };
  }
  for (const { name } of mirror.status.players) {
    const chest = players.placeOf(name, PLAYER_HEIGHT / 2);
    if (chest && wins(chest, PLAYER_HEIGHT / 2)) choice = { type: "player", name };
  }
  return choice;
}

/** The minecarts and the block that a clump lies on or in, wherever on it the click was. */
function choicesUnder(viewer: Viewer, choice: Choice): Choice[] {
  const top = choice.type === "item" && boxOf(viewer, choice)?.getCenter(new Vector3());
  if (!top) return [];
  const ray = new Ray(top, DOWN);
  const hits = viewer.aim.blocksOn(ray, UNDER_REACH);
  const support = hits.find((hit) => hit.state.boxes.length || !isClear(hit.state));
  return [
    ...minecartsOn(viewer, ray, support?.distance ?? UNDER_REACH),
    ...blockChoices([support]),
  ];
}

function minecartsOn(viewer: Viewer, ray: Ray, reach: number): Choice[] {
  const distanceTo = (box: Box3) =>
    box.containsPoint(ray.origin)
      ? 0
      : (ray.intersectBox(box, new Vector3())?.distanceTo(ray.origin) ?? Number.POSITIVE_INFINITY);
  return viewer.mirror.status.minecarts_in_view
    .map(({ id }) => {
      const choice: Choice = { type: "minecart", id };
      return { choice, distance: distanceTo(boxOf(viewer, choice) ?? new Box3()) };
    })
    .filter(({ distance }) => distance <= reach)
    .sort((one, other) => one.distance - other.distance)
    .map(({ choice }) => choice);
}
