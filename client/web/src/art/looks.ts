import type { BlockState } from "../net/protocol";
import { coat, coatOf } from "./coats";
import { bare, invented } from "./colours";
import { growsWild, modelOf, type Part } from "./models";

/** Everything needed to draw a block state. */
export interface Look {
  state: BlockState;
  parts: Part[];
  /** A full cube that hides what is behind it. */
  opaque: boolean;
  /** Its top colour hangs over its sides, as turf does. */
  fringed: boolean;
  wild: boolean;
}

const looks = new WeakMap<BlockState, Look>();

export function lookOf(state: BlockState): Look {
  let look = looks.get(state);
  if (!look) {
    const name = bare(state.block);
    const paint = coatOf(name) ?? coat("tile", invented(name, 0.14));
    look = {
      state,
      parts: modelOf(name, state, paint),
      opaque: state.cube && paint.pattern !== "glass",
      fringed: /^(grass_block|podzol|mycelium)$/.test(name),
      wild: growsWild(name, state),
    };
    looks.set(state, look);
  }
  return look;
}
