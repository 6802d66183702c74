import { Box3, Vector3 } from "three";
import { type BlockStates, uncut } from "../mirror/rays";
import { ITEM_SIZE, type Triple } from "../net/protocol";
import { PLAYER_HEIGHT, PLAYER_WIDTH } from "../scene/players";
import type { Viewer } from "../viewer";
import type { Choice } from "./selection";

const MINECART_WIDTH = 0.98;
const MINECART_HEIGHT = 0.86; // with its load
// From the left half of a double chest to its right half, by the way that it faces.
const TO_RIGHT_HALF: Record<string, Triple> = {
  north: [1, 0, 0],
  east: [0, 0, 1],
  south: [-1, 0, 0],
  west: [0, 0, -1],
};

/** The box of what was chosen, where it is drawn now. Null if it is gone or out of view. */
export function boxOf({ bodies, mirror, players }: Viewer, choice: Choice): Box3 | null {
  switch (choice.type) {
    case "block":
      return blockBox(uncut(mirror.blocks), choice.cell);
    case "player":
      return standingAt(players.placeOf(choice.name), PLAYER_WIDTH, PLAYER_HEIGHT);
    case "minecart":
      return standingAt(bodies.bodies.get(choice.id)?.point.shown, MINECART_WIDTH, MINECART_HEIGHT);
    case "item": {
      const row = mirror.items.find(choice.id);
      return row < 0 ? null : standingAt(mirror.items.shownAt(row), ITEM_SIZE, ITEM_SIZE);
    }
  }
}

function standingAt(foot: Vector3 | null | undefined, width: number, height: number): Box3 | null {
  if (!foot) return null;
  const middle = foot.clone().setY(foot.y + height / 2);
  return new Box3().setFromCenterAndSize(middle, new Vector3(width, height, width));
}

/** Its cell, with the other half's if it is a double chest. */
function blockBox(blocks: BlockStates, cell: Triple): Box3 {
  const corners = [new Vector3(...cell)];
  const { block, properties } = blocks.stateAt(...cell);
  if (block.endsWith("chest") && /^(left|right)$/.test(properties.type)) {
    const step = new Vector3(...TO_RIGHT_HALF[properties.facing]);
    const other = corners[0].clone().addScaledVector(step, properties.type === "left" ? 1 : -1);
    if (blocks.stateAt(other.x, other.y, other.z).block === block) corners.push(other);
  }
  const box = new Box3().setFromPoints(corners);
  box.max.addScalar(1);
  return box;
}
