/** The keys of the status that list what moves and is not an item or a player. */

import type { Triple } from "./protocol";

/** The most minecarts in a frame, and the most falling or moving blocks. */
export const BODIES_MAX = 2048;

export interface Minecart {
  id: number;
  type: string;
  pos: Triple;
  yaw: number;
  items: number;
}

/** A block that a piston moves, or a piston's head. Places are the middle of its bottom. */
export interface MovingBlock {
  pos: Triple;
  from: Triple;
  to: Triple;
  block: number;
}

export interface BodiesStatus {
  minecarts_in_view: Minecart[];
  falling_blocks_in_view: { id: number; pos: Triple; block: number }[];
  moving_blocks_in_view: MovingBlock[];
}

export const NO_BODIES: BodiesStatus = {
  minecarts_in_view: [],
  falling_blocks_in_view: [],
  moving_blocks_in_view: [],
};
